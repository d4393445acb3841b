/* limbsmith: constant-time cryptography, built on generated and proved field arithmetic.
 *
 * No function needs an initialisation call or the heap, and all are safe from any thread. Byte
 * buffers need no alignment and may be NULL when their length is 0. An output may be exactly an
 * input, but may not overlap one in part. An `int` result is LIMBSMITH_OK or a negative code; on
 * failure the outputs are zero.
 *
 * This code has had no outside audit.
 *
 * SPDX-License-Identifier: Apache-2.0 OR MIT
 */
#ifndef LIMBSMITH_H
#define LIMBSMITH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define LIMBSMITH_API __attribute__((visibility("default")))
#else
#define LIMBSMITH_API
#endif

#define LIMBSMITH_VERSION "0.1.0"

#define LIMBSMITH_OK 0
/* A key exchange gave the neutral element: the peer's key has small order. */
#define LIMBSMITH_ERROR_ZERO_RESULT (-1)
/* The source of randomness failed. */
#define LIMBSMITH_ERROR_RANDOM (-2)
/* A tag, a signature or an sntrup4591761 ciphertext is wrong. */
#define LIMBSMITH_ERROR_FORGERY (-3)
/* A length is past its limit. Nothing was read or written. */
#define LIMBSMITH_ERROR_LENGTH (-4)
/* A peer's key is not the encoding of a point that the curve admits. */
#define LIMBSMITH_ERROR_INVALID_POINT (-5)
/* A secret key is out of range. */
#define LIMBSMITH_ERROR_INVALID_SECRET (-6)

/* Fills out[0..n) with random bytes and returns 0; anything else means failure. */
typedef int (*limbsmith_rng)(void *ctx, uint8_t *out, size_t n);

/* The highest target in use, such as "avx2".
 *
 * The environment variable LIMBSMITH_TARGET caps it, in the order portable32 < portable64 < x86-64
 * < x86-adx < avx2 < avx512ifma. It is read once, and never in a set-uid program. An unknown name
 * is ignored, and no name enables what the CPU lacks. */
LIMBSMITH_API const char *limbsmith_target(void);

/* The LIMBSMITH_VERSION that the library was built with. */
LIMBSMITH_API const char *limbsmith_version(void);

/* Zeroes p[0..n) in a way that the compiler cannot leave out. */
LIMBSMITH_API void limbsmith_wipe(void *p, size_t n);

/* X25519 (RFC 7748). Any 32 bytes are a secret key; they are clamped when used. The top bit of a
 * peer's key is ignored, and the rest is reduced modulo 2^255 - 19. Hash a shared secret before
 * using it as a key. */
#define LIMBSMITH_X25519_SECRET_BYTES 32
#define LIMBSMITH_X25519_PUBLIC_BYTES 32
#define LIMBSMITH_X25519_SHARED_BYTES 32

/* Fails with LIMBSMITH_ERROR_ZERO_RESULT if the shared secret is all zero. */
LIMBSMITH_API int limbsmith_x25519(uint8_t shared[32], const uint8_t secret[32],
                                   const uint8_t peer[32]);

LIMBSMITH_API void limbsmith_x25519_public(uint8_t pub[32], const uint8_t secret[32]);

/* Draws a secret key from the operating system. Fails with LIMBSMITH_ERROR_RANDOM. */
LIMBSMITH_API int limbsmith_x25519_keypair(uint8_t pub[32], uint8_t secret[32]);

/* The same, with one request of 32 bytes to `rng`; they are the secret key as they come. */
LIMBSMITH_API int limbsmith_x25519_keypair_with_rng(uint8_t pub[32], uint8_t secret[32],
                                                    limbsmith_rng rng, void *ctx);

/* n exchanges on packed items of 32 bytes, for any n. `status` is NULL or gets n codes. An item
 * that fails is zero and spoils no other; the result is LIMBSMITH_OK only if none failed. */
LIMBSMITH_API int limbsmith_x25519_batch(uint8_t *shared, int *status, const uint8_t *secrets,
                                         const uint8_t *peers, size_t n);

/* n public keys from packed items of 32 bytes, for any n. */
LIMBSMITH_API void limbsmith_x25519_public_batch(uint8_t *pubs, const uint8_t *secrets, size_t n);

