/* A generated field named fe, in a translation unit apart from this one. */
#include <string.h>

#include "chain.h"
#include "fe.h"

static void load(fe_t *x, const uint8_t *element)
{
    uint8_t lanes[FE_LANES][FE_BYTES];
    for (size_t i = 0; i < FE_LANES; i++) {
        memcpy(lanes[i], element, FE_BYTES);
    }
    (void)fe_from_bytes(x, lanes[0]);
}

int shim_chain(uint8_t *r, const uint8_t *a, const uint8_t *b, size_t count)
{
    uint8_t lanes[FE_LANES][FE_BYTES];
    _Alignas(64) fe_t x;
    _Alignas(64) fe_t y;
    load(&x, a);
    load(&y, b);
    for (size_t i = 0; i < count; i++) {
        fe_mul(&x, &x, &y);
    }
    fe_to_bytes(lanes[0], &x);
    memcpy(r, lanes[FE_LANES - 1], FE_BYTES);
    return FE_LANES;
}
