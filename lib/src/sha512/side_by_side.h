/* SHA-512's compression of two messages at once, in 256-bit vectors. Define SIDE(name) as a name of
 * this instance, SIDE_TARGET as its attributes, and SIDE_HAS_AVX512 as 0 or 1.
 *
 * Each message has half of a vector, and in that a lane for e and a lane for a. Round t is
 *
 *     e[t+1] = Sigma1(e[t]) + Ch(e[t], e[t-1], e[t-2])  + a[t-3] + e[t-3] + K[t] + W[t]
 *     a[t+1] = Sigma0(a[t]) + Maj(a[t], a[t-1], a[t-2]) + e[t+1] - a[t-3]
 *
 * With a two rounds behind, x[t] = (e[t], a[t-2]), both lanes take the other's word from x[t-1]
 * and their own from x[t-3]. Maj(a, b, c) is Ch(a, b | c, b & c), so the lanes share that too.
 * A step is then 13 operations with AVX-512, of which only three wait for one another, or 23 with
 * AVX2. A block is 82 steps.
 */
#include <immintrin.h>

#if defined(__OPTIMIZE__)
#define SIDE_INLINE SIDE_TARGET __attribute__((always_inline)) static inline
#else
#define SIDE_INLINE SIDE_TARGET static inline
#endif

#define BOTH_HALVES(low, high) _mm256_set_epi64x(high, low, high, low)
#define E_AND_A(e, a) _mm256_blend_epi32(e, a, 0xcc)
#define A_LANES BOTH_HALVES(0, -1)

#if SIDE_HAS_AVX512

/* Truth tables: a ^ b ^ c; a ? b : c; a | (b & c); and a & (b | ~c). */
enum { XOR_OF_THREE = 0x96, CHOICE = 0xca, OR_IF = 0xf8, AND_IF = 0xd0 };

#define XOR3(a, b, c) _mm256_ternarylogic_epi64(a, b, c, XOR_OF_THREE)
#define TURNED(x, by) _mm256_ror_epi64(x, by)
#define EACH_TURNED(x, e_by, a_by) _mm256_rorv_epi64(x, BOTH_HALVES(e_by, a_by))

SIDE_INLINE __m256i SIDE(choice_and_majority)(__m256i x, __m256i y, __m256i z)
{
    return _mm256_ternarylogic_epi64(x, _mm256_ternarylogic_epi64(y, z, A_LANES, OR_IF),
                                     _mm256_ternarylogic_epi64(z, y, A_LANES, AND_IF), CHOICE);
}

SIDE_INLINE __m256i SIDE(sum_and_negation)(__m256i x, __m256i addend)
{
    /* Where it knows a mask, clang blends after the operation. */
    __mmask8 is_e = 0x5;
    __asm__("" : "+Yk"(is_e));
    return _mm256_mask_add_epi64(_mm256_sub_epi64(_mm256_setzero_si256(), x), is_e, x, addend);
}

#else

#define XOR3(a, b, c) ((a) ^ (b) ^ (c))
#define TURNED(x, by)                                                                              \
    ((by) == 8 ? _mm256_shuffle_epi8(x, BOTH_HALVES(0x0007060504030201, 0x080f0e0d0c0b0a09))       \
               : _mm256_or_si256(_mm256_srli_epi64(x, by), _mm256_slli_epi64(x, 64 - (by))))
#define EACH_TURNED(x, e_by, a_by)                                                                 \
    (_mm256_srlv_epi64(x, BOTH_HALVES(e_by, a_by)) |                                               \
     _mm256_sllv_epi64(x, BOTH_HALVES(64 - (e_by), 64 - (a_by))))

SIDE_INLINE __m256i SIDE(choice_and_majority)(__m256i x, __m256i y, __m256i z)
{
    return (x & (y ^ z)) ^ (z & (y | ~A_LANES));
}

SIDE_INLINE __m256i SIDE(sum_and_negation)(__m256i x, __m256i addend)
{
    return E_AND_A(_mm256_add_epi64(x, addend), _mm256_sub_epi64(_mm256_setzero_si256(), x));
}

#endif

#define SMALL_SIGMA(x, i, j, k) XOR3(TURNED(x, i), TURNED(x, j), _mm256_srli_epi64(x, k))

/* x[t+1], from x[t] down to x[t-3], and K[t] + W[t] in the first lane of each half. */
SIDE_INLINE __m256i SIDE(step)(__m256i x0, __m256i x1, __m256i x2, __m256i x3,
                               const uint64_t *addend)
{
    const __m256i sigma =
        XOR3(EACH_TURNED(x0, 14, 28), EACH_TURNED(x0, 18, 34), EACH_TURNED(x0, 41, 39));
    const __m256i logic = SIDE(choice_and_majority)(x0, x1, x2);
    __m256i sum = SIDE(sum_and_negation)(x3, _mm256_loadu_si256((const void *)addend));
    sum = _mm256_add_epi64(sum, _mm256_shuffle_epi32(x1, 0x4e));
    /* What comes last must be added last. */
    __asm__("" : "+v"(sum));
    sum = _mm256_add_epi64(sum, logic);
    __asm__("" : "+v"(sum));
    return _mm256_add_epi64(sum, sigma);
}

