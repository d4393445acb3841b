/* The scalar loop of the study on a binary curve, over a generated field named fe.
 * `ORDER` holds the order n of the curve in WORDS words. */

/* (x, y) = scalar (x, y), for a scalar in 1..n-1. The coordinates are little-endian. */
void scalarmult(uint8_t *x, uint8_t *y, const uint32_t *scalar)
{
    fe_ladder_t state;
    fe_t u;
    fe_t v;
    fe_t w;
    fe_t ordinate;
    fe_t zz;
    uint32_t above = 0;

    (void)fe_from_bytes(&u, x);
    (void)fe_from_bytes(&ordinate, y);
    fe_ladder_enter(&state, &u);
    for (int i = (32 * WORDS) - 1 - __builtin_clz(ORDER[WORDS - 1]); i >= 0; i--) {
        const uint32_t bit = scalar[i >> 5] >> (i & 31) & 1;
        fe_ladder_step(&state, bit ^ above);
        above = bit;
    }
    fe_ladder_leave(&state, &zz);
    fe_ladder_point(&state, &u, &v, &w, &zz, &ordinate, above, fe_is_zero(&zz));

    fe_inv(&w, &w);
    fe_mul(&u, &u, &w);
    fe_mul(&v, &v, &w);
    fe_to_bytes(x, &u);
    fe_to_bytes(y, &v);
}
