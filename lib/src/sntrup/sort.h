/* A sorting network for 768 unsigned words, over vector.h: Batcher's bitonic sort.
 *
 * The words stand in rows of one vector, and are sorted down the columns: the word of rank
 * lane * ROWS + row ends in that lane of that row. Most comparisons are then between whole rows.
 * Two sorted runs are merged by comparing each word with its mirror image, which leaves two bitonic
 * halves; a bitonic run is sorted by comparing its halves, and so on down to runs of three.
 */
#include "secret.h"
#include "vector.h"

#define ROWS ((size_t)768 / VECTOR_LANES)
/* So many rows stay in registers. */
#define TILE ((size_t)12)

#if VECTOR_LANES == 1
typedef uint32_t __attribute__((may_alias)) row;
#else
typedef vector __attribute__((may_alias)) row;
#endif

/* Leaves the smaller of each lane in a, and the larger in b. */
VECTOR_INLINE void order_lanes(vector *a, vector *b)
{
#if VECTOR_LANES == 1
    const uint32_t swap = (*a ^ *b) & limbsmith_barrier((uint32_t)(((uint64_t)*b - *a) >> 32));
    *a ^= swap;
    *b ^= swap;
#else
    const vector min = (vector)VECTOR_MIN(*a, *b);
    *b = (vector)VECTOR_MAX(*a, *b, min);
    *a = min;
#endif
}

/* In each run of a tile, compares the first half with the second, or with its mirror image. */
VECTOR_INLINE void compare_halves(vector x[TILE], size_t run, int mirrored)
{
    VECTOR_UNROLL
    for (size_t start = 0; start < TILE; start += run) {
        VECTOR_UNROLL
        for (size_t i = 0; i < run >> 1; i++) {
            order_lanes(&x[start + i], &x[start + (mirrored ? run - 1 - i : (run >> 1) + i)]);
        }
    }
}

VECTOR_INLINE void sort_threes(vector x[TILE])
{
    VECTOR_UNROLL
    for (size_t i = 0; i < TILE; i += 3) {
        order_lanes(&x[i], &x[i + 2]);
        order_lanes(&x[i], &x[i + 1]);
        order_lanes(&x[i + 1], &x[i + 2]);
    }
}

/* Sorts the columns of every tile. They may be known to be bitonic. */
VECTOR_INLINE void sort_tiles(row *rows, int are_bitonic)
{
    VECTOR_KEEP_LOOP
    for (row *tile = rows; tile < rows + ROWS; tile += TILE) {
        vector x[TILE];
        VECTOR_UNROLL
        for (size_t i = 0; i < TILE; i++) {
            x[i] = tile[i];
        }
        if (!are_bitonic) {
            sort_threes(x);
            compare_halves(x, 6, 1);
            sort_threes(x);
        }
        compare_halves(x, 12, !are_bitonic);
        compare_halves(x, 6, 0);
        sort_threes(x);
        VECTOR_UNROLL
        for (size_t i = 0; i < TILE; i++) {
            tile[i] = x[i];
        }
    }
}

/* In each run, compares the first half with the second, or with its mirror image. */
VECTOR_INLINE void halve(row *rows, size_t run, int mirrored)
{
    for (row *start = rows; start < rows + ROWS; start += run) {
        for (size_t i = 0; i < run >> 1; i++) {
            row *const partner = start + (mirrored ? run - 1 - i : (run >> 1) + i);
            vector a = start[i];
            vector b = *partner;
            order_lanes(&a, &b);
            start[i] = a;
            *partner = b;
        }
    }
}

/* Halves each run twice, with one load and one store for each row. */
VECTOR_INLINE void quarter(row *rows, size_t run)
{
    const size_t step = run >> 2;
    for (row *start = rows; start < rows + ROWS; start += run) {
        for (row *at = start; at < start + step; at++) {
            vector x[4] = {at[0], at[step], at[2 * step], at[3 * step]};
            order_lanes(&x[0], &x[2]);
            order_lanes(&x[1], &x[3]);
            order_lanes(&x[0], &x[1]);
            order_lanes(&x[2], &x[3]);
            VECTOR_UNROLL
            for (size_t i = 0; i < 4; i++) {
                at[i * step] = x[i];
            }
        }
    }
}

