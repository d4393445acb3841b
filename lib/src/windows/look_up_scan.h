/* The instance of look_up.c for one width. */

/* Copies some words from byte `at` on. The last word of an entry may overlap the one before it. */
SCAN_TARGET static SCAN_INLINE void SCAN(copy)(uint8_t *out, size_t at, size_t words,
                                               const uint8_t *table, size_t bytes, uint32_t count,
                                               uint32_t index)
{
    const size_t size = sizeof(SCAN(word));
    size_t offsets[] = {at, at + size, at + (2 * size), at + (3 * size)};
    SCAN(word) found[4];
    if (offsets[words - 1] > bytes - size) {
        offsets[words - 1] = bytes - size;
    }
    SCAN(strip)(found, offsets, words, table, bytes, count, index);
    SCAN_UNROLLED
    for (size_t j = 0; j < words; j++) {
        SCAN(write)(out + offsets[j], found[j]);
    }
}

SCAN_TARGET static void SCAN(look_up)(uint8_t *out, const uint8_t *table, size_t bytes,
                                      uint32_t count, uint32_t index)
{
    const size_t size = sizeof(SCAN(word));
    size_t at = 0;
    for (; at + (3 * size) < bytes; at += 4 * size) {
        SCAN(copy)(out, at, 4, table, bytes, count, index);
    }
    if (at + (2 * size) < bytes) {
        SCAN(copy)(out, at, 3, table, bytes, count, index);
    } else if (at + size < bytes) {
        SCAN(copy)(out, at, 2, table, bytes, count, index);
    } else if (at < bytes) {
        SCAN(copy)(out, at, 1, table, bytes, count, index);
    }
}
