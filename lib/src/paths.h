/* A primitive has a `struct path` for each target of its kernel, and takes one at run time.
 *
 * Define the structure, with a first member `int exists`. Then say LIMBSMITH_PATHS, define
 * LIMBSMITH_PATH as a file that defines PATH(path), and include the kernel's NAME_paths.h.
 * For several kernels in one file, give the names of each a suffix.
 */
#ifndef LIMBSMITH_PATHS_H
#define LIMBSMITH_PATHS_H

#include "dispatch.h"
#include "secret.h"

#define LIMBSMITH_NO_PATH(identifier, IDENTIFIER, name, portable, suffix)                          \
    static const struct path identifier##_path##suffix;
#define LIMBSMITH_PATH_ADDRESS(identifier, IDENTIFIER, name, portable, suffix)                     \
    &identifier##_path##suffix,

/* PATHS, by level. These definitions are tentative: those that get no instance stay zero. */
#define LIMBSMITH_PATHS LIMBSMITH_PATHS_WITH()
#define LIMBSMITH_PATHS_WITH(suffix)                                                               \
    LIMBSMITH_EACH_LEVEL(LIMBSMITH_NO_PATH, suffix)                                                \
    static const struct path *const PATHS##suffix[] = {                                            \
        LIMBSMITH_EACH_LEVEL(LIMBSMITH_PATH_ADDRESS, suffix)}

/* Sets `chosen` to the highest of `paths` for which `allowed`, which may look at `chosen` and
 * `level`, holds; or else to the lowest. */
#define LIMBSMITH_CHOOSE_AMONG(paths, chosen, allowed)                                             \
    for (limbsmith_level level = LIMBSMITH_LEVEL_COUNT - 1;                                        \
         (chosen) = (paths)[level], level > 0 && !((chosen)->exists && (allowed)); level--) {      \
    }

/* The highest of PATHS that may run and for which `worth` holds. */
#define LIMBSMITH_CHOOSE_PATH(chosen, worth)                                                       \
    LIMBSMITH_CHOOSE_AMONG(PATHS, chosen, (worth) && limbsmith_may_run(level))

/* The level that does a single job on elements of so many bytes sooner than this one, given a path
 * for it; or else this one. */
static inline limbsmith_level limbsmith_rival(limbsmith_level level, size_t bytes)
{
    /* Four lanes of 32-bit products make up for mulx with two carry chains only where a product
     * outgrows the general registers, and the CPU adds vectors beside its multipliers. */
    if (level == LIMBSMITH_LEVEL_AVX2 && limbsmith_may_run(LIMBSMITH_LEVEL_X86_ADX) &&
        (bytes <= 32 || limbsmith_this_core() == LIMBSMITH_OTHER_CORE)) {
        return LIMBSMITH_LEVEL_X86_ADX;
    }
    if (level == LIMBSMITH_LEVEL_AVX512IFMA && limbsmith_this_core() == LIMBSMITH_ZEN_3_OR_4 &&
        limbsmith_may_run(LIMBSMITH_LEVEL_AVX512IFMA256)) {
        return LIMBSMITH_LEVEL_AVX512IFMA256;
    }
    return level;
}

#define LIMBSMITH_CHOOSE_FOR_ONE_JOB(chosen, bytes)                                                \
    LIMBSMITH_CHOOSE_PATH(chosen, limbsmith_rival(level, bytes) == level ||                        \
                                      !PATHS[limbsmith_rival(level, bytes)]->exists)

/* For a path of FE(t) with a job in each lane: the fewest jobs for which it beats scalar code.
 * Lanes of 32-bit products are together about twice as fast as that. Eight wider ones are three
 * times as fast as if they served one job. */
#define LIMBSMITH_FEWEST_JOBS                                                                      \
    (FE_MACRO(FACTOR_BITS) > 32 ? 2 + (FE_MACRO(LANES) > 1) : (FE_MACRO(LANES) / 2) + 1)

/* Defines a function which, called from the same frame as some work, covers whatever the compiler
 * spilled in that. */
#define LIMBSMITH_STACK_WIPER(name, bytes)                                                         \
    LIMBSMITH_NOINLINE static void name(void)                                                      \
    {                                                                                              \
        uint8_t below[bytes];                                                                      \
        limbsmith_zero(below, sizeof below);                                                       \
    }

#endif
