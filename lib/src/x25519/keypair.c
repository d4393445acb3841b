/* X25519's key pairs. */
#include "limbsmith.h"
#include "random.h"
#include "x25519/x25519.h"

int limbsmith_x25519_keypair_with_rng(uint8_t pub[32], uint8_t secret[32], limbsmith_rng rng,
                                      void *ctx)
{
    if (rng(ctx, secret, BYTES) != 0) {
        limbsmith_wipe(secret, BYTES);
        limbsmith_wipe(pub, BYTES);
        return LIMBSMITH_ERROR_RANDOM;
    }
    limbsmith_x25519_public(pub, secret);
    return LIMBSMITH_OK;
}

int limbsmith_x25519_keypair(uint8_t pub[32], uint8_t secret[32])
{
    return limbsmith_x25519_keypair_with_rng(pub, secret, limbsmith_system_rng, NULL);
}
