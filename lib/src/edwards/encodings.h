/* Compressed points of any Edwards curve a x^2 + y^2 = 1 + d x^2 y^2, on one target: y, little-
 * endian, with the lowest bit of x in the top bit of the last byte.
 *
 * Include this from a path (see paths.h) whose kernel has from_bytes, to_bytes, sub, mul, sqr and
 * inv. Only the first lane counts. The caller wipes the stack.
 */
#include <string.h>

/* r = one encoding, in the first lane. Returns 0 if it was below p. */
static int PATH(read_element)(FE(t) *r, const uint8_t *encoding)
{
    uint8_t lanes[FE_MACRO(LANES) * FE_MACRO(BYTES)] = {0};
    memcpy(lanes, encoding, FE_MACRO(BYTES));
    return FE(from_bytes)(r, lanes);
}

static void PATH(write_element)(uint8_t *encoding, const FE(t) *a)
{
    uint8_t lanes[FE_MACRO(LANES) * FE_MACRO(BYTES)];
    FE(to_bytes)(lanes, a);
    memcpy(encoding, lanes, FE_MACRO(BYTES));
}

/* A point on its way from an encoding: x^2 = u / v. The caller replaces `root` by its inverse root.
 */
struct PATH(decoding) {
    FE(t) y, u, v, root;
};

/* Returns 0 if y is below p. `a` and `d` are encodings. */
static inline int PATH(begin_decoding)(struct PATH(decoding) * s, const uint8_t *point,
                                       const uint8_t *a, const uint8_t *d)
{
    static const uint8_t one[FE_MACRO(BYTES)] = {1};
    uint8_t bytes[FE_MACRO(BYTES)];
    FE(t) square;

    memcpy(bytes, point, sizeof bytes);
    bytes[sizeof bytes - 1] &= 0x7f;
    const int status = PATH(read_element)(&s->y, bytes);
    /* u = 1 - y^2 and v = a - d y^2, which is not 0, since a / d is no square. */
    FE(sqr)(&square, &s->y);
    (void)PATH(read_element)(&s->u, one);
    FE(sub)(&s->u, &s->u, &square);
    (void)PATH(read_element)(&s->v, d);
    FE(mul)(&square, &square, &s->v);
    (void)PATH(read_element)(&s->v, a);
    FE(sub)(&s->v, &s->v, &square);
    FE(mul)(&s->root, &s->u, &s->v);
    return status;
}

/* Returns 0 if some x goes with y and has the sign that the encoding gives. */
static inline int PATH(end_decoding_var)(FE(t) *x, const struct PATH(decoding) * s,
                                         const uint8_t *point)
{
    static const uint8_t zero[FE_MACRO(BYTES)] = {0};
    const unsigned sign = point[FE_MACRO(BYTES) - 1] >> 7;
    uint8_t bytes[FE_MACRO(BYTES)];
    FE(t) w;

    FE(mul)(x, &s->root, &s->u);
    FE(sqr)(&w, x);
    FE(mul)(&w, &w, &s->v);
    FE(sub)(&w, &w, &s->u);
    PATH(write_element)(bytes, &w);
    if (memcmp(bytes, zero, sizeof bytes) != 0) {
        return -1;
    }
    PATH(write_element)(bytes, x);
    if ((bytes[0] & 1U) != sign) {
        (void)PATH(read_element)(&w, zero);
        FE(sub)(x, &w, x);
    }
    return sign && memcmp(bytes, zero, sizeof bytes) == 0 ? -1 : 0;
}

/* Encodes (x : y : z), where z is not 0. */
static inline void PATH(compress)(uint8_t *point, const FE(t) *x, const FE(t) *y, const FE(t) *z)
{
    uint8_t bytes[FE_MACRO(BYTES)];
    FE(t) inverse;
    FE(t) affine;

    FE(inv)(&inverse, z);
    FE(mul)(&affine, x, &inverse);
    PATH(write_element)(bytes, &affine);
    FE(mul)(&affine, y, &inverse);
    PATH(write_element)(point, &affine);
    point[FE_MACRO(BYTES) - 1] |= (uint8_t)(bytes[0] << 7);
}
