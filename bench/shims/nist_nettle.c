#include <nettle/bignum.h>
#include <nettle/ecc-curve.h>
#include <nettle/ecc.h>

#include "nist.h"

static struct ecc_scalar keys[BATCH];
static struct ecc_point peer, product;
static mpz_t x, y;
static size_t size;

int shim_prepare(size_t bytes, const uint8_t *secrets, const uint8_t *peers)
{
    const struct ecc_curve *curve = bytes == 24 ? nettle_get_secp_192r1() : nettle_get_secp_256r1();
    int fine = 1;
    (void)peers;
    size = bytes;
    mpz_inits(x, y, NULL);
    ecc_point_init(&peer, curve);
    ecc_point_init(&product, curve);
    for (size_t i = 0; i < BATCH; i++) {
        ecc_scalar_init(&keys[i], curve);
        nettle_mpz_set_str_256_u(x, bytes, secrets + (i * bytes));
        fine &= ecc_scalar_set(&keys[i], x);
    }
    return fine;
}

int shim_ecdh(uint8_t *shared, const uint8_t *peers)
{
    int fine = 1;
    for (size_t i = 0; i < BATCH; i++) {
        const uint8_t *coordinates = peers + (i * (1 + (2 * size))) + 1;
        nettle_mpz_set_str_256_u(x, size, coordinates);
        nettle_mpz_set_str_256_u(y, size, coordinates + size);
        fine &= ecc_point_set(&peer, x, y);
        ecc_point_mul(&product, &keys[i], &peer);
        ecc_point_get(&product, x, NULL);
        nettle_mpz_get_str_256(size, shared + (i * size), x);
    }
    return fine;
}
