/* The key pairs of a curve on which any BYTES bytes are a secret key. Before this file, define
 * that, and CURVE(suffix) as limbsmith_NAME followed by the suffix. */
#include "limbsmith.h"
#include "random.h"

int CURVE(_keypair_with_rng)(uint8_t pub[BYTES], uint8_t secret[BYTES], limbsmith_rng rng,
                             void *ctx)
{
    if (rng(ctx, secret, BYTES) != 0) {
        limbsmith_wipe(secret, BYTES);
        limbsmith_wipe(pub, BYTES);
        return LIMBSMITH_ERROR_RANDOM;
    }
    CURVE(_public)(pub, secret);
    return LIMBSMITH_OK;
}

int CURVE(_keypair)(uint8_t pub[BYTES], uint8_t secret[BYTES])
{
    return CURVE(_keypair_with_rng)(pub, secret, limbsmith_system_rng, NULL);
}
