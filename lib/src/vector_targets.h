/* What vector.h must know of each instruction set. A file picks one by defining VECTOR_FOR_<NAME>.
 *
 * VECTOR_LANES       32-bit words in a vector
 * VECTOR_FUNCTION    stands before every function that touches a vector
 * VECTOR_SETS        how many sets of 16 vectors stay in registers while they are worked on
 * VECTOR_MOVES_BITS  defined where a shuffle beats two shifts: the fewest bits that it moves
 */
#ifndef LIMBSMITH_VECTOR_TARGETS_H
#define LIMBSMITH_VECTOR_TARGETS_H

#if defined(VECTOR_FOR_SSE2)
#define VECTOR_LANES 4
#define VECTOR_MOVES_BITS 16

#elif defined(VECTOR_FOR_AVX2)
#define VECTOR_LANES 8
#define VECTOR_MOVES_BITS 8
#if defined(__clang__) && __clang_major__ >= 14
/* Tuned for no CPU in particular, clang makes two shuffles of one. */
#define VECTOR_FUNCTION __attribute__((target("avx2,tune=skylake")))
#else
#define VECTOR_FUNCTION __attribute__((target("avx2")))
#endif

#elif defined(VECTOR_FOR_AVX512)
#define VECTOR_LANES 16
#define VECTOR_SETS 2
#if defined(__clang__)
/* Tuned for some CPUs, clang would cut each vector in two. */
#define VECTOR_FUNCTION __attribute__((target("avx512f,avx512bw,avx512vl"), min_vector_width(512)))
#else
#define VECTOR_FUNCTION __attribute__((target("avx512f,avx512bw,avx512vl")))
#endif

#elif defined(VECTOR_FOR_NEON)
#include <arm_neon.h>
#define VECTOR_LANES 4
#if defined(__aarch64__)
#define VECTOR_MOVES_BITS 8
#else
#define VECTOR_MOVES_BITS 16
#endif
#define VECTOR_ROTATE_BITS(v, n)                                                                   \
    ((vector)vsriq_n_u32(vshlq_n_u32((uint32x4_t)(v), n), (uint32x4_t)(v), 32 - (n)))
/* Here and below, an attribute that named a lesser CPU than the flags do would forbid inlining. */
#if !defined(__ARM_NEON)
#define VECTOR_FUNCTION __attribute__((target("fpu=neon")))
#endif

#elif defined(VECTOR_FOR_POWER9)
#define VECTOR_LANES 4
#if defined(__clang__)
#define VECTOR_FUNCTION __attribute__((target("power9-vector,isa-v30-instructions")))
#elif !defined(_ARCH_PWR9)
#define VECTOR_FUNCTION __attribute__((target("cpu=power9")))
#endif

#elif defined(VECTOR_FOR_Z14)
#define VECTOR_LANES 4
#if !defined(__VX__)
#define VECTOR_FUNCTION __attribute__((target("arch=z14")))
#endif

#else
#define VECTOR_LANES 1
#endif

#if !defined(VECTOR_FUNCTION)
#define VECTOR_FUNCTION
#endif
#if !defined(VECTOR_SETS)
#define VECTOR_SETS 1
#endif

#endif