/* The same on X448 (RFC 7748), without batch calls. Every bit of a peer's key counts. */
#define LIMBSMITH_X448_SECRET_BYTES 56
#define LIMBSMITH_X448_PUBLIC_BYTES 56
#define LIMBSMITH_X448_SHARED_BYTES 56

LIMBSMITH_API int limbsmith_x448(uint8_t shared[56], const uint8_t secret[56],
                                 const uint8_t peer[56]);
LIMBSMITH_API void limbsmith_x448_public(uint8_t pub[56], const uint8_t secret[56]);
LIMBSMITH_API int limbsmith_x448_keypair(uint8_t pub[56], uint8_t secret[56]);
LIMBSMITH_API int limbsmith_x448_keypair_with_rng(uint8_t pub[56], uint8_t secret[56],
                                                  limbsmith_rng rng, void *ctx);

/* ECDH on P-256 (SEC 1). A secret key is big-endian, from 1 to the group's order less 1; any other
 * fails with LIMBSMITH_ERROR_INVALID_SECRET. A shared secret is the x-coordinate, big-endian: hash
 * it before using it as a key. */
#define LIMBSMITH_P256_SECRET_BYTES 32
#define LIMBSMITH_P256_PUBLIC_BYTES 65
#define LIMBSMITH_P256_COMPRESSED_BYTES 33
#define LIMBSMITH_P256_SHARED_BYTES 32

/* `peer` is compressed or not. Fails with LIMBSMITH_ERROR_INVALID_POINT for any other form, a point
 * off the curve or at infinity, or a coordinate of p or more. */
LIMBSMITH_API int limbsmith_p256(uint8_t shared[32], const uint8_t secret[32], const uint8_t *peer,
                                 size_t peer_len);

/* Writes the uncompressed form. */
LIMBSMITH_API int limbsmith_p256_public(uint8_t pub[65], const uint8_t secret[32]);

/* Draws a secret key from the operating system. Fails with LIMBSMITH_ERROR_RANDOM. */
LIMBSMITH_API int limbsmith_p256_keypair(uint8_t pub[65], uint8_t secret[32]);

/* The same, with requests of 32 bytes to `rng`: the first in range is the secret key as it comes.
 * A source that gives 8 out of range in a row has failed. */
LIMBSMITH_API int limbsmith_p256_keypair_with_rng(uint8_t pub[65], uint8_t secret[32],
                                                  limbsmith_rng rng, void *ctx);

/* n exchanges on packed items, with uncompressed peers. `status` is NULL or gets n codes. An item
 * that fails is zero and spoils no other; the result is LIMBSMITH_OK only if none failed, and else
 * the code of one that did. */
LIMBSMITH_API int limbsmith_p256_batch(uint8_t *shared, int *status, const uint8_t *secrets,
                                       const uint8_t *peers, size_t n);

/* The same on P-192. It is TOO SMALL FOR NEW USES: keep it for peers that have nothing else. */
#define LIMBSMITH_P192_SECRET_BYTES 24
#define LIMBSMITH_P192_PUBLIC_BYTES 49
#define LIMBSMITH_P192_COMPRESSED_BYTES 25
#define LIMBSMITH_P192_SHARED_BYTES 24

LIMBSMITH_API int limbsmith_p192(uint8_t shared[24], const uint8_t secret[24], const uint8_t *peer,
                                 size_t peer_len);
LIMBSMITH_API int limbsmith_p192_public(uint8_t pub[49], const uint8_t secret[24]);
LIMBSMITH_API int limbsmith_p192_keypair(uint8_t pub[49], uint8_t secret[24]);
LIMBSMITH_API int limbsmith_p192_keypair_with_rng(uint8_t pub[49], uint8_t secret[24],
                                                  limbsmith_rng rng, void *ctx);
LIMBSMITH_API int limbsmith_p192_batch(uint8_t *shared, int *status, const uint8_t *secrets,
                                       const uint8_t *peers, size_t n);

