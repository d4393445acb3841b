#include <sodium.h>

#include "shim.h"

int shim_prepare(const uint8_t *secrets, const uint8_t *peers)
{
    (void)secrets;
    (void)peers;
    return sodium_init() >= 0;
}

int shim_exchange(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers)
{
    int failed = 0;
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        failed |= crypto_scalarmult_curve25519(shared + at, secrets + at, peers + at);
    }
    return !failed;
}

int shim_public(uint8_t *pubs, const uint8_t *secrets)
{
    int failed = 0;
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        failed |= crypto_scalarmult_curve25519_base(pubs + at, secrets + at);
    }
    return !failed;
}