/* Two words of each message join their constants. They wait in memory, where a load at an offset
 * moves the odd one into place for nothing. */
SIDE_INLINE void SIDE(set_aside)(uint64_t *addends, __m256i words, size_t round)
{
    const __m128i constants = _mm_loadu_si128((const void *)&CUBE_ROOTS[round]);
    words = _mm256_add_epi64(words, _mm256_broadcastsi128_si256(constants));
    _mm256_storeu_si256((void *)&addends[2 * round], words);
}

/* Replaces pair i of the schedule's ring by the one that is needed 16 rounds on. */
SIDE_INLINE void SIDE(extend)(__m256i ring[8], size_t i)
{
    const __m256i x = _mm256_alignr_epi8(ring[(i + 1) & 7], ring[i], 8);
    const __m256i middle = _mm256_alignr_epi8(ring[(i + 5) & 7], ring[(i + 4) & 7], 8);
    const __m256i y = ring[(i + 7) & 7];
    ring[i] = _mm256_add_epi64(_mm256_add_epi64(ring[i], middle), SMALL_SIGMA(x, 1, 8, 7));
    ring[i] = _mm256_add_epi64(ring[i], SMALL_SIGMA(y, 19, 61, 6));
}

/* Rounds t and t + 1, for an even t. x[0] is the latest. */
SIDE_INLINE void SIDE(two_steps)(__m256i x[4], const uint64_t *addends, size_t t)
{
    const __m256i first = SIDE(step)(x[0], x[1], x[2], x[3], &addends[2 * t]);
    const __m256i second = SIDE(step)(first, x[0], x[1], x[2], &addends[(2 * t) + 1]);
    x[3] = x[1];
    x[2] = x[0];
    x[1] = first;
    x[0] = second;
}

/* state[k] is (e[-k], a[-k]). */
SIDE_INLINE void SIDE(compress_both)(__m256i state[4], const uint8_t *one, const uint8_t *other,
                                     uint64_t *addends)
{
    const __m256i big_endian = BOTH_HALVES(0x0001020304050607, 0x08090a0b0c0d0e0f);
    __m256i ring[8];
    __m256i x[4];

#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) {
        const __m256i low = _mm256_castsi128_si256(_mm_loadu_si128((const void *)(one + (16 * i))));
        const __m128i high = _mm_loadu_si128((const void *)(other + (16 * i)));
        ring[i] = _mm256_shuffle_epi8(_mm256_inserti128_si256(low, high, 1), big_endian);
        SIDE(set_aside)(addends, ring[i], 2 * i);
    }
    /* In the first two steps a is only catching up with its starting values. */
    x[3] = E_AND_A(state[1], state[3]);
    x[2] = E_AND_A(state[0], state[2]);
    x[1] = E_AND_A(SIDE(step)(x[2], x[3], state[2], state[3], &addends[0]), state[1]);
    x[0] = E_AND_A(SIDE(step)(x[1], x[2], x[3], state[2], &addends[1]), state[0]);
#pragma GCC unroll 1
    for (size_t t = 0; t + 16 < ROUNDS; t += 16) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            SIDE(extend)(ring, i);
            SIDE(set_aside)(addends, ring[i], t + 16 + (2 * i));
            SIDE(two_steps)(x, addends, t + 2 + (2 * i));
        }
    }
#pragma GCC unroll 8
    for (size_t t = ROUNDS - 14; t < ROUNDS; t += 2) {
        SIDE(two_steps)(x, addends, t);
    }
    state[2] = _mm256_add_epi64(state[2], E_AND_A(x[2], x[0]));
    state[3] = _mm256_add_epi64(state[3], E_AND_A(x[3], x[1]));
    /* In the last two, e is done and any addend will do. */
    SIDE(two_steps)(x, addends, 0);
    state[0] = _mm256_add_epi64(state[0], E_AND_A(x[2], x[0]));
    state[1] = _mm256_add_epi64(state[1], E_AND_A(x[3], x[1]));
}

/* The two may be the same, with the same blocks. */
SIDE_TARGET static void SIDE(compress_side_by_side)(uint64_t one[8], const uint8_t *first,
                                                    uint64_t other[8], const uint8_t *second,
                                                    size_t bytes)
{
    /* The last load runs one word past the addends. */
    _Alignas(32) uint64_t addends[(2 * ROUNDS) + 1];
    __m256i state[4];

    addends[(size_t)2 * ROUNDS] = 0;
    for (size_t k = 0; k < 4; k++) {
        state[k] = _mm256_set_epi64x((long long)other[k], (long long)other[4 + k],
                                     (long long)one[k], (long long)one[4 + k]);
    }
    for (size_t at = 0; at < bytes; at += BLOCK) {
        SIDE(compress_both)(state, first + at, second + at, addends);
    }
    for (size_t k = 0; k < 4; k++) {
        uint64_t lanes[4];
        _mm256_storeu_si256((void *)lanes, state[k]);
        one[4 + k] = lanes[0];
        one[k] = lanes[1];
        other[4 + k] = lanes[2];
        other[k] = lanes[3];
    }
}

#undef SIDE
#undef SIDE_TARGET
#undef SIDE_HAS_AVX512
#undef XOR3
#undef TURNED
#undef EACH_TURNED
