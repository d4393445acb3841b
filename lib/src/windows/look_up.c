/* The masked look-up, on the widest vectors that dispatch allows. */
#include "dispatch.h"
#include "targets.h"
#include "windows.h"

#if defined(__GNUC__)
#define ALWAYS_INLINE __attribute__((always_inline))
#else
#define ALWAYS_INLINE
#endif

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__clang__)
#define UNROLLED _Pragma("GCC unroll 4")
#else
#define UNROLLED
#endif

#define SCAN(name) plain_##name
#define SCAN_BYTES 0
#define SCAN_TARGET
#include "scan.h"

/* The level that brings vectors of 16 bytes, and what switches them on. */
#if LIMBSMITH_X86_64_COMPILES
#define NARROW LIMBSMITH_LEVEL_X86_64
#elif LIMBSMITH_AARCH64_COMPILES && defined(__ARM_NEON)
#define NARROW LIMBSMITH_LEVEL_AARCH64
#elif LIMBSMITH_ARMV7_NEON_COMPILES && defined(__ARM_NEON)
#define NARROW LIMBSMITH_LEVEL_ARMV7_NEON
#elif LIMBSMITH_ARMV7_NEON_COMPILES && !defined(__clang__)
#define NARROW LIMBSMITH_LEVEL_ARMV7_NEON
#define SCAN_TARGET __attribute__((target("fpu=neon")))
#elif LIMBSMITH_POWER9_COMPILES && defined(__VSX__)
#define NARROW LIMBSMITH_LEVEL_POWER9
#elif LIMBSMITH_Z14_COMPILES && defined(__VX__)
#define NARROW LIMBSMITH_LEVEL_Z14
#endif

#if defined(NARROW)
#define SCAN(name) narrow_##name
#define SCAN_BYTES 16
#if !defined(SCAN_TARGET)
#define SCAN_TARGET
#endif
#include "scan.h"
#endif

#if LIMBSMITH_AVX2_COMPILES
#define SCAN(name) wide_##name
#define SCAN_BYTES 32
#define SCAN_TARGET __attribute__((target("avx2")))
#include "scan.h"
#endif

void limbsmith_look_up(void *out, const void *table, size_t bytes, uint32_t count, uint32_t index)
{
#if LIMBSMITH_AVX2_COMPILES
    if (bytes >= sizeof(wide_word) && limbsmith_can_run(LIMBSMITH_LEVEL_AVX2)) {
        wide_look_up(out, table, bytes, count, index);
        return;
    }
#endif
#if defined(NARROW)
    if (bytes >= sizeof(narrow_word) && limbsmith_can_run(NARROW)) {
        narrow_look_up(out, table, bytes, count, index);
        return;
    }
#endif
    plain_look_up(out, table, bytes, count, index);
}
