/* Many X25519 on one target. Each lane runs a ladder of its own, and the ladders of a chunk share
 * one inversion. */
#define FE_LANES FE_MACRO(LANES)
/* So many groups of lanes step by turns. Limbs that fill the multiplier carry one after another,
 * and one group's carries then run beside the other's products. */
#define ABREAST ((size_t)(FE_LANES > 1 && FE_MACRO(FACTOR_BITS) > 32 ? 2 : 1))

enum { PATH(groups) = CHUNK / FE_LANES };
_Static_assert(FE_LANES <= MAX_LANES && CHUNK % FE_LANES == 0, "a chunk is whole groups of lanes");

/* (x : z) = secret * peer for `count` items, in up to ABREAST groups. Spare lanes get junk. */
static void PATH(ladders)(FE(t) *x, FE(t) *z, const uint8_t *secrets, const uint8_t *peers,
                          size_t count)
{
    struct {
        _Alignas(64) FE(ladder_t) state;
        uint8_t bits[8 * BYTES];
    } secret[ABREAST];
    const size_t groups = (count + FE_LANES - 1) / FE_LANES;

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

/* Up to CHUNK items. All inputs are read before any output is written. */
LIMBSMITH_NOINLINE static void PATH(chunk)(uint8_t *out, const uint8_t *secrets,
                                           const uint8_t *peers, size_t n)
{
    /* Montgomery's trick: x[i] is scaled by all the z before it, so that the inverse of the
     * product up to z[i] turns it into x[i] / z[i]. */
    _Alignas(64) FE(t) x[PATH(groups)];
    _Alignas(64) FE(t) z[PATH(groups)];
    struct {
        _Alignas(64) FE(t) product;
        uint8_t bytes[FE_LANES * BYTES];
    } secret;
    _Alignas(64) FE(t) zero;
    _Alignas(64) FE(t) one;
    const size_t groups = (n + FE_LANES - 1) / FE_LANES;

    FE(set_u32)(&zero, 0);
    FE(set_u32)(&one, 1);
    secret.product = one;
    for (size_t i = 0; i < groups; i += ABREAST) {
        const size_t first = i * FE_LANES;
        PATH(ladders)(&x[i], &z[i], secrets + (first * BYTES), peers + (first * BYTES),
                      at_most(n - first, ABREAST * FE_LANES));
    }
    for (size_t i = 0; i < groups; i++) {
        /* A zero z would wipe out the whole product: 0 / 1 gives the same result. */
        const unsigned neutral = FE(is_zero)(&z[i]);
        FE(select)(&x[i], &x[i], &zero, neutral);
        FE(select)(&z[i], &z[i], &one, neutral);
        FE(mul)(&x[i], &x[i], &secret.product);
        FE(mul)(&secret.product, &secret.product, &z[i]);
    }
    FE(inv)(&secret.product, &secret.product);
    for (size_t i = groups; i-- > 0;) {
        const size_t first = i * FE_LANES;
        FE(mul)(&x[i], &x[i], &secret.product);
        FE(mul)(&secret.product, &secret.product, &z[i]);
        FE(to_bytes)(secret.bytes, &x[i]);
        memcpy(out + (first * BYTES), secret.bytes, at_most(n - first, FE_LANES) * BYTES);
    }
    limbsmith_wipe(x, groups * sizeof x[0]);
    limbsmith_wipe(z, groups * sizeof z[0]);
    limbsmith_wipe(&secret, sizeof secret);
}

LIMBSMITH_STACK_WIPER(PATH(wipe_stack), EXCHANGE_STACK(FE_LANES > 2 ? 24 : 8 + (4 * FE_LANES)))

static const struct path PATH(path) = {
    .exists = 1,
    .lanes = FE_LANES,
    .fewest = LIMBSMITH_FEWEST_JOBS,
    .chunk = PATH(chunk),
    .wipe_stack = PATH(wipe_stack),
};

#undef FE_LANES
#undef ABREAST
