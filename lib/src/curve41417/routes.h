/* The two ways between encodings and points, on one target. It defines PATH(routes).
 *
 * The first finds x before the multiplication. The second defers that: with x^2 = u / v and
 * s = u v, x is 1 / v in units of the root of s, and spare lanes raise s to a power meanwhile.
 */
#include "edwards/encodings.h"

LIMBSMITH_NOINLINE static int PATH(decode_var)(struct point *point, const uint8_t *peer)
{
    FE(t) x;
    FE(t) y;

    if (PATH(decompress_var)(&x, &y, peer, CURVE_A, CURVE_D) != 0) {
        return LIMBSMITH_ERROR_INVALID_POINT;
    }
    *point = NEUTRAL;
    PATH(write_element)(point->bytes + X, &x);
    PATH(write_element)(point->bytes + Y, &y);
    FE(mul)(&x, &x, &y);
    PATH(write_element)(point->bytes + T, &x);
    return LIMBSMITH_OK;
}

LIMBSMITH_NOINLINE static int PATH(encode)(uint8_t *encoding, const struct point *point,
                                           const uint8_t *peer)
{
    FE(t) x;
    FE(t) y;
    FE(t) z;

    (void)peer;
    (void)PATH(read_element)(&x, point->bytes + X);
    (void)PATH(read_element)(&y, point->bytes + Y);
    (void)PATH(read_element)(&z, point->bytes + Z);
    PATH(compress)(encoding, &x, &y, &z);
    return LIMBSMITH_OK;
}

/* (x : t : y : z) = (1 : y : y v : v). If s has no root, that is a point of the twist. */
LIMBSMITH_NOINLINE static int PATH(decode_before_root_var)(struct point *point, const uint8_t *peer)
{
    FE(t) y;
    FE(t) s;
    FE(t) v;

    if (PATH(read_y)(&y, &s, &v, peer, CURVE_A, CURVE_D) != 0) {
        return LIMBSMITH_ERROR_INVALID_POINT;
    }
    *point = NEUTRAL;
    point->bytes[X] = 1;
    FE(mul)(&s, &s, &v);
    PATH(write_element)(point->bytes + T, &y);
    PATH(write_element)(point->bytes + Z, &v);
    PATH(write_element)(point->bytes + SX, &s);
    memcpy(point->bytes + POWER, point->bytes + SX, BYTES);
    FE(mul)(&v, &v, &y);
    PATH(write_element)(point->bytes + Y, &v);
    FE(mul)(&s, &s, &y);
    PATH(write_element)(point->bytes + ST, &s);
    /* Where s is 0, so is x: then the point has no sign, and its order is 1 or 2. */
    const int refusal =
        peer[BYTES - 1] >> 7 ? LIMBSMITH_ERROR_INVALID_POINT : LIMBSMITH_ERROR_ZERO_RESULT;
    return limbsmith_code_if_zero(point->bytes + SX, BYTES, refusal);
}

/* The root is s^((p + 1) / 4) = s^(2^412) / s^4. The status depends on the peer alone. The sign of
 * a neutral result means nothing. */
LIMBSMITH_NOINLINE static int PATH(encode_after_root)(uint8_t *encoding, const struct point *point,
                                                      const uint8_t *peer)
{
    uint8_t bytes[BYTES];
    FE(t) u;
    FE(t) v;
    FE(t) root;
    FE(t) divisor;
    FE(t) inverse;
    FE(t) a;

    (void)PATH(read_y)(&a, &u, &v, peer, CURVE_A, CURVE_D);
    (void)PATH(read_element)(&root, point->bytes + POWER);
    for (int squarings = (WINDOWS - 1) * WIDTH; squarings < BITS - 2; squarings++) {
        FE(sqr)(&root, &root);
    }
    FE(mul)(&divisor, &u, &v);
    FE(sqr)(&divisor, &divisor);
    FE(sqr)(&divisor, &divisor);
    FE(mul)(&divisor, &divisor, &v);

    /* The peer's x is root / divisor, up to its sign. One inversion serves that and the result. */
    (void)PATH(read_element)(&a, point->bytes + Z);
    FE(mul)(&inverse, &a, &divisor);
    FE(inv)(&inverse, &inverse);
    FE(mul)(&root, &root, &inverse);
    FE(mul)(&a, &a, &root);
    PATH(write_element)(bytes, &a);
    uint8_t sign = (peer[BYTES - 1] >> 7) ^ bytes[0];

    FE(sqr)(&a, &a);
    FE(mul)(&a, &a, &v);
    FE(sub)(&a, &a, &u);
    PATH(write_element)(bytes, &a);
    const int status = LIMBSMITH_ERROR_INVALID_POINT ^
                       limbsmith_code_if_zero(bytes, BYTES, LIMBSMITH_ERROR_INVALID_POINT);

    (void)PATH(read_element)(&a, point->bytes + X);
    FE(mul)(&a, &a, &v);
    FE(mul)(&a, &a, &root);
    PATH(write_element)(bytes, &a);
    sign ^= bytes[0];
    (void)PATH(read_element)(&a, point->bytes + Y);
    FE(mul)(&a, &a, &divisor);
    FE(mul)(&a, &a, &inverse);
    PATH(write_element)(encoding, &a);
    encoding[BYTES - 1] |= (uint8_t)(sign << 7);
    return status;
}

static const struct route PATH(routes)[] = {
    {PATH(decode_var), PATH(encode)},
    {PATH(decode_before_root_var), PATH(encode_after_root)},
};
