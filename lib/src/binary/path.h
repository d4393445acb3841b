/* One binary curve on one target. */
#include "sec1/coordinates.h"

_Static_assert(FE_MACRO(BYTES) == SECRET_BYTES && FE_MACRO(LANES) == 1, "one item at a time");

/* Tells whether an encoding is a point of the group of prime order, and then starts a ladder on it.
 *
 * That group is the doubles of the curve's points: those for which x has the trace of a, which is
 * 1. Such an x is not 0, and has a point if x + a + b/x^2 has trace 0, as b/x^2 then has.
 * The two points with one x have multiples with one x, so y is not sought, and is left as junk.
 */
static int PATH(start_var)(FE(ladder_t) *state, FE(t) *y, const uint8_t *peer, size_t length)
{
    const int whole = sec1_is_whole_var(peer, length, SECRET_BYTES);
    FE(t) x;
    FE(t) test;
    uint8_t bytes[SECRET_BYTES];

    if (!(whole || sec1_is_compressed_var(peer, length, SECRET_BYTES)) ||
        !PATH(read)(&x, peer + 1) || !trace(peer + 1) ||
        !PATH(read)(y, peer + (length - SECRET_BYTES))) {
        return 0;
    }
    FE(ladder_enter)(state, &x);
    if (whole) {
        FE(ladder_equation)(state, &test, y);
        return FE(is_zero)(&test) != 0;
    }
    FE(inv)(&x, &x);
    FE(ladder_obstacle)(state, &test, &x);
    PATH(write)(bytes, &test);
    return !trace(bytes);
}

LIMBSMITH_NOINLINE static int PATH(multiply)(uint8_t *product, const uint8_t *secret,
                                             const uint8_t *peer, size_t peer_len)
{
    _Alignas(64) FE(ladder_t) state;
    FE(t) y;
    FE(t) zz;
    FE(t) u;
    FE(t) v;
    FE(t) w;
    size_t bits = 8 * (size_t)(SECRET_BYTES - 1);
    unsigned above = 0;

    if (!PATH(start_var)(&state, &y, peer, peer_len)) {
        return 0;
    }
    for (unsigned top = keys.order[0]; top != 0; top >>= 1) {
        bits++;
    }
    for (size_t at = bits; at-- > 0;) {
        const unsigned bit = (unsigned)secret[SECRET_BYTES - 1 - (at >> 3)] >> (at & 7) & 1U;
        FE(ladder_step)(&state, bit ^ above);
        above = bit;
    }
    FE(ladder_leave)(&state, &zz);
    FE(ladder_point)(&state, &u, &v, &w, &zz, &y, above, FE(is_zero)(&zz));
    FE(inv)(&w, &w);
    FE(mul)(&u, &u, &w);
    FE(mul)(&v, &v, &w);
    product[0] = SEC1_UNCOMPRESSED;
    PATH(write)(product + 1, &u);
    PATH(write)(product + 1 + SECRET_BYTES, &v);
    return 1;
}

LIMBSMITH_STACK_WIPER(PATH(wipe_stack), LIMBSMITH_STACK_KIB(6, 48))

static const struct path PATH(path) = {
    .exists = 1,
    .multiply = PATH(multiply),
    .wipe_stack = PATH(wipe_stack),
};
