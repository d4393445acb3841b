/* The call is declared here, so that this file lints without libdecaf. */
#include <stdint.h>

/* Zero on failure. */
int decaf_x448(uint8_t *shared, const uint8_t *base, const uint8_t *scalar);

/* One X448 exchange. Nonzero on success. */
int shim_x448(uint8_t *shared, const uint8_t *secret, const uint8_t *peer);

int shim_x448(uint8_t *shared, const uint8_t *secret, const uint8_t *peer)
{
    return decaf_x448(shared, peer, secret) != 0;
}
