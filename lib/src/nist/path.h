/* One curve on one target: its ladder, and its ends if the kernel has them. */

#define BYTES ((size_t)FE_MACRO(BYTES))
_Static_assert(BYTES <= NIST_MAX_BYTES && FE_MACRO(LANES) <= NIST_MAX_LANES, "a group has room");

static void PATH(ladder)(struct nist_group *group)
{
    struct {
        _Alignas(64) FE(ladder_t) state;
        _Alignas(64) FE(t) ports[NIST_PORTS];
    } secret;
    FE(t) *const ports = secret.ports;

    for (size_t i = 0; i < NIST_PORTS; i++) {
        (void)FE(from_bytes)(&ports[i], group->ports[i]);
    }
    FE(ladder_enter)(&secret.state, &ports[0], &ports[1], &ports[2], &ports[3]);
    for (size_t step = (8 * BYTES) + 1; step-- > 0;) {
        FE(ladder_step)(&secret.state, group->swaps[step]);
    }
    FE(ladder_leave)(&secret.state, &ports[0], &ports[1], &ports[2], &ports[3]);
    for (size_t i = 0; i < NIST_PORTS; i++) {
        FE(to_bytes)(group->ports[i], &ports[i]);
    }
    limbsmith_wipe(&secret, sizeof secret);
}

#if FE_MACRO(HAS_ENDS)
#include "ends.h"
#endif

#if FE_MACRO(LANES) == 1
LIMBSMITH_STACK_WIPER(PATH(wipe_stack), LIMBSMITH_STACK_KIB(12, 32))
#else
LIMBSMITH_STACK_WIPER(PATH(wipe_stack), LIMBSMITH_STACK_KIB(28, 192))
#endif

static const struct path PATH(path) = {
    .exists = 1,
    .lanes = FE_MACRO(LANES),
    .fewest = FE_MACRO(LANES) == 1 ? 1 : FE_MACRO(LANES) == 4 ? 4 : 2,
    .ladder = PATH(ladder),
#if FE_MACRO(HAS_ENDS)
    .ends = PATH(ends),
#endif
    .wipe_stack = PATH(wipe_stack),
};

#undef BYTES
