/* A masked look-up, on words of one width. Define SCAN(name) as a name of this instance, SCAN_BYTES
 * as the size of a vector or as 0 for plain words, and SCAN_TARGET as its attributes.
 */
#if SCAN_BYTES
typedef uint32_t SCAN(word) __attribute__((vector_size(SCAN_BYTES)));
#else
typedef size_t SCAN(word);
#endif

/* Fills a strip of up to four words, which stay in registers. The last starts at byte `last`. */
SCAN_TARGET ALWAYS_INLINE static inline void SCAN(strip)(uint8_t *out, const uint8_t *table,
                                                         size_t bytes, uint32_t count,
                                                         uint32_t index, size_t words, size_t last)
{
    const size_t size = sizeof(SCAN(word));
    const SCAN(word) zero = {0};
    SCAN(word) sums[] = {zero, zero, zero, zero};
#if SCAN_BYTES
    /* The compiler must not know that the lanes are alike, or it might branch on one. */
    SCAN(word) hidden = zero + index;
    __asm__("" : "+m"(hidden));
    SCAN(word) left = hidden;
#endif
    UNROLLED
    for (uint32_t i = 0; i < count; i++, table += bytes) {
#if SCAN_BYTES
        const SCAN(word) mask = (SCAN(word))(left == zero);
        left -= 1;
#else
        const size_t mask =
            (size_t)(int32_t)limbsmith_barrier(0 - ((((i ^ index) - 1) & ~(i ^ index)) >> 31));
#endif
        UNROLLED
        for (size_t j = 0; j < words; j++) {
            SCAN(word) word;
            memcpy(&word, table + (j + 1 < words ? j * size : last), size);
            sums[j] |= word & mask;
        }
    }
    UNROLLED
    for (size_t j = 0; j < words; j++) {
        const SCAN(word) sum = sums[j];
        memcpy(out + (j + 1 < words ? j * size : last), &sum, size);
    }
}

/* An entry has at least one word. Its last word may overlap the one before. */
SCAN_TARGET static void SCAN(look_up)(uint8_t *out, const uint8_t *table, size_t bytes,
                                      uint32_t count, uint32_t index)
{
    const size_t size = sizeof(SCAN(word));
    size_t at = 0;
    for (; bytes - at >= 4 * size; at += 4 * size) {
        SCAN(strip)(out + at, table + at, bytes, count, index, 4, 3 * size);
    }
    const size_t rest = bytes - at;
    if (rest > 3 * size) {
        SCAN(strip)(out + at, table + at, bytes, count, index, 4, rest - size);
    } else if (rest > 2 * size) {
        SCAN(strip)(out + at, table + at, bytes, count, index, 3, rest - size);
    } else if (rest > size) {
        SCAN(strip)(out + at, table + at, bytes, count, index, 2, rest - size);
    } else if (rest > 0) {
        SCAN(strip)(out + bytes - size, table + bytes - size, bytes, count, index, 1, 0);
    }
}

#undef SCAN
#undef SCAN_BYTES
#undef SCAN_TARGET
