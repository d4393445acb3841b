#include <sodium.h>

#include "ed25519.h"

int shim_prepare(const uint8_t *secrets)
{
    (void)secrets;
    return sodium_init() >= 0;
}

static int sign(size_t i, uint8_t *sig, const uint8_t *msg, const uint8_t *secret)
{
    (void)i;
    return crypto_sign_ed25519_detached(sig, NULL, msg, MESSAGE_BYTES, secret) == 0;
}

static int verify(size_t i, const uint8_t *sig, const uint8_t *msg, const uint8_t *pub)
{
    (void)i;
    return crypto_sign_ed25519_verify_detached(sig, msg, MESSAGE_BYTES, pub) == 0;
}
