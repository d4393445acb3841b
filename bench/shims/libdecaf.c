#include <decaf/point_448.h>

/* One X448 exchange. Nonzero on success. */
int shim_x448(uint8_t *shared, const uint8_t *secret, const uint8_t *peer);

int shim_x448(uint8_t *shared, const uint8_t *secret, const uint8_t *peer)
{
    return decaf_x448(shared, peer, secret) == DECAF_SUCCESS;
}
