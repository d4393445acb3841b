/* Vectors of 32-bit words, for code that is written once and compiled for each instruction set.
 *
 * A `vector` takes C's arithmetic and bitwise operators. It is a vector of gcc and clang, or in
 * plain C one word. Lane 0 comes first in memory. A quad is four lanes that start at a multiple of
 * four. Everything here is a macro, since how a vector is passed depends on the compiler's flags.
 */
#ifndef LIMBSMITH_VECTOR_H
#define LIMBSMITH_VECTOR_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "vector_targets.h"

#define VECTOR_BYTES ((size_t)4 * VECTOR_LANES)

/* An array of vectors stays in registers only if its loops are unrolled and its users inlined. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define VECTOR_INLINE VECTOR_FUNCTION __attribute__((always_inline)) static inline
#define VECTOR_UNROLL _Pragma("GCC unroll 16")
#define VECTOR_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define VECTOR_INLINE VECTOR_FUNCTION static inline
#define VECTOR_UNROLL
#define VECTOR_KEEP_LOOP
#endif

/* Keeps a result at its place in the source, which the compilers for x86 would otherwise reorder.
 */
#if defined(__x86_64__) && VECTOR_SETS > 1
/* With every register taken, gcc spills less if it need not think that the value changes. */
#define VECTOR_PIN(v) __asm__ volatile("" : : "v"(v))
#elif defined(__x86_64__) && VECTOR_LANES > 1
#define VECTOR_PIN(v) __asm__ volatile("" : "+v"(v))
#else
#define VECTOR_PIN(v) (void)0
#endif

#if !defined(VECTOR_ROTATE_BITS)
#define VECTOR_ROTATE_BITS(v, n) ((v) << (n) | (v) >> (32 - (n)))
#endif

#if VECTOR_LANES == 1

typedef uint32_t vector;

#define VECTOR_OF(f) ((vector)f(0))
#define VECTOR_LOAD(p)                                                                             \
    ((vector)(p)[0] | (vector)(p)[1] << 8 | (vector)(p)[2] << 16 | (vector)(p)[3] << 24)
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define VECTOR_STORE(p, v) memcpy(p, &(vector){v}, VECTOR_BYTES)
#else
#define VECTOR_STORE(p, v) vector_store(p, v)
static inline void vector_store(uint8_t *p, vector v)
{
    for (size_t i = 0; i < VECTOR_BYTES; i++) {
        p[i] = (uint8_t)(v >> (8 * i));
    }
}
#endif

#else

typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vector_of_halves __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t vector_of_bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vector_anywhere __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

/* f(i, x) for i from `at` on, with commas between. */
#define VECTOR_4(f, x, at) f((at), x), f((at) + 1, x), f((at) + 2, x), f((at) + 3, x)
#define VECTOR_8(f, x, at) VECTOR_4(f, x, at), VECTOR_4(f, x, (at) + 4)
#define VECTOR_16(f, x, at) VECTOR_8(f, x, at), VECTOR_8(f, x, (at) + 8)
#define VECTOR_32(f, x, at) VECTOR_16(f, x, at), VECTOR_16(f, x, (at) + 16)
#if VECTOR_LANES == 4
#define VECTOR_EACH_LANE VECTOR_4
#define VECTOR_EACH_HALF VECTOR_8
#define VECTOR_EACH_BYTE VECTOR_16
#elif VECTOR_LANES == 8
#define VECTOR_EACH_LANE VECTOR_8
#define VECTOR_EACH_HALF VECTOR_16
#define VECTOR_EACH_BYTE VECTOR_32
#else
#define VECTOR_EACH_LANE VECTOR_16
#define VECTOR_EACH_HALF VECTOR_32
#endif

/* The vector with f(i) in lane i. */
#define VECTOR_APPLY(i, f) f(i)
#define VECTOR_OF(f) ((vector){VECTOR_EACH_LANE(VECTOR_APPLY, f, 0)})