/* The same on the binary curve B-233, without a batch call. A peer's point outside the group of
 * prime order fails with LIMBSMITH_ERROR_INVALID_POINT. A key pair's requests to `rng` have the
 * bits above the order's length cleared before they are tried. Half are then out of range, so a
 * source has failed only after 128 in a row. */
#define LIMBSMITH_B233_SECRET_BYTES 30
#define LIMBSMITH_B233_PUBLIC_BYTES 61
#define LIMBSMITH_B233_COMPRESSED_BYTES 31
#define LIMBSMITH_B233_SHARED_BYTES 30

LIMBSMITH_API int limbsmith_b233(uint8_t shared[30], const uint8_t secret[30], const uint8_t *peer,
                                 size_t peer_len);
LIMBSMITH_API int limbsmith_b233_public(uint8_t pub[61], const uint8_t secret[30]);
LIMBSMITH_API int limbsmith_b233_keypair(uint8_t pub[61], uint8_t secret[30]);
LIMBSMITH_API int limbsmith_b233_keypair_with_rng(uint8_t pub[61], uint8_t secret[30],
                                                  limbsmith_rng rng, void *ctx);

/* The same on c2tnb191v1. It is TOO SMALL FOR NEW USES. */
#define LIMBSMITH_C2TNB191V1_SECRET_BYTES 24
#define LIMBSMITH_C2TNB191V1_PUBLIC_BYTES 49
#define LIMBSMITH_C2TNB191V1_COMPRESSED_BYTES 25
#define LIMBSMITH_C2TNB191V1_SHARED_BYTES 24

LIMBSMITH_API int limbsmith_c2tnb191v1(uint8_t shared[24], const uint8_t secret[24],
                                       const uint8_t *peer, size_t peer_len);
LIMBSMITH_API int limbsmith_c2tnb191v1_public(uint8_t pub[49], const uint8_t secret[24]);
LIMBSMITH_API int limbsmith_c2tnb191v1_keypair(uint8_t pub[49], uint8_t secret[24]);
LIMBSMITH_API int limbsmith_c2tnb191v1_keypair_with_rng(uint8_t pub[49], uint8_t secret[24],
                                                        limbsmith_rng rng, void *ctx);

/* Key exchange on Curve41417. Any 52 bytes are a secret key, little-endian; when it is used, bits
 * 0, 1, 2, 414 and 415 are cleared and bit 413 is set. A public key and a shared secret are Edwards
 * points: y, little-endian, with the low bit of x in bit 415. Hash a shared secret before using it
 * as a key. */
#define LIMBSMITH_CURVE41417_SECRET_BYTES 52
#define LIMBSMITH_CURVE41417_PUBLIC_BYTES 52
#define LIMBSMITH_CURVE41417_SHARED_BYTES 52

/* Fails with LIMBSMITH_ERROR_INVALID_POINT unless `peer` is the canonical encoding of a point, and
 * with LIMBSMITH_ERROR_ZERO_RESULT if the result is neutral, as it is for a point of small order.
 * `peer` is taken to be public. */
LIMBSMITH_API int limbsmith_curve41417(uint8_t shared[52], const uint8_t secret[52],
                                       const uint8_t peer[52]);

LIMBSMITH_API void limbsmith_curve41417_public(uint8_t pub[52], const uint8_t secret[52]);

/* Draws a secret key from the operating system. Fails with LIMBSMITH_ERROR_RANDOM. */
LIMBSMITH_API int limbsmith_curve41417_keypair(uint8_t pub[52], uint8_t secret[52]);

/* The same, with one request of 52 bytes to `rng`; they are the secret key as they come. */
LIMBSMITH_API int limbsmith_curve41417_keypair_with_rng(uint8_t pub[52], uint8_t secret[52],
                                                        limbsmith_rng rng, void *ctx);

/* Ed25519 (RFC 8032). A secret key is the seed, followed by the public key. */
#define LIMBSMITH_ED25519_SEED_BYTES 32
#define LIMBSMITH_ED25519_PUBLIC_BYTES 32
#define LIMBSMITH_ED25519_SECRET_BYTES 64
#define LIMBSMITH_ED25519_SIGNATURE_BYTES 64

LIMBSMITH_API void limbsmith_ed25519_keypair_from_seed(uint8_t pub[32], uint8_t secret[64],
                                                       const uint8_t seed[32]);

