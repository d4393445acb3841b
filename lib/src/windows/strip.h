/* One instance for widths.h. SCAN_BYTES is the size of a vector, or 0 for plain words. */
#if SCAN_BYTES
typedef uint32_t SCAN(word) __attribute__((vector_size(SCAN_BYTES)));
#else
typedef size_t SCAN(word);
#endif

/* x in every lane. The compiler must not know that they are alike, or it might branch on one. */
SCAN_TARGET static SCAN_INLINE SCAN(word) SCAN(spread)(uint32_t x)
{
#if SCAN_BYTES
    SCAN(word) word = (SCAN(word)){0} + x;
#if defined(__x86_64__)
    __asm__("" : "+x"(word));
#else
    __asm__("" : "+m"(word));
#endif
    return word;
#else
    return limbsmith_barrier(x);
#endif
}

/* All ones where a lane is 0, and else zeros. */
SCAN_TARGET static SCAN_INLINE SCAN(word) SCAN(where_zero)(SCAN(word) x)
{
#if SCAN_BYTES && defined(__ALTIVEC__)
    /* Compilers disagree on what == means for these vectors. */
    return 0 - ((~x & (x - 1)) >> 31);
#elif SCAN_BYTES
    return (SCAN(word))(x == (SCAN(word)){0});
#else
    return (size_t)(int32_t)limbsmith_barrier(0 - ((uint32_t)(~x & (x - 1)) >> 31));
#endif
}

SCAN_TARGET static SCAN_INLINE SCAN(word) SCAN(read)(const uint8_t *bytes)
{
    SCAN(word) word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

SCAN_TARGET static SCAN_INLINE void SCAN(write)(uint8_t *bytes, SCAN(word) word)
{
    memcpy(bytes, &word, sizeof word);
}

/* Gives up to four words of entry `index`, from these offsets in it; or zeros, if there is no such
 * entry. They stay in registers while every entry passes. */
SCAN_TARGET static SCAN_INLINE void SCAN(strip)(SCAN(word) * found, const size_t *offsets,
                                                size_t words, const uint8_t *table, size_t bytes,
                                                uint32_t count, uint32_t index)
{
    SCAN(word) left = SCAN(spread)(index);
    SCAN_UNROLLED
    for (size_t j = 0; j < words; j++) {
        found[j] = (SCAN(word)){0};
    }
    SCAN_UNROLLED
    for (uint32_t i = 0; i < count; i++, table += bytes) {
        const SCAN(word) mask = SCAN(where_zero)(left);
#if SCAN_BYTES
        left -= 1;
#else
        /* Hidden, or the compiler might count the loop with it. */
        left = SCAN(spread)((uint32_t)left - 1);
#endif
        SCAN_UNROLLED
        for (size_t j = 0; j < words; j++) {
            found[j] |= SCAN(read)(table + offsets[j]) & mask;
        }
    }
}

#include LIMBSMITH_SCAN

#undef SCAN
#undef SCAN_BYTES
#undef SCAN_TARGET
