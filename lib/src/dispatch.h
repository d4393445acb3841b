/* Which targets may run: what the CPU has, capped by LIMBSMITH_TARGET. */
#ifndef LIMBSMITH_DISPATCH_H
#define LIMBSMITH_DISPATCH_H

#include "levels.h"

/* A cap admits all the lower levels. No cap names a feature, which lies just above its base and
 * needs it: PCLMUL and PMULL are the carry-less multipliers; AVX512 is AVX-512 F, DQ, BW and VL,
 * with or without IFMA; and AVX512IFMA256 adds IFMA, in vectors of half the width. */
#define LIMBSMITH_ENUMERATOR(identifier, IDENTIFIER, name, portable) LIMBSMITH_LEVEL_##IDENTIFIER,
typedef enum { LIMBSMITH_EACH_LEVEL(LIMBSMITH_ENUMERATOR) LIMBSMITH_LEVEL_COUNT } limbsmith_level;

/* Whether the CPU has the level and the cap admits it. Each level is tested by itself: a CPU may
 * have AVX2 and lack ADX. */
int limbsmith_can_run(limbsmith_level level);

/* The same, but for a CPU on which curves are faster at a lower level, unless the cap names this.
 */
int limbsmith_may_run(limbsmith_level level);

/* Whether the CPU takes a vector of 512 bits in two halves, one after the other. */
int limbsmith_halves_vectors(void);

/* Whether even the simplest operation on vectors takes the CPU two cycles. */
int limbsmith_vectors_lag(void);

#endif
