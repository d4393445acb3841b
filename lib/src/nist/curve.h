/* The public functions of one curve. Define CURVE(suffix) as limbsmith_NAME followed by the suffix,
 * and KERNEL_PATHS as its generated list of paths; include its constants, and then this file. */
#include "nist.h"
#include "paths.h"
#include "random.h"
#include "secret.h"

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "nist/path.h"
#include KERNEL_PATHS

static const struct nist_curve curve = {
    .bytes = sizeof CURVE(_curve_order),
    .order = CURVE(_curve_order),
    .base = CURVE(_curve_base),
    .paths = PATHS,
};

enum { SECRET_BYTES = sizeof CURVE(_curve_order), PUBLIC_BYTES = sizeof CURVE(_curve_base) };

int CURVE()(uint8_t shared[SECRET_BYTES], const uint8_t secret[SECRET_BYTES], const uint8_t *peer,
            size_t peer_len)
{
    return limbsmith_nist_exchange(&curve, shared, NULL, secret, peer, peer_len, 1);
}

int CURVE(_batch)(uint8_t *shared, int *status, const uint8_t *secrets, const uint8_t *peers,
                  size_t n)
{
    return limbsmith_nist_exchange(&curve, shared, status, secrets, peers, PUBLIC_BYTES, n);
}

int CURVE(_public)(uint8_t pub[PUBLIC_BYTES], const uint8_t secret[SECRET_BYTES])
{
    return limbsmith_nist_public(&curve, pub, secret);
}

int CURVE(_keypair_with_rng)(uint8_t pub[PUBLIC_BYTES], uint8_t secret[SECRET_BYTES],
                             limbsmith_rng rng, void *ctx)
{
    return limbsmith_nist_keypair(&curve, pub, secret, rng, ctx);
}

int CURVE(_keypair)(uint8_t pub[PUBLIC_BYTES], uint8_t secret[SECRET_BYTES])
{
    return limbsmith_nist_keypair(&curve, pub, secret, limbsmith_system_rng, NULL);
}
