/* Linked around the library's functions, it spoils the one that $FAULT names. */
#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>

#include "chacha20/chacha20poly1305.h"

#define AROUND(name)                                                                               \
    __typeof__(limbsmith_##name) real_##name __asm__("__real_limbsmith_" #name),                   \
        wrap_##name __asm__("__wrap_limbsmith_" #name)

AROUND(x25519);
AROUND(ed25519_sign);
AROUND(ed25519_verify);
AROUND(aead_finish);
AROUND(poly1305_final);

static int is_planted(const char *name)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment. */
    const char *fault = getenv("FAULT");
    return fault != NULL && strcmp(fault, name) == 0;
}

int wrap_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    const int status = real_x25519(shared, secret, peer);
    shared[9] ^= is_planted("x25519");
    if (is_planted("leak")) {
        (void)OPENSSL_malloc(32);
    }
    return status;
}

void wrap_ed25519_sign(uint8_t sig[64], const uint8_t *msg, size_t len, const uint8_t secret[64])
{
    real_ed25519_sign(sig, msg, len, secret);
    sig[40] ^= is_planted("ed25519_sign");
}

int wrap_ed25519_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                        const uint8_t pub[32])
{
    return real_ed25519_verify(sig, msg, len - (size_t)is_planted("ed25519_verify"), pub);
}

void wrap_aead_finish(limbsmith_aead *s, uint8_t tag[16])
{
    real_aead_finish(s, tag);
    tag[15] ^= is_planted("aead_finish");
}

void wrap_poly1305_final(limbsmith_poly1305_state *s, uint8_t tag[16])
{
    real_poly1305_final(s, tag);
    tag[15] ^= is_planted("poly1305_final");
}