/* Draws a seed from the operating system. Fails with LIMBSMITH_ERROR_RANDOM. */
LIMBSMITH_API int limbsmith_ed25519_keypair(uint8_t pub[32], uint8_t secret[64]);

/* The same, with one request of 32 bytes to `rng`. */
LIMBSMITH_API int limbsmith_ed25519_keypair_with_rng(uint8_t pub[32], uint8_t secret[64],
                                                     limbsmith_rng rng, void *ctx);

/* Give it ONLY a secret key that a function above wrote. If its public half is wrong, signatures
 * reveal the key. So they can if the message changes during the call. */
LIMBSMITH_API void limbsmith_ed25519_sign(uint8_t sig[64], const uint8_t *msg, size_t len,
                                          const uint8_t secret[64]);

/* Checks R = S B - h A, without the cofactor. Fails with LIMBSMITH_ERROR_FORGERY; also if S is not
 * below the group's order, or if A or R is not canonical or has small order. Its time depends on
 * the signature, the key and the message's hash, so all three must be public. */
LIMBSMITH_API int limbsmith_ed25519_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                                           const uint8_t pub[32]);

/* Poly1305 (RFC 8439). A key authenticates ONE message: the tags of two messages under the same key
 * let anyone forge more. */
#define LIMBSMITH_POLY1305_KEY_BYTES 32
#define LIMBSMITH_POLY1305_TAG_BYTES 16
#define LIMBSMITH_POLY1305_STATE_BYTES 1024

/* It holds no pointer, so it may be copied. A copy holds the key: wipe one that is not finished. */
typedef struct {
    uint64_t opaque[LIMBSMITH_POLY1305_STATE_BYTES / 8];
} limbsmith_poly1305_state;

LIMBSMITH_API void limbsmith_poly1305(uint8_t tag[16], const uint8_t *msg, size_t len,
                                      const uint8_t key[32]);

/* Compares in constant time. Fails with LIMBSMITH_ERROR_FORGERY. */
LIMBSMITH_API int limbsmith_poly1305_verify(const uint8_t tag[16], const uint8_t *msg, size_t len,
                                            const uint8_t key[32]);

/* The same tag from pieces of any lengths. `final` wipes the state. */
LIMBSMITH_API void limbsmith_poly1305_init(limbsmith_poly1305_state *s, const uint8_t key[32]);
LIMBSMITH_API void limbsmith_poly1305_update(limbsmith_poly1305_state *s, const uint8_t *msg,
                                             size_t len);
LIMBSMITH_API void limbsmith_poly1305_final(limbsmith_poly1305_state *s, uint8_t tag[16]);

/* ChaCha20-Poly1305 (RFC 8439). A nonce must NEVER repeat under one key: a repeat reveals the XOR
 * of the two messages, and lets anyone forge. Count nonces; 12 bytes are few to draw at random. */
#define LIMBSMITH_CHACHA20POLY1305_KEY_BYTES 32
#define LIMBSMITH_CHACHA20POLY1305_NONCE_BYTES 12
#define LIMBSMITH_CHACHA20POLY1305_TAG_BYTES 16
/* A longer message fails with LIMBSMITH_ERROR_LENGTH. */
#define LIMBSMITH_CHACHA20POLY1305_MAX_MESSAGE_BYTES 274877906880ULL

/* `ct` gets `len` bytes. `ad` is authenticated, but not encrypted. */
LIMBSMITH_API int limbsmith_chacha20poly1305_encrypt(uint8_t *ct, uint8_t tag[16],
                                                     const uint8_t *msg, size_t len,
                                                     const uint8_t *ad, size_t ad_len,
                                                     const uint8_t nonce[12],
                                                     const uint8_t key[32]);

/* Fails with LIMBSMITH_ERROR_FORGERY, and then leaves only zeros in `msg`, even if that is `ct`. */
LIMBSMITH_API int limbsmith_chacha20poly1305_decrypt(uint8_t *msg, const uint8_t *ct, size_t len,
                                                     const uint8_t tag[16], const uint8_t *ad,
                                                     size_t ad_len, const uint8_t nonce[12],
                                                     const uint8_t key[32]);