#if defined(__clang__)
#define VECTOR_PICK(type, a, b, ...)                                                               \
    ((vector)__builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__))
#else
#define VECTOR_PICK(type, a, b, ...)                                                               \
    ((vector)__builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__}))
#endif

/* Lane i is lane f(i, x) of a and b, laid end to end. */
#define VECTOR_SHUFFLE(a, b, f, x) VECTOR_PICK(vector, a, b, VECTOR_EACH_LANE(f, x, 0))

/* Within each four, element i is element i + by. */
#define VECTOR_TURNED(i, by) (((i) & ~3) + (((i) + (by)) & 3))
#define VECTOR_TURN_QUADS(v, by) VECTOR_SHUFFLE(v, v, VECTOR_TURNED, by)

/* In each quad, from the low (0) or high (1) half of both: a0 b0 a1 b1; and a0 a1 b0 b1. */
#define VECTOR_WORD_FROM(i, half)                                                                  \
    (((i) & ~3) + (2 * (half)) + ((i) >> 1 & 1) + (((i) & 1) * VECTOR_LANES))
#define VECTOR_PAIR_FROM(i, half) (((i) & ~2) + (2 * (half)) + (((i) >> 1 & 1) * VECTOR_LANES))
#define VECTOR_ZIP_WORDS(a, b, half) VECTOR_SHUFFLE(a, b, VECTOR_WORD_FROM, half)
#define VECTOR_ZIP_PAIRS(a, b, half) VECTOR_SHUFFLE(a, b, VECTOR_PAIR_FROM, half)

/* The even (0) or odd (1) quads of a, and then those of b. */
#define VECTOR_QUAD_FROM(i, odd) ((2 * ((i) & ~3)) + (4 * (odd)) + ((i) & 3))
#define VECTOR_UNZIP_QUADS(a, b, odd) VECTOR_SHUFFLE(a, b, VECTOR_QUAD_FROM, odd)

/* The four words at p in every quad. */
#if !defined(VECTOR_REPEAT_QUAD)
#define VECTOR_WORD_AT(i, p) (p)[(i) & 3]
#define VECTOR_REPEAT_QUAD(p) ((vector){VECTOR_EACH_LANE(VECTOR_WORD_AT, p, 0)})
#endif

#define VECTOR_FLIPPED(i, bits) ((i) ^ (bits))
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define VECTOR_LITTLE_ENDIAN(v) (v)
#else
#define VECTOR_LITTLE_ENDIAN(v)                                                                    \
    VECTOR_PICK(vector_of_bytes, v, v, VECTOR_EACH_BYTE(VECTOR_FLIPPED, 3, 0))
#endif

/* Little-endian words, at any address. */
#define VECTOR_LOAD(p) VECTOR_LITTLE_ENDIAN((vector) * (const vector_anywhere *)(p))
#define VECTOR_STORE(p, v) (*(vector_anywhere *)(p) = VECTOR_LITTLE_ENDIAN(v))

#endif

#define VECTOR_SPLAT(word) ((vector){0} + (uint32_t)(word))

/* Rotations to the left. The targets that shuffle for them are all little-endian. */
#if defined(VECTOR_MOVES_BITS)
#define VECTOR_ROTATE_16(v)                                                                        \
    VECTOR_PICK(vector_of_halves, v, v, VECTOR_EACH_HALF(VECTOR_FLIPPED, 1, 0))
#else
#define VECTOR_ROTATE_16(v) VECTOR_ROTATE_BITS(v, 16)
#endif
#if defined(VECTOR_MOVES_BITS) && VECTOR_MOVES_BITS == 8
#define VECTOR_ROTATE_8(v) VECTOR_PICK(vector_of_bytes, v, v, VECTOR_EACH_BYTE(VECTOR_TURNED, 3, 0))
#else
#define VECTOR_ROTATE_8(v) VECTOR_ROTATE_BITS(v, 8)
#endif

#endif
