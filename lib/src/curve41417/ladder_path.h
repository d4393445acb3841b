/* Curve41417 by a ladder, on one target: the ladder in eight lanes, or the scalar ends around it.
 */
#if FE_MACRO(HAS_SINGLE)
_Static_assert(FE_MACRO(LANES) == MEMBERS, "a lane for each member");

static void PATH(ladder)(struct rungs *rungs, const uint8_t *scalar)
{
    _Alignas(64) FE(single_t) state;
    _Alignas(64) FE(t) t;
    FE(t) *const points = (void *)FE(single_points_in)(&state);
    uint8_t all_swaps[8 * BYTES];
    const uint8_t *const swaps = all_swaps + sizeof all_swaps - BITS;

    limbsmith_ladder_swaps(all_swaps, scalar, BYTES);
    (void)FE(from_bytes)(points, rungs->points[0]);
    (void)FE(from_bytes)(&t, rungs->power[0]);
    FE(single_enter)(&state, &t);
    FE(single_steps)(&state, swaps, BITS - 2);
    /* The root is complete two steps before the multiple. */
    FE(single_leave)(&state, &t);
    FE(to_bytes)(rungs->power[0], &t);
    FE(single_enter)(&state, &t);
    FE(single_steps)(&state, swaps + BITS - 2, 2);
    FE(single_leave)(&state, &t);
    FE(to_bytes)(rungs->points[0], points);
}
#endif

#if FE_MACRO(HAS_ENDS)
/* Nothing is written before all is read. If the peer has no x, what is written is junk. */
LIMBSMITH_NOINLINE static int PATH(around)(uint8_t *encoding, const uint8_t *scalar,
                                           const uint8_t *peer, const struct path *lanes)
{
    static const uint8_t zero[BYTES] = {0};
    struct rungs rungs = {.points = {[P] = {1}, [S] = {1}}};
    const unsigned sign = peer[BYTES - 1] >> 7;
    uint8_t bytes[BYTES];
    FE(ends_t) base;
    FE(t) given[MEMBERS];
    FE(t) power;
    FE(t) u;
    FE(t) v;
    FE(t) w;
    FE(t) x;
    FE(t) excess;

    memcpy(bytes, peer, BYTES);
    bytes[BYTES - 1] &= 0x7f;
    if (FE(from_bytes)(&v, bytes) != 0) {
        return LIMBSMITH_ERROR_INVALID_POINT;
    }
    FE(ends_enter)(&base, &v);
    FE(ends_start)(&base, &given[Z3], &given[X3], &given[X4], &power);
    given[Z4] = given[X3];
    for (size_t i = Z3; i <= X4; i++) {
        FE(to_bytes)(rungs.points[i], &given[i]);
    }
    FE(to_bytes)(rungs.power[0], &power);
    /* Then x is 0, and the order is 1 or 2. */
    if (memcmp(rungs.power[0], zero, BYTES) == 0) {
        return sign ? LIMBSMITH_ERROR_INVALID_POINT : LIMBSMITH_ERROR_ZERO_RESULT;
    }

    lanes->ladder(&rungs, scalar);
    for (size_t i = 0; i < MEMBERS; i++) {
        (void)FE(from_bytes)(&given[i], rungs.points[i]);
    }
    (void)FE(from_bytes)(&power, rungs.power[0]);
    FE(ends_point)(&base, &u, &v, &w, &x, &excess, &given[Z3], &given[X3], &given[P], &given[Q],
                   &given[S], &given[R], &power);
    FE(to_bytes)(bytes, &excess);
    const int status = limbsmith_code_if_unequal(bytes, zero, BYTES, LIMBSMITH_ERROR_INVALID_POINT);

    FE(inv)(&w, &w);
    FE(mul)(&v, &v, &w);
    FE(to_bytes)(encoding, &v);
    /* The other root negates both the peer and its multiple, unless that has x = 0. */
    FE(mul)(&x, &x, &w);
    FE(to_bytes)(bytes, &x);
    const unsigned negate = bytes[0] ^ sign;
    FE(mul)(&u, &u, &w);
    FE(to_bytes)(bytes, &u);
    const unsigned is_odd =
        bytes[0] ^ (negate & ~(unsigned)limbsmith_code_if_zero(bytes, BYTES, 1));
    encoding[BYTES - 1] |= (uint8_t)(is_odd << 7);
    return status;
}
#endif
