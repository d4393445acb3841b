#include <crypto_mb/x25519.h>

#include "shim.h"

#define LANES 8

int shim_exchange(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers)
{
    mbx_status status = 0;
    for (size_t first = 0; first < BATCH; first += LANES) {
        int8u *outputs[LANES];
        const int8u *ours[LANES];
        const int8u *theirs[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            outputs[lane] = shared + ((first + lane) * BYTES);
            ours[lane] = secrets + ((first + lane) * BYTES);
            theirs[lane] = peers + ((first + lane) * BYTES);
        }
        status |= mbx_x25519_mb8(outputs, ours, theirs);
    }
    return status == 0;
}

/* The library answers with an error where the CPU lacks its instructions. */
int shim_prepare(const uint8_t *secrets, const uint8_t *peers)
{
    uint8_t shared[BATCH * BYTES];
    return shim_exchange(shared, secrets, peers);
}

int shim_public(uint8_t *pubs, const uint8_t *secrets)
{
    mbx_status status = 0;
    for (size_t first = 0; first < BATCH; first += LANES) {
        int8u *outputs[LANES];
        const int8u *ours[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            outputs[lane] = pubs + ((first + lane) * BYTES);
            ours[lane] = secrets + ((first + lane) * BYTES);
        }
        status |= mbx_x25519_public_key_mb8(outputs, ours);
    }
    return status == 0;
}
