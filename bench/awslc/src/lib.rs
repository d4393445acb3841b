//! AWS-LC's public calls under plain C names, so that the benchmark can load them.

/// `X25519`: 1 on success.
///
/// # Safety
/// Each pointer must name 32 bytes.
#[no_mangle]
pub unsafe extern "C" fn peer_awslc_x25519(out: *mut u8, secret: *const u8, peer: *const u8) -> i32 {
    aws_lc_sys::X25519(out, secret, peer)
}

/// `CRYPTO_library_init`, which detects the CPU's features.
#[no_mangle]
pub extern "C" fn peer_awslc_init() {
    unsafe { aws_lc_sys::CRYPTO_library_init() }
}
