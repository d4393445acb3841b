//! fiat-crypto's 64-bit fields under the names of a generated field, so that the benchmark can
//! load them. No output may overlap an input.

use fiat_crypto::curve25519_64::{
    fiat_25519_carry_mul, fiat_25519_from_bytes, fiat_25519_loose_field_element as Loose,
    fiat_25519_tight_field_element as Tight, fiat_25519_to_bytes,
};
use fiat_crypto::p256_64::{
    fiat_p256_from_bytes, fiat_p256_from_montgomery,
    fiat_p256_montgomery_domain_field_element as Montgomery, fiat_p256_mul,
    fiat_p256_non_montgomery_domain_field_element as Plain, fiat_p256_to_bytes,
    fiat_p256_to_montgomery,
};

// The benchmark passes a tight element as a loose one, which spares the peer a copy.
const _: () = assert!(size_of::<Tight>() == size_of::<Loose>());

#[export_name = "p25519_size"]
pub static P25519_SIZE: usize = size_of::<Tight>();

#[no_mangle]
pub extern "C" fn p25519_from_bytes(r: &mut Tight, bytes: &[u8; 32]) {
    fiat_25519_from_bytes(r, bytes);
}

#[no_mangle]
pub extern "C" fn p25519_to_bytes(bytes: &mut [u8; 32], a: &Tight) {
    fiat_25519_to_bytes(bytes, a);
}

#[no_mangle]
pub extern "C" fn p25519_mul(r: &mut Tight, a: &Loose, b: &Loose) {
    fiat_25519_carry_mul(r, a, b);
}

#[export_name = "p256_size"]
pub static P256_SIZE: usize = size_of::<Montgomery>();

#[no_mangle]
pub extern "C" fn p256_from_bytes(r: &mut Montgomery, bytes: &[u8; 32]) {
    let mut plain = Plain([0; 4]);
    fiat_p256_from_bytes(&mut plain.0, bytes);
    fiat_p256_to_montgomery(r, &plain);
}

#[no_mangle]
pub extern "C" fn p256_to_bytes(bytes: &mut [u8; 32], a: &Montgomery) {
    let mut plain = Plain([0; 4]);
    fiat_p256_from_montgomery(&mut plain, a);
    fiat_p256_to_bytes(bytes, &plain.0);
}

#[no_mangle]
pub extern "C" fn p256_mul(r: &mut Montgomery, a: &Montgomery, b: &Montgomery) {
    fiat_p256_mul(r, a, b);
}
