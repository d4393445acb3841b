/* One exchange on one target: a scalar one, or one with a ladder that fills the lanes from one
 * item. Whatever that ladder takes and gives is in lane 0. The caller wipes the stack. */
#if FE_MACRO(HAS_SINGLE) || FE_MACRO(LANES) == 1

#if FE_MACRO(HAS_SINGLE)
#define LADDER(name) FE(single_##name)
#else
#define LADDER(name) FE(ladder_##name)
#endif

/* Encodes x / z, which is 0 where z is. It overwrites both. */
static void PATH(quotient)(uint8_t *out, FE(t) *x, FE(t) *z)
{
    uint8_t bytes[FE_MACRO(LANES) * BYTES];
#if FE_MACRO(LANES) > 2
    /* An inversion has no use for so many lanes, and is far shorter in scalar code. */
    uint8_t divisor[sizeof bytes];
    FE(to_bytes)(bytes, x);
    FE(to_bytes)(divisor, z);
    const struct path *scalar;
    LIMBSMITH_CHOOSE_PATH(scalar, scalar->divide != NULL)
    scalar->divide(out, bytes, divisor);
#else
    FE(inv)(z, z);
    FE(mul)(x, x, z);
    FE(to_bytes)(bytes, x);
    memcpy(out, bytes, BYTES);
#endif
}

#if FE_MACRO(LANES) == 1
static void PATH(divide)(uint8_t *out, const uint8_t *dividend, const uint8_t *divisor)
{
    FE(t) x;
    FE(t) z;
    (void)FE(from_bytes)(&x, dividend);
    (void)FE(from_bytes)(&z, divisor);
    PATH(quotient)(out, &x, &z);
}
#endif

/* Both inputs are read before the output is written. */
LIMBSMITH_NOINLINE static void PATH(exchange)(uint8_t *out, const uint8_t *secret,
                                              const uint8_t *peer)
{
    _Alignas(64) LADDER(t) state;
    _Alignas(64) FE(t) x;
    _Alignas(64) FE(t) z;
    uint8_t point[FE_MACRO(LANES) * BYTES] = {0};
    uint8_t scalar[BYTES];
    uint8_t all_swaps[8 * BYTES];
    const uint8_t *const swaps = all_swaps + sizeof all_swaps - (TOP_BIT + 1);

    memcpy(point, peer, BYTES);
    point[BYTES - 1] &= LAST_BYTE;
    memcpy(scalar, secret, BYTES);
    scalar[0] &= (uint8_t)(0xff << COFACTOR_BITS);
    scalar[BYTES - 1] = (scalar[BYTES - 1] & LAST_BYTE) | 1 << (TOP_BIT & 7);
    (void)FE(from_bytes)(&x, point);
    LADDER(enter)(&state, &x);
    limbsmith_ladder_swaps(all_swaps, scalar, BYTES);
#if FE_MACRO(HAS_SINGLE)
    LADDER(steps)(&state, swaps, TOP_BIT + 1);
#else
    for (size_t i = 0; i <= TOP_BIT; i++) {
        LADDER(step)(&state, swaps[i]);
    }
#endif
    /* A clamped scalar is even, so the result is the first point. */
    LADDER(leave)(&state, &x, &z);
    PATH(quotient)(out, &x, &z);
}

LIMBSMITH_STACK_WIPER(PATH(wipe_stack),
                      LIMBSMITH_IF_SMALL(96 * BYTES,
                                         EXCHANGE_STACK((BYTES / 8) +
                                                        (FE_MACRO(FACTOR_BITS) > 32 ? 4 : 12))))

static const struct path PATH(path) = {
    .exists = 1,
    .exchange = PATH(exchange),
#if FE_MACRO(LANES) == 1
    .divide = PATH(divide),
#endif
    .wipe_stack = PATH(wipe_stack),
};

#undef LADDER
#endif
