/* The look-ups of comb.c, on words of one width. */

/* Each scalar has 2^split of the `busy` lanes, which take that many rows from `first` on. A lane
 * gets the entry of its window, with plus and minus swapped where that is negative; the result has
 * a bit for those lanes. A row beyond the last gives the neutral point, as a window of 0 does. */
SCAN_TARGET static unsigned SCAN(fetch)(struct entries *entries, const uint8_t *scalars,
                                        size_t busy, unsigned split, size_t first)
{
    static const size_t members[] = {0, BYTES, 2 * BYTES};
    unsigned negative = 0;
    for (size_t lane = 0; lane < busy; lane++) {
        const size_t row = first + (lane & ((1U << split) - 1));
        const limbsmith_digit digit =
            limbsmith_window(scalars + ((lane >> split) * BYTES), BYTES, WIDTH, row);
        const SCAN(word) is_zero = SCAN(where_zero)(SCAN(spread)(digit.magnitude));
        const SCAN(word) is_positive = SCAN(where_zero)(SCAN(spread)(digit.negative));

        negative |= digit.negative << lane;
        for (size_t at = 0; at < BYTES; at += sizeof(SCAN(word))) {
            SCAN(word) found[3] = {0};
            if (row < ROWS) {
                const uint8_t *table = limbsmith_edwards25519_comb + (row * COLUMNS * ENTRY_BYTES);
                SCAN(strip)(found, members, 3, table + at, ENTRY_BYTES, COLUMNS,
                            digit.magnitude - 1);
            }
            const SCAN(word) change = ((found[0] ^ found[1]) & ~is_positive) |
                                      (SCAN(read)(limbsmith_edwards25519_half + at) & is_zero);
            SCAN(write)(entries->plus + (lane * BYTES) + at, found[0] ^ change);
            SCAN(write)(entries->minus + (lane * BYTES) + at, found[1] ^ change);
            SCAN(write)(entries->cross + (lane * BYTES) + at, found[2]);
        }
    }
    return negative;
}
