/* What vector.h must know of each instruction set. A file picks one by defining VECTOR_FOR_<NAME>.
 *
 * VECTOR_LANES       32-bit words in a vector
 * VECTOR_FUNCTION    stands before every function that touches a vector
 * VECTOR_SETS        how many sets of 16 vectors stay in registers while they are worked on
 * VECTOR_MOVES_BITS  defined where a shuffle beats two shifts: the fewest bits that it moves
 *
 * Sorting and vector_halves.h need these as well, all unsigned. Only little-endian targets have
 * them.
 *
 * VECTOR_MIN(a, b)              of words
 * VECTOR_MAX(a, b, min)         of words, given their minimum
 * VECTOR_HALF_MIN(a, b)         of 16-bit halves
 * VECTOR_HALF_HIGH(a, b)        the upper 16 bits of each product of halves
 * VECTOR_HALF_WIDEN(p)          a half for each byte at p
 * VECTOR_HALF_NARROW(p, v)      stores each half, which is below 256, as a byte
 */
#ifndef LIMBSMITH_VECTOR_TARGETS_H
#define LIMBSMITH_VECTOR_TARGETS_H

#if defined(VECTOR_FOR_SSE2)
#define VECTOR_LANES 4
#define VECTOR_MOVES_BITS 16

#elif defined(VECTOR_FOR_AVX2)
#include <immintrin.h>
#define VECTOR_LANES 8
#define VECTOR_MOVES_BITS 8
#define VECTOR_MIN(a, b) _mm256_min_epu32((__m256i)(a), (__m256i)(b))
#define VECTOR_MAX(a, b, min) _mm256_max_epu32((__m256i)(a), (__m256i)(b))
#define VECTOR_HALF_MIN(a, b) _mm256_min_epu16((__m256i)(a), (__m256i)(b))
#define VECTOR_HALF_HIGH(a, b) _mm256_mulhi_epu16((__m256i)(a), (__m256i)(b))
#define VECTOR_HALF_WIDEN(p) _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(p)))
#define VECTOR_HALF_NARROW(p, v)                                                                   \
    _mm_storeu_si128((void *)(p), _mm_packus_epi16(_mm256_castsi256_si128((__m256i)(v)),           \
                                                   _mm256_extracti128_si256((__m256i)(v), 1)))
#if defined(__clang__) && __clang_major__ >= 14
/* Tuned for no CPU in particular, clang makes two shuffles of one. */
#define VECTOR_FUNCTION __attribute__((target("avx2,tune=skylake")))
#else
#define VECTOR_FUNCTION __attribute__((target("avx2")))
#endif

#elif defined(VECTOR_FOR_AVX512)
#include <immintrin.h>
#define VECTOR_LANES 16
#define VECTOR_SETS 2
/* Left to itself, gcc loads a whole vector, which must wait for any narrower stores to it. */
#define VECTOR_REPEAT_QUAD(p) ((vector)_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)(p))))
#define VECTOR_MIN(a, b) _mm512_min_epu32((__m512i)(a), (__m512i)(b))
/* Intel's cores have one port for a minimum or a maximum, and another for an XOR of three. */
#define VECTOR_MAX(a, b, min)                                                                      \
    _mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(b), (__m512i)(min), 0x96)
#define VECTOR_HALF_MIN(a, b) _mm512_min_epu16((__m512i)(a), (__m512i)(b))
#define VECTOR_HALF_HIGH(a, b) _mm512_mulhi_epu16((__m512i)(a), (__m512i)(b))
#define VECTOR_HALF_WIDEN(p) _mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)(p)))
#define VECTOR_HALF_NARROW(p, v)                                                                   \
    _mm256_storeu_si256((void *)(p), _mm512_cvtepi16_epi8((__m512i)(v)))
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
#define VECTOR_MIN(a, b) vminq_u32((uint32x4_t)(a), (uint32x4_t)(b))
#define VECTOR_MAX(a, b, min) vmaxq_u32((uint32x4_t)(a), (uint32x4_t)(b))
#define VECTOR_HALF_MIN(a, b) vminq_u16((uint16x8_t)(a), (uint16x8_t)(b))
#define VECTOR_HALF_HIGH(a, b)                                                                     \
    vuzp2q_u16(                                                                                    \
        (uint16x8_t)vmull_u16(vget_low_u16((uint16x8_t)(a)), vget_low_u16((uint16x8_t)(b))),       \
        (uint16x8_t)vmull_high_u16((uint16x8_t)(a), (uint16x8_t)(b)))
#define VECTOR_HALF_WIDEN(p) vmovl_u8(vld1_u8(p))
#define VECTOR_HALF_NARROW(p, v) vst1_u8(p, vmovn_u16((uint16x8_t)(v)))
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
