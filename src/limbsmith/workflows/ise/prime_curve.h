/* The scalar loop of the study on a prime curve, over a generated field named fe.
 * `ORDER` holds the order n of the curve in WORDS words, and 3n has two bits more than those. */

/* r = a + b + carry, with b complemented where `flip` is all ones. Returns the carry. */
static uint32_t add(uint32_t *r, const uint32_t *a, const uint32_t *b, uint32_t flip)
{
    uint64_t sum = flip & 1;
    for (int i = 0; i < WORDS; i++) {
        sum += (uint64_t)a[i] + (b[i] ^ flip);
        r[i] = (uint32_t)sum;
        sum >>= 32;
    }
    return (uint32_t)sum;
}

/* (x, y) = scalar (x, y), for a scalar in 1..n-1. The coordinates are little-endian.
 *
 * Let k be the scalar or n minus it, whichever is less. The ladder runs on k + 3n, whose length is
 * fixed and none of whose leading parts meets an exceptional case. */
void scalarmult(uint8_t *x, uint8_t *y, const uint32_t *scalar)
{
    uint32_t k[WORDS + 1];
    uint32_t spare[WORDS];
    fe_ends_t base;
    fe_ladder_t state;
    fe_t t[4];
    fe_t u;
    fe_t v;
    fe_t w;

    (void)add(k, ORDER, scalar, ~0U);
    uint32_t keep = 0 - add(spare, k, scalar, ~0U);
    __asm__("" : "+r"(keep));
    for (int i = 0; i < WORDS; i++) {
        k[i] ^= (k[i] ^ scalar[i]) & keep;
    }
    k[WORDS] = 0;
    for (int i = 0; i < 3; i++) {
        k[WORDS] += add(k, k, ORDER, 0);
    }

    (void)fe_from_bytes(&u, x);
    (void)fe_from_bytes(&v, y);
    fe_ends_enter(&base, &u, &v);
    fe_ends_tangent(&base, &t[0], &t[1], &t[2], &t[3]);
    fe_ladder_enter(&state, &t[0], &t[1], &t[2], &t[3]);
    uint32_t above = 1;
    for (int i = 32 * WORDS; i >= 0; i--) {
        const uint32_t bit = k[i >> 5] >> (i & 31) & 1;
        fe_ladder_step(&state, bit ^ above);
        above = bit;
    }
    fe_ladder_leave(&state, &t[0], &t[1], &t[2], &t[3]);
    fe_ends_point(&base, &u, &v, &w, &t[0], &t[1], &t[2], &t[3], above ^ 1, ~keep);

    fe_inv(&w, &w);
    fe_mul(&u, &u, &w);
    fe_mul(&v, &v, &w);
    fe_to_bytes(x, &u);
    fe_to_bytes(y, &v);
}
