#include "shim.h"

/* Declared here, so that this file lints without libdecaf. The exchange gives zero on failure. */
int decaf_x448(uint8_t *shared, const uint8_t *base, const uint8_t *scalar);
void decaf_x448_derive_public_key(uint8_t *pub, const uint8_t *scalar);

int shim_prepare(const uint8_t *secrets, const uint8_t *peers)
{
    (void)secrets;
    (void)peers;
    return 1;
}

int shim_exchange(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers)
{
    int fine = 1;
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        fine &= decaf_x448(shared + at, peers + at, secrets + at) != 0;
    }
    return fine;
}

int shim_public(uint8_t *pubs, const uint8_t *secrets)
{
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        decaf_x448_derive_public_key(pubs + at, secrets + at);
    }
    return 1;
}
