/* The public functions of one curve. Define CURVE(suffix) as limbsmith_NAME followed by the suffix,
 * and KERNEL_PATHS as its generated list of paths; include its constants, and then this file. */
#include "nist.h"
#include "paths.h"
#include "sec1/keys.h"
#include "secret.h"

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "nist/path.h"
#include KERNEL_PATHS

static const struct nist_curve curve = {.keys = &keys, .paths = PATHS};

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
