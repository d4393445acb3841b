/* Bernstein's ChaCha20 over vector.h. The file that includes this defines KERNEL as its name.
 *
 * Long inputs go by lanes: sixteen vectors hold one block in each lane. A few blocks go by rows:
 * four vectors hold one block in each quad, which takes more shuffles and leaves fewer lanes idle.
 */
#include "stack_marks.h"
#include "vector.h"

#define BLOCK LIMBSMITH_CHACHA20_BLOCK_BYTES
#define SET_BYTES (VECTOR_LANES * BLOCK)
#define GROUP (VECTOR_SETS * SET_BYTES)
#define QUADS ((VECTOR_LANES + 3) / 4)
#define DOUBLE_ROUNDS 10
#define COUNTER 12

/* One of the four steps of a quarter round. */
VECTOR_INLINE void take_step(int step, vector *a, vector *b, vector *c, vector *d)
{
    if (step & 1) {
        *c += *d;
        *b ^= *c;
        *b = step == 1 ? VECTOR_ROTATE_BITS(*b, 12) : VECTOR_ROTATE_BITS(*b, 7);
        VECTOR_PIN(*b);
    } else {
        *a += *b;
        *d ^= *a;
        *d = step == 0 ? VECTOR_ROTATE_16(*d) : VECTOR_ROTATE_8(*d);
        VECTOR_PIN(*d);
    }
}

/* Quarter rounds `from` to `to` of a round: on columns if `slope` is 0, on diagonals if it is 1.
 * They advance in step, so that the CPU need not look far ahead for independent work. */
VECTOR_INLINE void quarter_rounds(vector x[16], size_t from, size_t to, size_t slope)
{
    VECTOR_UNROLL
    for (int step = 0; step < 4; step++) {
        VECTOR_UNROLL
        for (size_t i = from; i < to; i++) {
            take_step(step, &x[i], &x[4 + ((i + slope) & 3)], &x[8 + ((i + (2 * slope)) & 3)],
                      &x[12 + ((i + (3 * slope)) & 3)]);
        }
    }
}

#if VECTOR_LANES > 1

/* From four rows with a block in each quad, to those blocks one after another. */
VECTOR_INLINE void join_rows(vector rows[4])
{
    VECTOR_UNROLL
    for (size_t joined = 1; joined < QUADS; joined *= 2) {
        const vector a = rows[0];
        const vector b = rows[1];
        const vector c = rows[2];
        const vector d = rows[3];
        rows[0] = VECTOR_UNZIP_QUADS(a, b, 0);
        rows[1] = VECTOR_UNZIP_QUADS(c, d, 0);
        rows[2] = VECTOR_UNZIP_QUADS(a, b, 1);
        rows[3] = VECTOR_UNZIP_QUADS(c, d, 1);
    }
}

/* Which block of its group a lane must hold, for `in_order` to be right. */
#define BLOCK_OF_LANE(i) ((((i) & 3) * QUADS) + ((i) >> 2))

/* From a block in each lane, to the blocks one after another. */
VECTOR_INLINE void in_order(vector out[16], const vector x[16])
{
    VECTOR_UNROLL
    for (size_t row = 0; row < 4; row++) {
        const vector *words = x + (4 * row);
        const vector low[2] = {VECTOR_ZIP_WORDS(words[0], words[1], 0),
                               VECTOR_ZIP_WORDS(words[2], words[3], 0)};
        const vector high[2] = {VECTOR_ZIP_WORDS(words[0], words[1], 1),
                                VECTOR_ZIP_WORDS(words[2], words[3], 1)};
        out[row] = VECTOR_ZIP_PAIRS(low[0], low[1], 0);
        out[4 + row] = VECTOR_ZIP_PAIRS(low[0], low[1], 1);
        out[8 + row] = VECTOR_ZIP_PAIRS(high[0], high[1], 0);
        out[12 + row] = VECTOR_ZIP_PAIRS(high[0], high[1], 1);
    }
    VECTOR_UNROLL
    for (size_t i = 0; i < 4; i++) {
        join_rows(out + (4 * i));
    }
}

#else

