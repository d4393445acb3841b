/* One curve on one target: its ladder, and its ends if the kernel has them. A ladder that fills the
 * lanes from one item takes and gives that in lane 0. */
#if FE_MACRO(HAS_SINGLE)
#define LADDER(name) FE(single_##name)
#define JOBS 1
#else
#define LADDER(name) FE(ladder_##name)
#define JOBS FE_MACRO(LANES)
#endif

#define BYTES ((size_t)FE_MACRO(BYTES))
_Static_assert(BYTES <= SEC1_MAX_BYTES && FE_MACRO(LANES) <= NIST_MAX_LANES, "a group has room");

static void PATH(ladder)(struct nist_group *group)
{
    _Alignas(64) LADDER(t) state;
    _Alignas(64) FE(t) ports[NIST_PORTS];

    for (size_t i = 0; i < NIST_PORTS; i++) {
        (void)FE(from_bytes)(&ports[i], group->ports[i]);
    }
    LADDER(enter)(&state, &ports[0], &ports[1], &ports[2], &ports[3]);
#if FE_MACRO(HAS_SINGLE)
    uint8_t swaps[(8 * BYTES) + 1];
    for (size_t i = 0; i < sizeof swaps; i++) {
        swaps[i] = nist_swap(group, sizeof swaps - 1 - i);
    }
    LADDER(steps)(&state, swaps, sizeof swaps);
#else
    for (size_t step = (8 * BYTES) + 1; step-- > 0;) {
        LADDER(step)(&state, nist_swap(group, step));
    }
#endif
    LADDER(leave)(&state, &ports[0], &ports[1], &ports[2], &ports[3]);
    for (size_t i = 0; i < NIST_PORTS; i++) {
        FE(to_bytes)(group->ports[i], &ports[i]);
    }
}

#if FE_MACRO(HAS_ENDS)
#include "ends.h"
#endif

#if FE_MACRO(LANES) == 1
LIMBSMITH_STACK_WIPER(PATH(wipe_stack), LIMBSMITH_IF_SMALL(6144, LIMBSMITH_STACK_KIB(14, 32)))
#else
LIMBSMITH_STACK_WIPER(PATH(wipe_stack), LIMBSMITH_STACK_KIB(28, 160))
#endif

static const struct path PATH(path) = {
#if defined(__OPTIMIZE__)
    .exists = 1,
#else
    /* A step on eight wide lanes would take more stack than is promised. */
    .exists = FE_MACRO(LANES) * FE_MACRO(FACTOR_BITS) <= 256,
#endif
    .lanes = JOBS,
    /* Montgomery's reduction costs lanes more than it does scalar code. */
    .fewest = JOBS == 1 ? 1 : LIMBSMITH_FEWEST_JOBS + 1,
    .ladder = PATH(ladder),
#if FE_MACRO(HAS_ENDS)
    .ends = PATH(ends),
#endif
    .wipe_stack = PATH(wipe_stack),
};

#undef BYTES
#undef JOBS
#undef LADDER