/* Streamlined NTRU Prime, as OpenSSH uses it: a post-quantum key encapsulation. Any bytes are safe
 * as a key or a ciphertext. One that was not made for the key gives an unrelated shared secret, and
 * no error. A call takes up to 48 KiB of stack.
 *
 * Making keys and encapsulating fail with LIMBSMITH_ERROR_RANDOM, and then all their outputs are
 * zero, in a batch too. They draw one seed from the operating system. A `_with_rng` twin asks for
 * what the specification lists: 3044 bytes for g, again until that has an inverse, 3044 for f and
 * 191 for rho; or to encapsulate, 3044. A source that gives 64 useless g in a row has failed.
 *
 * A batch is n packed keys, just as n calls would make them, and is several times as fast. */
#define LIMBSMITH_SNTRUP761_PUBLIC_BYTES 1158
#define LIMBSMITH_SNTRUP761_SECRET_BYTES 1763
#define LIMBSMITH_SNTRUP761_CIPHERTEXT_BYTES 1039
#define LIMBSMITH_SNTRUP761_SHARED_BYTES 32

LIMBSMITH_API int limbsmith_sntrup761_keypair(uint8_t *pk, uint8_t *sk);
LIMBSMITH_API int limbsmith_sntrup761_keypair_with_rng(uint8_t *pk, uint8_t *sk, limbsmith_rng rng,
                                                       void *ctx);
LIMBSMITH_API int limbsmith_sntrup761_keypair_batch(uint8_t *pks, uint8_t *sks, size_t n);
LIMBSMITH_API int limbsmith_sntrup761_keypair_batch_with_rng(uint8_t *pks, uint8_t *sks, size_t n,
                                                             limbsmith_rng rng, void *ctx);
LIMBSMITH_API int limbsmith_sntrup761_encapsulate(uint8_t *ct, uint8_t ss[32], const uint8_t *pk);
LIMBSMITH_API int limbsmith_sntrup761_encapsulate_with_rng(uint8_t *ct, uint8_t ss[32],
                                                           const uint8_t *pk, limbsmith_rng rng,
                                                           void *ctx);
LIMBSMITH_API int limbsmith_sntrup761_decapsulate(uint8_t ss[32], const uint8_t *ct,
                                                  const uint8_t *sk);

/* Its version of 2017, which does not interoperate with that, and draws no rho. A ciphertext that
 * was not made for the key fails with LIMBSMITH_ERROR_FORGERY. */
#define LIMBSMITH_SNTRUP4591761_PUBLIC_BYTES 1218
#define LIMBSMITH_SNTRUP4591761_SECRET_BYTES 1600
#define LIMBSMITH_SNTRUP4591761_CIPHERTEXT_BYTES 1047
#define LIMBSMITH_SNTRUP4591761_SHARED_BYTES 32

LIMBSMITH_API int limbsmith_sntrup4591761_keypair(uint8_t *pk, uint8_t *sk);
LIMBSMITH_API int limbsmith_sntrup4591761_keypair_with_rng(uint8_t *pk, uint8_t *sk,
                                                           limbsmith_rng rng, void *ctx);
LIMBSMITH_API int limbsmith_sntrup4591761_keypair_batch(uint8_t *pks, uint8_t *sks, size_t n);
LIMBSMITH_API int limbsmith_sntrup4591761_keypair_batch_with_rng(uint8_t *pks, uint8_t *sks,
                                                                 size_t n, limbsmith_rng rng,
                                                                 void *ctx);
LIMBSMITH_API int limbsmith_sntrup4591761_encapsulate(uint8_t *ct, uint8_t ss[32],
                                                      const uint8_t *pk);
LIMBSMITH_API int limbsmith_sntrup4591761_encapsulate_with_rng(uint8_t *ct, uint8_t ss[32],
                                                               const uint8_t *pk, limbsmith_rng rng,
                                                               void *ctx);
LIMBSMITH_API int limbsmith_sntrup4591761_decapsulate(uint8_t ss[32], const uint8_t *ct,
                                                      const uint8_t *sk);

#ifdef __cplusplus
}
#endif

#endif