#define BLOCK_OF_LANE(i) 0

VECTOR_INLINE void in_order(vector out[16], const vector x[16])
{
    VECTOR_UNROLL
    for (size_t i = 0; i < 16; i++) {
        out[i] = x[i];
    }
}

#endif

/* The input of one set of lanes, from block `counter` on. */
VECTOR_INLINE vector input_word(size_t i, uint32_t counter, const uint32_t state[16])
{
    return i == COUNTER ? VECTOR_OF(BLOCK_OF_LANE) + counter : VECTOR_SPLAT(state[i]);
}

/* From the lanes after their rounds, to their blocks one after another. */
VECTOR_INLINE void finish_lanes(vector stream[16], vector x[16], uint32_t counter,
                                const uint32_t state[16])
{
    VECTOR_UNROLL
    for (size_t i = 0; i < 16; i++) {
        x[i] += input_word(i, counter, state);
    }
    in_order(stream, x);
}

/* A group, from block `counter` on. `started` is the state after the three quarter rounds of the
 * first round that the counter does not reach. */
VECTOR_INLINE void by_lanes(uint8_t *out, const uint8_t *in, uint32_t mask, uint32_t counter,
                            const uint32_t state[16], const vector started[16])
{
    vector x[VECTOR_SETS][16];
    VECTOR_UNROLL
    for (size_t set = 0; set < VECTOR_SETS; set++) {
        VECTOR_UNROLL
        for (size_t i = 0; i < 16; i++) {
            x[set][i] = i == COUNTER
                            ? input_word(i, counter + (uint32_t)(set * VECTOR_LANES), state)
                            : started[i];
        }
        quarter_rounds(x[set], 0, 1, 0);
        quarter_rounds(x[set], 0, 4, 1);
    }
    VECTOR_KEEP_LOOP
    for (int left = DOUBLE_ROUNDS - 1; left > 0; left--) {
        VECTOR_UNROLL
        for (size_t i = 0; i < (size_t)2 * VECTOR_SETS; i++) {
            quarter_rounds(x[i & (VECTOR_SETS - 1)], 0, 4, i >= VECTOR_SETS);
        }
    }
    VECTOR_UNROLL
    for (size_t set = 0; set < VECTOR_SETS; set++) {
        vector stream[16];
        finish_lanes(stream, x[set], counter + (uint32_t)(set * VECTOR_LANES), state);
        VECTOR_UNROLL
        for (size_t i = 0; i < 16; i++) {
            const size_t at = (set * SET_BYTES) + (i * VECTOR_BYTES);
            const vector mixed = (VECTOR_LOAD(in + at) ^ stream[i]) & mask;
            VECTOR_STORE(out + at, mixed);
        }
    }
}

VECTOR_FUNCTION static uintptr_t groups(uint8_t *out, const uint8_t *in, size_t len, uint32_t mask,
                                        const uint32_t state[16], uint32_t counter)
{
    vector started[16];
    VECTOR_UNROLL
    for (size_t i = 0; i < 16; i++) {
        started[i] = VECTOR_SPLAT(state[i]);
    }
    quarter_rounds(started, 1, 4, 0);
    for (size_t at = 0; at < len; at += GROUP) {
        by_lanes(out + at, in + at, mask, counter, state, started);
        counter += VECTOR_SETS * VECTOR_LANES;
    }
    return limbsmith_stack_mark();
}

#if VECTOR_LANES > 1

#define ROW_SETS 3
#define ROW_SET_BYTES (QUADS * BLOCK)
#define IS_COUNTER(i) (((i) & 3) == 0)
#define IS_WORD_1(i) (UINT32_MAX * (((i) & 3) == 1))
#define IS_WORD_2(i) (UINT32_MAX * (((i) & 3) == 2))
#define IS_WORD_3(i) (UINT32_MAX * (((i) & 3) == 3))
#define BLOCK_OF_QUAD(i) (IS_COUNTER(i) * ((i) >> 2))
#define ALL_BUT_LANE_0(i) (UINT32_MAX * ((i) != 0))

/* A round, after which the diagonals are columns (`turn` is 1) or the columns are again (3). Row 1
 * is the last to be ready, so the others are turned to meet it. */
