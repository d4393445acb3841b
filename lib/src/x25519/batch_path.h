/* Many X25519 on one target. Each lane runs a ladder of its own, and the ladders of a chunk share
 * one inversion. */
#if FE_MACRO(HAS_LADDER)
#define FE_LANES FE_MACRO(LANES)
/* So many groups of lanes step by turns. With IFMA a step is so short that one group's
 * carries would leave the multipliers idle. */
#define ABREAST ((size_t)(FE_LANES > 1 && FE_MACRO(FACTOR_BITS) > 32 ? 2 : 1))

enum { OWN(groups) = CHUNK / FE_LANES };
_Static_assert(FE_LANES <= MAX_LANES && CHUNK % FE_LANES == 0, "a chunk is whole groups of lanes");

/* (x : z) = secret * peer for `count` items, in up to ABREAST groups. Spare lanes get junk. */
static void OWN(ladders)(FE(t) *x, FE(t) *z, const uint8_t *secrets, const uint8_t *peers,
                         size_t count)
{
    struct {
        _Alignas(64) FE(ladder_t) state;
        uint8_t bits[8 * BYTES];
    } secret[ABREAST];
    const size_t groups = groups_for(count, FE_LANES);

    for (size_t i = 0, first = 0; i < groups; i++, first += FE_LANES) {
        const size_t busy = at_most(count - first, FE_LANES);
        uint8_t points[FE_LANES * BYTES] = {0};
        for (size_t lane = 0; lane < busy; lane++) {
            memcpy(points + (lane * BYTES), peers + ((first + lane) * BYTES), BYTES);
            points[(lane * BYTES) + BYTES - 1] &= LAST_BYTE;
        }
        (void)FE(from_bytes)(&x[i], points);
        slice_scalars(secret[i].bits, secrets + (first * BYTES), busy);
        FE(ladder_enter)(&secret[i].state, &x[i]);
    }
    for (size_t bit = TOP_BIT + 1; bit-- > 0;) {
        for (size_t i = 0; i < groups; i++) {
            FE(ladder_step)(&secret[i].state, secret[i].bits[bit] ^ secret[i].bits[bit + 1]);
        }
    }
    /* A clamped scalar is even, so the result is the first point. */
    for (size_t i = 0; i < groups; i++) {
        FE(ladder_leave)(&secret[i].state, &x[i], &z[i]);
    }
    limbsmith_wipe(secret, sizeof secret);
}

static void OWN(invert)(FE(t) *a)
{
#if FE_LANES > 2
    /* One scalar inversion, which the lanes share, is far shorter than one in each. */
    uint8_t bytes[FE_LANES * BYTES];
    const struct path *scalar;
    LIMBSMITH_CHOOSE_PATH(scalar, scalar->invert_each != NULL)
    FE(to_bytes)(bytes, a);
    scalar->invert_each(bytes, FE_LANES);
    (void)FE(from_bytes)(a, bytes);
#else
    FE(inv)(a, a);
#endif
}

/* x[i] /= z[i], where no z is zero, by Montgomery's trick: x[i] is scaled by all the z before it,
 * so that the inverse of the product up to z[i] turns it into the quotient. */
static void OWN(divide)(FE(t) *x, const FE(t) *z, size_t count)
{
    _Alignas(64) FE(t) product = z[0];
    for (size_t i = 1; i < count; i++) {
        FE(mul)(&x[i], &x[i], &product);
        FE(mul)(&product, &product, &z[i]);
    }
    OWN(invert)(&product);
    for (size_t i = count; i-- > 0;) {
        FE(mul)(&x[i], &x[i], &product);
        if (i > 0) {
            FE(mul)(&product, &product, &z[i]);
        }
    }
}

#if FE_LANES == 1
static void OWN(invert_each)(uint8_t *encodings, size_t count)
{
    FE(t) x[MAX_LANES];
    FE(t) z[MAX_LANES];
    for (size_t i = 0; i < MAX_LANES; i++) {
        FE(set_u32)(&x[i], 1);
        (void)FE(from_bytes)(&z[i], encodings + (at_most(i, count - 1) * BYTES));
    }
    OWN(divide)(x, z, count);
    for (size_t i = 0; i < count; i++) {
        FE(to_bytes)(encodings + (i * BYTES), &x[i]);
    }
}
#endif

/* Up to CHUNK items. All inputs are read before any output is written. The caller wipes the stack.
 */
LIMBSMITH_NOINLINE static void OWN(chunk)(uint8_t *out, const uint8_t *secrets,
                                          const uint8_t *peers, size_t n)
{
    _Alignas(64) FE(t) x[OWN(groups)];
    _Alignas(64) FE(t) z[OWN(groups)];
    _Alignas(64) FE(t) zero;
    _Alignas(64) FE(t) one;
    uint8_t bytes[FE_LANES * BYTES];
    const size_t groups = groups_for(n, FE_LANES);

    FE(set_u32)(&zero, 0);
    FE(set_u32)(&one, 1);
    for (size_t i = 0; i < groups; i += ABREAST) {
        const size_t first = i * FE_LANES;
        OWN(ladders)(&x[i], &z[i], secrets + (first * BYTES), peers + (first * BYTES),
                     at_most(n - first, ABREAST * FE_LANES));
    }
    for (size_t i = 0; i < groups; i++) {
        /* A zero z would wipe out the whole product: 0 / 1 gives the same result. */
        const unsigned neutral = FE(is_zero)(&z[i]);
        FE(select)(&x[i], &x[i], &zero, neutral);
        FE(select)(&z[i], &z[i], &one, neutral);
    }
    OWN(divide)(x, z, groups);
    for (size_t i = 0, first = 0; i < groups; i++, first += FE_LANES) {
        FE(to_bytes)(bytes, &x[i]);
        memcpy(out + (first * BYTES), bytes, at_most(n - first, FE_LANES) * BYTES);
    }
    limbsmith_wipe(x, groups * sizeof x[0]);
    limbsmith_wipe(z, groups * sizeof z[0]);
    limbsmith_wipe(bytes, sizeof bytes);
}

LIMBSMITH_STACK_WIPER(OWN(wipe_stack), EXCHANGE_STACK(FE_LANES > 2 ? 24 : 8 + (4 * FE_LANES)))

static const struct path OWN(path) = {
    .exists = 1,
    .lanes = FE_LANES,
    .fewest = LIMBSMITH_FEWEST_JOBS,
    .chunk = OWN(chunk),
#if FE_LANES == 1
    .invert_each = OWN(invert_each),
#endif
    .wipe_stack = OWN(wipe_stack),
};

#undef FE_LANES
#undef ABREAST
#endif
