/* One kernel's entry in the tables of absorb.c. */

enum {
#if defined(__OPTIMIZE__)
    OWN(depth) = FRAMES + (SPILL_FACTOR * FE_MACRO(KEPT_BYTES)) + (SLACK * FE_MACRO(LANES))
#else
    OWN(depth) = (4 * FRAMES) + (UNOPTIMISED_FACTOR * FE_MACRO(ALL_BYTES))
#endif
};

#if FE_MACRO(LANES) == 8
LIMBSMITH_WIPER_TO_MARK(OWN(wipe), OWN(depth), 64, __attribute__((target("avx512f"))))
#elif FE_MACRO(LANES) == 4
LIMBSMITH_WIPER_TO_MARK(OWN(wipe), OWN(depth), 32, __attribute__((target("avx"))))
#else
LIMBSMITH_WIPER_TO_MARK(OWN(wipe), OWN(depth), 16, )
#endif

static const struct path OWN(path) = {
    .exists = OWN(depth) <= MOST_STACK,
    .lanes = FE_MACRO(LANES),
    .least = FE_MACRO(LEAST_BYTES),
    .ABSORB = FE(absorb),
    .wipe_to = OWN(wipe),
};
