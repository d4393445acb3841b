/* All that a compiled field exports. Its own symbols are hidden, so that no other library in the
 * process can stand in for them. Each function takes n packed encodings, and r may be a or b. */
#include "fe.h"

#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

typedef void operation(fe_t *r, const fe_t *a);

static void map_lanes(operation *function, uint8_t *r, const uint8_t *a)
{
    fe_t x;
    (void)fe_from_bytes(&x, a);
    function(&x, &x);
    fe_to_bytes(r, &x);
}

static void map(operation *function, uint8_t *r, const uint8_t *a, size_t n)
{
    size_t at = 0;
    for (; n >= FE_LANES; n -= FE_LANES, at += (size_t)FE_LANES * FE_BYTES) {
        map_lanes(function, r + at, a + at);
    }
    if (n > 0) {
        uint8_t last[FE_LANES * FE_BYTES] = {0};
        memcpy(last, a + at, n * FE_BYTES);
        map_lanes(function, last, last);
        memcpy(r + at, last, n * FE_BYTES);
    }
}

static void copy(fe_t *r, const fe_t *a)
{
    *r = *a;
}

EXPORTED int packed_supported(void)
{
    return fe_supported();
}

EXPORTED void packed_add(uint8_t *r, const uint8_t *a, const uint8_t *b, size_t n)
{
    fe_add_many(r, a, b, n);
}

EXPORTED void packed_sub(uint8_t *r, const uint8_t *a, const uint8_t *b, size_t n)
{
    fe_sub_many(r, a, b, n);
}

EXPORTED void packed_mul(uint8_t *r, const uint8_t *a, const uint8_t *b, size_t n)
{
    fe_mul_many(r, a, b, n);
}

EXPORTED void packed_sqr(uint8_t *r, const uint8_t *a, size_t n)
{
    fe_sqr_many(r, a, n);
}

EXPORTED void packed_inv(uint8_t *r, const uint8_t *a, size_t n)
{
    fe_inv_many(r, a, n);
}

EXPORTED void packed_neg(uint8_t *r, const uint8_t *a, size_t n)
{
    map(fe_neg, r, a, n);
}

EXPORTED void packed_reduce(uint8_t *r, const uint8_t *a, size_t n)
{
    map(copy, r, a, n);
}

/* A ring has a degree, and no square roots. */
#ifndef FE_DEGREE
static void root(fe_t *r, const fe_t *a)
{
    (void)fe_sqrt(r, a);
}

EXPORTED void packed_sqrt(uint8_t *r, const uint8_t *a, size_t n)
{
    map(root, r, a, n);
}
#endif
