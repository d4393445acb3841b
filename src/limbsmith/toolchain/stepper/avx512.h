/* What the parts of the AVX-512 emulator share. It follows Intel's manual. */
#ifndef AVX512_H
#define AVX512_H

#include "stepper.h"

/* emulated.py maps mnemonics to these. Those before BROADCAST work on each element by itself. */
/* clang-format off */
#define EACH_OPERATION(X)                                                                          \
    X(MOVE) X(SIGN_EXTEND) X(AND) X(AND_NOT) X(OR) X(XOR) X(XNOR) X(NOT) X(TERNARY)                \
    X(ADD) X(SUB) X(ABS) X(MIN) X(MAX) X(MIN_UNSIGNED) X(MAX_UNSIGNED)                             \
    X(MUL) X(MUL_HIGH) X(MUL_HIGH_UNSIGNED) X(MUL_ROUNDED) X(MUL32) X(MUL32_UNSIGNED) X(MUL_PAIRS) \
    X(MAD_LOW) X(MAD_HIGH) X(SHL) X(SHR) X(SAR) X(SHL_EACH) X(SHR_EACH) X(SAR_EACH) X(ROL) X(ROR)  \
    X(MUL_CARRYLESS)                                                                               \
    X(BLEND) X(EQUAL) X(GREATER) X(COMPARE) X(COMPARE_UNSIGNED) X(TEST) X(TEST_NOT) X(SIGN)        \
    X(SPREAD_MASK) X(MASK_MOVE) X(MASK_JOIN) X(MASK_TEST_OR) X(MASK_TEST_AND)                      \
    X(TO_DOUBLE) X(TRUNCATE) X(ROUND) X(ADD_DOUBLES) X(SUB_DOUBLES) X(MUL_DOUBLES)                 \
    X(FMADD132) X(FMADD213) X(FMADD231) X(FNMADD132) X(FNMADD213) X(FNMADD231)                     \
    X(FMSUB132) X(FMSUB213) X(FMSUB231) X(FNMSUB132) X(FNMSUB213) X(FNMSUB231)                     \
    X(BROADCAST) X(EXTRACT) X(INSERT) X(LOW_ELEMENT) X(HIGH_HALF) X(EVEN) X(ODD)                   \
    X(UNPACK_LOW) X(UNPACK_HIGH) X(PACK) X(PACK_UNSIGNED)                                          \
    X(SHUFFLE_BYTES) X(SHUFFLE) X(SHUFFLE_LOW) X(SHUFFLE_HIGH) X(SHUFFLE_TWO) X(SHUFFLE_LANES)     \
    X(PERMUTE) X(PERMUTE_OVER_INDICES) X(PERMUTE_OVER_TABLE)                                       \
    X(ALIGN) X(ALIGN_BYTES) X(BYTES_UP) X(BYTES_DOWN) X(EXPAND) X(COMPRESS) X(GATHER) X(SCATTER)
/* clang-format on */
#define ENUMERATOR(name) name,
enum operation { EACH_OPERATION(ENUMERATOR) };

/* One instruction under way. `x` holds its operands, the old destination first. `size` is the bytes
 * in an element of the result, `count` their number, and `active` has a bit for each. */
struct context {
    struct machine *m;
    const struct instruction *in;
    enum operation operation;
    uint8_t *memory;
    uint64_t size, count, active;
    vector x[3];
};

static inline int64_t signed_of(uint64_t x, uint64_t bytes)
{
    return (int64_t)(x << (64 - (8 * bytes))) >> (64 - (8 * bytes));
}

/* A bit for each element that the instruction's mask picks. */
static inline uint64_t selected(const struct machine *m, const struct instruction *in)
{
    return in->selector.kind == MASK ? m->masks[in->selector.number] : UINT64_MAX;
}

/* Where element i of a gather or a scatter lies. */
static inline uint8_t *scattered(const struct context *c, uint64_t i)
{
    return c->memory + (index_at(c->m, c->in, i) * (int64_t)c->in->addresses[0].scale);
}

/* Element i of the result; bits above its size are ignored. */
uint64_t computed(const struct context *c, uint64_t i);
uint64_t in_doubles(const struct context *c, uint64_t i);
uint64_t rearranged(const struct context *c, uint64_t i);

#endif