VECTOR_INLINE void round_of_rows(vector x[][4], size_t sets, int turn)
{
    VECTOR_UNROLL
    for (int step = 0; step < 4; step++) {
        VECTOR_UNROLL
        for (size_t set = 0; set < sets; set++) {
            take_step(step, &x[set][0], &x[set][1], &x[set][2], &x[set][3]);
        }
    }
    VECTOR_UNROLL
    for (size_t set = 0; set < sets; set++) {
        vector *row = x[set];
        row[0] = turn == 1 ? VECTOR_TURN_QUADS(row[0], 3) : VECTOR_TURN_QUADS(row[0], 1);
        row[3] = VECTOR_TURN_QUADS(row[3], 2);
        row[2] = turn == 1 ? VECTOR_TURN_QUADS(row[2], 1) : VECTOR_TURN_QUADS(row[2], 3);
    }
}

/* `sets` times QUADS blocks from `counter` on; but with `starts`, block 0 in place of the first.
 * `with_lanes`, one set of those follows: it runs while the rows wait for their results. */
VECTOR_INLINE size_t by_rows(uint8_t *out, size_t sets, int with_lanes, uint32_t counter,
                             int starts, const uint32_t state[16])
{
    const uint32_t after_rows = counter + (uint32_t)(sets * QUADS);
    /* Word by word, as a wider load would wait long for the stores that put them there. */
    const vector nonce = (VECTOR_OF(IS_WORD_1) & state[13]) | (VECTOR_OF(IS_WORD_2) & state[14]) |
                         (VECTOR_OF(IS_WORD_3) & state[15]);
    vector lanes[16];
    vector input[ROW_SETS][4];
    vector x[ROW_SETS][4];
    VECTOR_UNROLL
    for (size_t set = 0; set < sets; set++) {
        const vector counters = VECTOR_SPLAT(counter + (set * QUADS)) & -VECTOR_OF(IS_COUNTER);
        VECTOR_UNROLL
        for (size_t row = 0; row < 3; row++) {
            input[set][row] = VECTOR_REPEAT_QUAD(state + (4 * row));
        }
        input[set][3] = nonce + counters + VECTOR_OF(BLOCK_OF_QUAD);
        if (set == 0 && starts) {
            input[set][3] &= VECTOR_OF(ALL_BUT_LANE_0);
        }
        VECTOR_UNROLL
        for (size_t row = 0; row < 4; row++) {
            x[set][row] = input[set][row];
        }
    }
    VECTOR_UNROLL
    for (size_t i = 0; i < 16; i++) {
        lanes[i] = input_word(i, after_rows, state);
    }
    VECTOR_KEEP_LOOP
    for (int left = DOUBLE_ROUNDS; left > 0; left--) {
        round_of_rows(x, sets, 1);
        quarter_rounds(lanes, 0, with_lanes ? 4 : 0, 0);
        round_of_rows(x, sets, 3);
        quarter_rounds(lanes, 0, with_lanes ? 4 : 0, 1);
    }
    VECTOR_UNROLL
    for (size_t set = 0; set < sets; set++) {
        VECTOR_UNROLL
        for (size_t row = 0; row < 4; row++) {
            x[set][row] += input[set][row];
        }
        join_rows(x[set]);
        VECTOR_UNROLL
        for (size_t i = 0; i < 4; i++) {
            VECTOR_STORE(out + (set * ROW_SET_BYTES) + (i * VECTOR_BYTES), x[set][i]);
        }
    }
    if (!with_lanes) {
        return sets * ROW_SET_BYTES;
    }
    vector stream[16];
    finish_lanes(stream, lanes, after_rows, state);
    VECTOR_UNROLL
    for (size_t i = 0; i < 16; i++) {
        VECTOR_STORE(out + (sets * ROW_SET_BYTES) + (i * VECTOR_BYTES), stream[i]);
    }
    return (sets * ROW_SET_BYTES) + SET_BYTES;
}

