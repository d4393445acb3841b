/* Curve41417 on one target: whichever parts its kernel has. */

/* Roots and inverses fill one lane, so most kernels of vectors come without. */
#if FE_MACRO(HAS_INV_SQRT)
#include "edwards/encodings.h"

LIMBSMITH_NOINLINE static int PATH(decode_var)(struct point *point, const uint8_t *encoding)
{
    struct PATH(decoding) decoding;
    FE(t) x;

    if (PATH(begin_decoding)(&decoding, encoding, CURVE_A, CURVE_D) != 0) {
        return -1;
    }
    FE(inv_sqrt)(&decoding.root, &decoding.root);
    if (PATH(end_decoding_var)(&x, &decoding, encoding) != 0) {
        return -1;
    }
    *point = NEUTRAL;
    PATH(write_element)(point->bytes + X, &x);
    PATH(write_element)(point->bytes + Y, &decoding.y);
    FE(mul)(&x, &x, &decoding.y);
    PATH(write_element)(point->bytes + T, &x);
    return 0;
}

LIMBSMITH_NOINLINE static void PATH(encode)(uint8_t *encoding, const struct point *point)
{
    FE(t) x;
    FE(t) y;
    FE(t) z;

    (void)PATH(read_element)(&x, point->bytes + X);
    (void)PATH(read_element)(&y, point->bytes + Y);
    (void)PATH(read_element)(&z, point->bytes + Z);
    PATH(compress)(encoding, &x, &y, &z);
}
#endif

#if FE_MACRO(HAS_WINDOWS)
#include "curve41417/windows_path.h"
#endif
#include "curve41417/ladder_path.h"

/* This also covers whatever a lower path does for this one. */
LIMBSMITH_STACK_WIPER(PATH(wipe_stack),
                      LIMBSMITH_STACK_KIB(FE_MACRO(LANES) > 2 ? 24 : 12, 48 * FE_MACRO(LANES)))

static const struct path PATH(path) = {
    .exists = 1,
#if FE_MACRO(HAS_WINDOWS)
    .multiply = PATH(multiply),
#endif
#if FE_MACRO(HAS_SINGLE)
    .ladder = PATH(ladder),
#endif
#if FE_MACRO(HAS_INV_SQRT)
    .decode_var = PATH(decode_var),
    .encode = PATH(encode),
#endif
#if FE_MACRO(HAS_ENDS)
    .around = PATH(around),
#endif
    .wipe_stack = PATH(wipe_stack),
};
