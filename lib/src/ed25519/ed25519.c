/* Ed25519 (RFC 8032): keys, signing and verification. */
#include <string.h>

#include "group.h"
#include "limbsmith.h"
#include "paths.h"
#include "random.h"
#include "secret.h"
#include "sha512/sha512.h"

/* Covers hashing and arithmetic on scalars. The comb wipes its own stack. */
LIMBSMITH_STACK_WIPER(wipe_stack, LIMBSMITH_STACK_KIB(2, 32))

/* The secret scalar, and then the key from which nonces are hashed. */
static void expand(uint8_t expanded[2 * BYTES], const uint8_t *seed)
{
    limbsmith_sha512_state hash;
    limbsmith_sha512_init(&hash);
    limbsmith_sha512_update(&hash, seed, BYTES);
    limbsmith_sha512_final(&hash, expanded);
    limbsmith_clamp25519(expanded);
}

/* The hash of a head and a message, modulo the order. */
static void hash_to_scalar(uint8_t *scalar, const uint8_t *head, size_t head_len,
                           const uint8_t *msg, size_t len)
{
    limbsmith_sha512_state hash;
    uint8_t digest[LIMBSMITH_SHA512_BYTES];
    limbsmith_sha512_init(&hash);
    limbsmith_sha512_update(&hash, head, head_len);
    limbsmith_sha512_update(&hash, msg, len);
    limbsmith_sha512_final(&hash, digest);
    limbsmith_sc25519_reduce(scalar, digest);
}

static void challenge(uint8_t *h, const uint8_t *r, const uint8_t *pub, const uint8_t *msg,
                      size_t len)
{
    uint8_t head[2 * BYTES];
    memcpy(head, r, BYTES);
    memcpy(head + BYTES, pub, BYTES);
    hash_to_scalar(h, head, sizeof head, msg, len);
}

LIMBSMITH_NOINLINE static void derive(uint8_t *pub, uint8_t *secret, const uint8_t *seed)
{
    uint8_t expanded[2 * BYTES];
    uint8_t point[BYTES];
    expand(expanded, seed);
    limbsmith_edwards25519_base(point, expanded);
    limbsmith_declassify(point, BYTES);
    memmove(secret, seed, BYTES);
    memcpy(secret + BYTES, point, BYTES);
    memcpy(pub, point, BYTES);
}

void limbsmith_ed25519_keypair_from_seed(uint8_t pub[32], uint8_t secret[64],
                                         const uint8_t seed[32])
{
    derive(pub, secret, seed);
    wipe_stack();
}

int limbsmith_ed25519_keypair_with_rng(uint8_t pub[32], uint8_t secret[64], limbsmith_rng rng,
                                       void *ctx)
{
    if (rng(ctx, secret, BYTES) != 0) {
        limbsmith_wipe(secret, 2 * BYTES);
        limbsmith_wipe(pub, BYTES);
        return LIMBSMITH_ERROR_RANDOM;
    }
    limbsmith_ed25519_keypair_from_seed(pub, secret, secret);
    return LIMBSMITH_OK;
}

int limbsmith_ed25519_keypair(uint8_t pub[32], uint8_t secret[64])
{
    return limbsmith_ed25519_keypair_with_rng(pub, secret, limbsmith_system_rng, NULL);
}

/* All inputs are read before the signature is written. */
LIMBSMITH_NOINLINE static void sign(uint8_t *sig, const uint8_t *msg, size_t len,
                                    const uint8_t *secret)
{
    uint8_t expanded[2 * BYTES];
    uint8_t nonce[BYTES];
    uint8_t r[BYTES];
    uint8_t h[BYTES];
    expand(expanded, secret);
    hash_to_scalar(nonce, expanded + BYTES, BYTES, msg, len);
    limbsmith_edwards25519_base(r, nonce);
    challenge(h, r, secret + BYTES, msg, len);
    memcpy(sig, r, BYTES);
    limbsmith_sc25519_mul_add(sig + BYTES, h, expanded, nonce);
}

void limbsmith_ed25519_sign(uint8_t sig[64], const uint8_t *msg, size_t len,
                            const uint8_t secret[64])
{
    sign(sig, msg, len, secret);
    limbsmith_declassify(sig, 2 * BYTES);
    wipe_stack();
}

int limbsmith_ed25519_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                             const uint8_t pub[32])
{
    const uint8_t *s = sig + BYTES;
    uint8_t h[BYTES];
    if (!limbsmith_sc25519_is_canonical(s)) {
        return LIMBSMITH_ERROR_FORGERY;
    }
    challenge(h, sig, pub, msg, len);
    return limbsmith_edwards25519_equation_var(sig, s, h, pub) ? LIMBSMITH_OK
                                                               : LIMBSMITH_ERROR_FORGERY;
}
