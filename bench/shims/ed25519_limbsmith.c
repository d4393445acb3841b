#include <limbsmith.h>

#include "ed25519.h"

int shim_prepare(const uint8_t *secrets)
{
    (void)secrets;
    return limbsmith_target() != NULL;
}

static int sign(size_t i, uint8_t *sig, const uint8_t *msg, const uint8_t *secret)
{
    (void)i;
    limbsmith_ed25519_sign(sig, msg, MESSAGE_BYTES, secret);
    return 1;
}

static int verify(size_t i, const uint8_t *sig, const uint8_t *msg, const uint8_t *pub)
{
    (void)i;
    return limbsmith_ed25519_verify(sig, msg, MESSAGE_BYTES, pub) == LIMBSMITH_OK;
}