VECTOR_FUNCTION static void sort_bitonic_runs(row *rows, size_t run)
{
    for (; run >= 4 * TILE; run >>= 2) {
        quarter(rows, run);
    }
    if (run > TILE) {
        halve(rows, 2 * TILE, 0);
    }
    sort_tiles(rows, 1);
}

#if VECTOR_LANES > 1

/* Shuffles of two rows; `width` and `bit` are powers of two.
 * MIRRORED     reverses each group of lanes.
 * LOWER_ROW    from the minima and maxima of a row and a mirrored row, the first row;
 * UPPER_ROW    and the second, the right way round again.
 * BIT_CLEAR    the lanes of both rows that have a bit clear, and BIT_SET their partners. In the
 *              result, that bit of a lane's number tells which row it came from.
 * FIRST_ZIPPED and SECOND_ZIPPED undo those two for all the bits of a group, from the top down.
 */
#define OF_SECOND(condition) (((condition) != 0) * VECTOR_LANES)
#define MIRRORED(i, width) ((i) ^ ((width) - 1))
#define LOWER_ROW(i, width) ((i) + OF_SECOND((i) & ((width) / 2)))
#define UPPER_ROW(i, width) (MIRRORED(i, width) + OF_SECOND((i) & ((width) / 2)))
#define BIT_CLEAR(i, bit) (((i) & ~(bit)) + OF_SECOND((i) & (bit)))
#define BIT_SET(i, bit) (((i) | (bit)) + OF_SECOND((i) & (bit)))
#define FIRST_ZIPPED(i, width)                                                                     \
    (((i) & -(width)) + (((i) & ((width) - 1)) >> 1) + OF_SECOND((i) & 1))
#define SECOND_ZIPPED(i, width) (FIRST_ZIPPED(i, width) + ((width) / 2))

#define SHUFFLE_BOTH(first, second, x)                                                             \
    {                                                                                              \
        const vector shuffled = VECTOR_SHUFFLE(a, b, first, x);                                    \
        b = VECTOR_SHUFFLE(a, b, second, x);                                                       \
        a = shuffled;                                                                              \
    }
#define COMPARE_ACROSS(bit, width)                                                                 \
    if (2 * (bit) < (width)) {                                                                     \
        SHUFFLE_BOTH(BIT_CLEAR, BIT_SET, (bit) & (VECTOR_LANES - 1))                               \
        order_lanes(&a, &b);                                                                       \
    }

/* Defines a function that merges sorted runs of columns into runs of `width` columns. The
 * comparisons across lanes leave each column bitonic. Shuffles need constants, hence the macro. */
#define MERGER(width)                                                                              \
    VECTOR_INLINE void merge_##width##_columns(row *rows)                                          \
    {                                                                                              \
        for (size_t i = 0; i < ROWS / 2; i++) {                                                    \
            vector a = rows[i];                                                                    \
            vector b = rows[ROWS - 1 - i];                                                         \
            b = VECTOR_SHUFFLE(b, b, MIRRORED, width);                                             \
            order_lanes(&a, &b);                                                                   \
            SHUFFLE_BOTH(LOWER_ROW, UPPER_ROW, width)                                              \
            COMPARE_ACROSS(4, width)                                                               \
            COMPARE_ACROSS(2, width)                                                               \
            COMPARE_ACROSS(1, width)                                                               \
            if ((width) > 2) {                                                                     \
                SHUFFLE_BOTH(FIRST_ZIPPED, SECOND_ZIPPED, (width) / 2)                             \
            }                                                                                      \
            rows[i] = a;                                                                           \
            rows[ROWS - 1 - i] = b;                                                                \
        }                                                                                          \
        sort_bitonic_runs(rows, ROWS);                                                             \
    }

MERGER(2)
MERGER(4)
#if VECTOR_LANES >= 8
MERGER(8)
#endif
#if VECTOR_LANES >= 16
MERGER(16)
#endif

#endif

VECTOR_FUNCTION static void sort(row rows[ROWS])
{
    sort_tiles(rows, 0);
    for (size_t run = 2 * TILE; run <= ROWS; run *= 2) {
        halve(rows, run, 1);
        sort_bitonic_runs(rows, run >> 1);
    }
#if VECTOR_LANES > 1
    merge_2_columns(rows);
    merge_4_columns(rows);
#endif
#if VECTOR_LANES >= 8
    merge_8_columns(rows);
#endif
#if VECTOR_LANES >= 16
    merge_16_columns(rows);
#endif
}
