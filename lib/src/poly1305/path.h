/* One kernel's entry in the tables of absorb.c. TIER(name) is a name within its tier. */

enum {
#if defined(__OPTIMIZE__)
    TIER(depth) = FRAMES + (SPILL_FACTOR * FE_MACRO(KEPT_BYTES)) + (SLACK * FE_MACRO(LANES))
#else
    TIER(copies) = (4 * FRAMES) + (UNOPTIMISED_FACTOR * FE_MACRO(ALL_BYTES)),
    TIER(depth) = TIER(copies) < MOST_UNOPTIMISED ? TIER(copies) : MOST_UNOPTIMISED
#endif
};

LIMBSMITH_STACK_WIPER(TIER(wipe), TIER(depth))

static const struct path TIER(path) = {
    .lanes = FE_MACRO(LANES),
    .least = FE_MACRO(LEAST_BYTES),
    .ABSORB = FE(absorb),
    .wiper = {TIER(depth), TIER(wipe)},
};
