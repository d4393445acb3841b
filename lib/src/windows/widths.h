/* Includes the file LIMBSMITH_SCAN once for each width of word in which a table can be scanned.
 * There, SCAN(name) is a name that belongs to that instance alone, SCAN_TARGET is the attributes of
 * its functions, and all that strip.h defines can be used.
 */
#include "dispatch.h"
#include "targets.h"
#include "windows.h"

#if defined(__GNUC__)
#define SCAN_INLINE __attribute__((always_inline)) inline
#else
#define SCAN_INLINE inline
#endif

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__clang__)
#define SCAN_UNROLLED _Pragma("GCC unroll 4")
#else
#define SCAN_UNROLLED
#endif

#define SCAN(name) plain_##name
#define SCAN_BYTES 0
#define SCAN_TARGET
#include "strip.h"

/* The level that brings vectors of 16 bytes, and what switches them on. */
#if LIMBSMITH_X86_64_COMPILES
#define NARROW_LEVEL LIMBSMITH_LEVEL_X86_64
#elif LIMBSMITH_AARCH64_COMPILES && defined(__ARM_NEON)
#define NARROW_LEVEL LIMBSMITH_LEVEL_AARCH64
#elif LIMBSMITH_ARMV7_NEON_COMPILES && defined(__ARM_NEON)
#define NARROW_LEVEL LIMBSMITH_LEVEL_ARMV7_NEON
#elif LIMBSMITH_ARMV7_NEON_COMPILES && !defined(__clang__)
#define NARROW_LEVEL LIMBSMITH_LEVEL_ARMV7_NEON
#define SCAN_TARGET __attribute__((target("fpu=neon")))
#elif LIMBSMITH_POWER9_COMPILES && defined(__VSX__)
#define NARROW_LEVEL LIMBSMITH_LEVEL_POWER9
#elif LIMBSMITH_Z14_COMPILES && defined(__VX__)
#define NARROW_LEVEL LIMBSMITH_LEVEL_Z14
#endif

#if defined(NARROW_LEVEL)
#define SCAN(name) narrow_##name
#define SCAN_BYTES 16
#if !defined(SCAN_TARGET)
#define SCAN_TARGET
#endif
#include "strip.h"
#define NARROW_OR_LESS(name, bytes)                                                                \
    ((bytes) >= 16 && limbsmith_can_run(NARROW_LEVEL) ? narrow_##name : plain_##name)
#else
#define NARROW_OR_LESS(name, bytes) plain_##name
#endif

/* The function of that name with the widest words that may run, and have at most so many bytes.
 * With AVX-512, clang would put the secret masks on the loads. */
#if LIMBSMITH_AVX2_COMPILES
#define SCAN(name) wide_##name
#define SCAN_BYTES 32
#define SCAN_TARGET __attribute__((target("avx2")))
#include "strip.h"
#define LIMBSMITH_WIDEST(name, bytes)                                                              \
    ((bytes) >= 32 && limbsmith_can_run(LIMBSMITH_LEVEL_AVX2) ? wide_##name                        \
                                                              : NARROW_OR_LESS(name, bytes))
#else
#define LIMBSMITH_WIDEST(name, bytes) NARROW_OR_LESS(name, bytes)
#endif
