/* Which targets may run: what the CPU has, capped by LIMBSMITH_TARGET. */
#ifndef LIMBSMITH_DISPATCH_H
#define LIMBSMITH_DISPATCH_H

#include "levels.h"

/* A cap admits all the lower levels. No cap names a feature, which lies just above its base and
 * needs it: PCLMUL and PMULL are the carry-less multipliers; AVX512 is AVX-512 F, DQ, BW and VL,
 * with or without IFMA; and AVX512IFMA256 adds IFMA, in vectors of half the width. */
#define LIMBSMITH_ENUMERATOR(identifier, IDENTIFIER, name, portable, more)                         \
    LIMBSMITH_LEVEL_##IDENTIFIER,
typedef enum { LIMBSMITH_EACH_LEVEL(LIMBSMITH_ENUMERATOR, ) LIMBSMITH_LEVEL_COUNT } limbsmith_level;

/* Whether the CPU has the level and the cap admits it. Each level is tested by itself: a CPU may
 * have AVX2 and lack ADX. */
int limbsmith_can_run(limbsmith_level level);

/* The same, but for a CPU on which curves are faster at a lower level, unless the cap names this.
 */
int limbsmith_may_run(limbsmith_level level);

/* No feature tells how fast vectors are. From Zen 3 on, AMD's cores add them on other ports than
 * those that multiply. Zen 4 takes 512 bits in two halves, and Zen 5 takes two cycles over the
 * simplest operation. Later cores count as Zen 5. */
typedef enum { LIMBSMITH_OTHER_CORE, LIMBSMITH_ZEN_3_OR_4, LIMBSMITH_ZEN_5 } limbsmith_core;
limbsmith_core limbsmith_this_core(void);

#endif
