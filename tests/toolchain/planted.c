/* Faults that the constant-time checkers must catch, beside harmless code that they must not. */
#include <immintrin.h>
#include <string.h>

#include "cases.h"

#define AVX2 __attribute__((target("avx2"), noinline))
#define AVX512 __attribute__((target("avx512f,avx512dq"), noinline))

static volatile uint64_t sink = 1000;
static volatile uint8_t table[256];
long long wide_table[256]; /* External, so that loads from it are not folded away. */

AVX2 static void avx2_gather(const uint8_t *from)
{
    const __m256i indices = _mm256_setr_epi64x(0, 1, 2, from[0]);
    sink = (uint64_t)_mm256_extract_epi64(_mm256_i64gather_epi64(wide_table, indices, 8), 3);
}

AVX2 static void avx2_masked_load(const uint8_t *from)
{
    const __m256i mask = _mm256_loadu_si256((const __m256i *)from);
    sink = (uint64_t)_mm256_extract_epi64(_mm256_maskload_epi64(wide_table, mask), 3);
}

/* Joins two secret words, after `setting` may have put something public in their low bytes. The
 * branch, on one byte of that, goes the same way whatever they are. */
#define JOINED(setting, byte)                                                                      \
    __asm__ volatile("mov (%0), %%eax; mov 4(%0), %%edx; " setting                                 \
                     "; or %%edx, %%eax; mov %%eax, %%ecx; or $0x101, %%ecx; test " byte ", " byte \
                     "; jz 1f; nop; 1:"                                                            \
                     :                                                                             \
                     : "r"(secret)                                                                 \
                     : "eax", "ecx", "edx", "cc", "memory")
CASE(harmless_low_byte, JOINED("mov $1, %%al; mov $0, %%dl", "%%cl"))
CASE(rare_low_byte, JOINED("mov $1, %%al", "%%cl"))
CASE(rare_second_byte, JOINED("mov $1, %%al; mov $0, %%dl", "%%ch"))

#ifdef WITH_AVX512
static uint64_t stored[8];

AVX512 static void avx512_gather(const uint8_t *from)
{
    const __m512i indices = _mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)from));
    _mm512_storeu_si512(stored, _mm512_i64gather_epi64(indices, wide_table, 8));
    sink = stored[0];
}

AVX512 static void avx512_masked_load(const uint8_t *from)
{
    _mm512_storeu_si512(stored, _mm512_maskz_loadu_epi64(from[0], wide_table));
    sink = stored[0];
}

AVX512 static void avx512_masked_store(const uint8_t *from)
{
    _mm512_mask_storeu_epi64(wide_table, from[0], _mm512_loadu_si512(from));
}

AVX512 static void avx512_branch(const uint8_t *from)
{
    const __m512i x = _mm512_loadu_si512(from);
    if (_mm512_test_epi64_mask(x, x)) {
        sink = 1;
    }
}

AVX512 static void avx512_rare_branch(const uint8_t *from)
{
    const __m512i x = _mm512_loadu_si512(from);
    _mm512_storeu_si512(stored, _mm512_mullo_epi64(x, x));
    if (((volatile uint64_t *)stored)[7] == 12345) {
        sink = 1;
    }
}

/* Stores the secret in elements 0 and 2, and branches on one element. */
AVX512 static void avx512_branch_beside(const uint8_t *mask, size_t element)
{
    _mm512_mask_storeu_epi64(stored, mask[0], _mm512_loadu_si512(secret));
    if (((volatile uint64_t *)stored)[element] == 12345) {
        sink = 1;
    }
}

/* A mask whose low byte is public, and whose next byte is secret. */
#define UNDER_MIXED_MASK(name, load)                                                               \
    AVX512 static void name(void)                                                                  \
    {                                                                                              \
        unsigned bits = (unsigned)secret[0] << 8;                                                  \
        __asm__ volatile("movb $4, %b0; kmovw %0, %%k1; " load " %1, %%zmm0%{%%k1%}"               \
                         : "+q"(bits)                                                              \
                         : "m"(stored)                                                             \
                         : "k1", "xmm0");                                                          \
    }
UNDER_MIXED_MASK(eight_lanes, "vmovdqu64")
UNDER_MIXED_MASK(sixteen_lanes, "vmovdqu32")

static const uint8_t PUBLIC[64] = {5, 1, 7};
static const uint8_t *volatile public_bytes = PUBLIC;

CASE(avx512_gather, avx512_gather(secret))
CASE(avx512_masked_load, avx512_masked_load(secret))
CASE(avx512_masked_store, avx512_masked_store(secret))
CASE(avx512_branch, avx512_branch(secret))
CASE(avx512_rare_branch, avx512_rare_branch(secret))
CASE(avx512_rare_element, avx512_branch_beside(public_bytes, 2))
CASE(avx512_high_mask_bits, sixteen_lanes())
CASE(harmless_high_mask_bits, eight_lanes())
CASE(harmless_element, avx512_branch_beside(public_bytes, 1))
CASE(harmless_avx512, avx512_gather(public_bytes), avx512_masked_load(public_bytes))
#endif

__attribute__((noinline)) static void copy_to_the_stack(void)
{
    volatile uint8_t local[32];
    for (size_t i = 0; i < sizeof local; i++) {
        local[i] = secret[i];
    }
}

/* Through the C library, with a length that the compiler cannot know. */
__attribute__((noinline)) static void copy(int then_overwrite)
{
    static volatile size_t length = sizeof wide_table;
    memcpy(wide_table, secret, length);
    if (then_overwrite) {
        memset(wide_table, 0, length);
    }
}

CASE(branch, if (secret[0] & 8) { sink = 1; })
CASE(rare_branch, if (secret[9] * secret[10] == 12345) { sink = 1; })
CASE(rare_after_copies, copy(0); if (wide_table[200] == 12345) { sink = 1; })
CASE(harmless_overwritten, copy(1); if (wide_table[200] == 12345) { sink = 1; })
CASE(table_index, sink = table[secret[31]])
CASE(division, sink = sink / (secret[0] | 1U))
CASE(copy_length, memcpy(wide_table, secret, secret[0]))
CASE(avx2_gather, avx2_gather(secret))
CASE(avx2_masked_load, avx2_masked_load(secret))
CASE(harmless_product, sink = (uint64_t)secret[0] * secret[1])
CASE(harmless_residue, copy_to_the_stack())