/* The first blocks for `prepare`, where there are registers for both ways at once. */
VECTOR_FUNCTION LIMBSMITH_NOINLINE static size_t by_rows_and_lanes(uint8_t *ready, size_t len,
                                                                   uint32_t counter,
                                                                   const uint32_t state[16],
                                                                   uintptr_t *mark)
{
    *mark = limbsmith_stack_mark();
    if (len <= SET_BYTES + ROW_SET_BYTES) {
        return by_rows(ready, 1, 1, counter, 1, state);
    }
    if (len <= SET_BYTES + (2 * ROW_SET_BYTES)) {
        return by_rows(ready, 2, 1, counter, 1, state);
    }
    return by_rows(ready, 3, 1, counter, 1, state);
}

VECTOR_FUNCTION static size_t prepare(uint8_t *ready, size_t len, uint32_t counter,
                                      const uint32_t state[16], uintptr_t *mark)
{
    size_t at = 0;
    *mark = limbsmith_stack_mark();
    if (VECTOR_SETS > 1 && BLOCK + len > ROW_SETS * ROW_SET_BYTES) {
        at = by_rows_and_lanes(ready, BLOCK + len, counter - 1, state, mark);
    }
    while (at < BLOCK + len) {
        const size_t left = BLOCK + len - at;
        const uint32_t first = counter - 1 + (uint32_t)(at >> 6);
        /* One set is bound by latency, so none is left to run alone. */
        if (left <= ROW_SET_BYTES) {
            at += by_rows(ready + at, 1, 0, first, at == 0, state);
        } else if (left <= 2 * ROW_SET_BYTES || left > 3 * ROW_SET_BYTES) {
            at += by_rows(ready + at, 2, 0, first, at == 0, state);
        } else {
            at += by_rows(ready + at, 3, 0, first, at == 0, state);
        }
    }
    return at;
}

#else

static size_t prepare(uint8_t *ready, size_t len, uint32_t counter, const uint32_t state[16],
                      uintptr_t *mark)
{
    static const uint8_t zeros[BLOCK];
    *mark = groups(ready, zeros, BLOCK, UINT32_MAX, state, 0);
    if (len == 0) {
        return BLOCK;
    }
    groups(ready + BLOCK, zeros, BLOCK, UINT32_MAX, state, counter);
    return 2 * BLOCK;
}

#endif

VECTOR_FUNCTION static uintptr_t mix(uint8_t *out, const uint8_t *in, size_t len, uint32_t mask,
                                     const uint8_t *stream)
{
    size_t at = 0;
    for (; len - at >= VECTOR_BYTES; at += VECTOR_BYTES) {
        const vector mixed = (VECTOR_LOAD(in + at) ^ VECTOR_LOAD(stream + at)) & mask;
        VECTOR_STORE(out + at, mixed);
    }
    for (; len - at >= sizeof(uint64_t); at += sizeof(uint64_t)) {
        uint64_t word = 0;
        uint64_t pad = 0;
        memcpy(&word, in + at, sizeof word);
        memcpy(&pad, stream + at, sizeof pad);
        word = (word ^ pad) & ((uint64_t)mask << 32 | mask);
        memcpy(out + at, &word, sizeof word);
    }
    for (; at < len; at++) {
        out[at] = (uint8_t)((in[at] ^ stream[at]) & mask);
    }
    return limbsmith_stack_mark();
}

LIMBSMITH_WIPER_TO_MARK(wipe_after_mix, LIMBSMITH_STACK_KIB(1, 4) / 2, VECTOR_BYTES,
                        VECTOR_FUNCTION)
LIMBSMITH_WIPER_TO_MARK(wipe_after_few, LIMBSMITH_STACK_KIB(2 * VECTOR_SETS, 8 * VECTOR_SETS),
                        VECTOR_BYTES, VECTOR_FUNCTION)
LIMBSMITH_WIPER_TO_MARK(wipe_after_groups, LIMBSMITH_STACK_KIB(6, 16), VECTOR_BYTES,
                        VECTOR_FUNCTION)

const limbsmith_chacha20_kernel KERNEL = {
    GROUP, prepare, groups, mix, wipe_after_mix, wipe_after_few, wipe_after_groups,
};
