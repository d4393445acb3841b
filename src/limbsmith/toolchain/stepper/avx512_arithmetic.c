/* The emulated operations that work on each integer by itself. */
#include "avx512.h"

static uint64_t ternary(uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++) {
        const uint64_t match = (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
        result |= table >> row & 1 ? match : 0;
    }
    return result;
}

static uint64_t compared(int less, int equal, uint64_t predicate)
{
    const int holds[] = {equal, less, less || equal, 0};
    return (uint64_t)holds[predicate & 3] ^ (predicate >> 2 & 1);
}

static uint64_t shifted(const struct context *c, uint64_t a, uint64_t b)
{
    const uint64_t bits = 8 * c->size;
    const int is_immediate = c->in->operands[2].kind == IMMEDIATE;
    const uint64_t by = c->operation <= SAR || is_immediate ? c->x[2].words[0] : b;
    switch (c->operation) {
    case SHL:
    case SHL_EACH:
        return by < bits ? a << by : 0;
    case SHR:
    case SHR_EACH:
        return by < bits ? a >> by : 0;
    case ROL:
        return a << (by % bits) | a >> (-by % bits);
    case ROR:
        return a >> (by % bits) | a << (-by % bits);
    default:
        return (uint64_t)(signed_of(a, c->size) >> (by < bits ? by : bits - 1));
    }
}

/* Half i of the product of the two elements that the immediate picks in its 128-bit lane. */
static uint64_t carryless(const struct context *c, uint64_t i)
{
    const uint64_t lane = i & ~UINT64_C(1);
    const uint64_t choice = c->in->operands[3].number;
    const __uint128_t a = c->x[1].words[lane + (choice & 1)];
    const uint64_t b = c->x[2].words[lane + (choice >> 4 & 1)];
    __uint128_t product = 0;
    for (unsigned bit = 0; bit < 64; bit++) {
        product ^= b >> bit & 1 ? a << bit : 0;
    }
    return (uint64_t)(product >> (64 * (i & 1)));
}

/* The operations that read their elements as signed. */
static int64_t with_signs(const struct context *c, int64_t a, int64_t b)
{
    switch (c->operation) {
    case ABS:
        return (int64_t)(a < 0 ? -(uint64_t)a : (uint64_t)a);
    case MIN:
        return a < b ? a : b;
    case MAX:
        return a < b ? b : a;
    case MUL_HIGH:
        return a * b >> 16;
    case MUL_ROUNDED:
        return ((a * b) + (1 << 14)) >> 15;
    case MUL32:
        return (int64_t)(int32_t)a * (int32_t)b;
    case MUL_PAIRS:
        return ((int64_t)(int16_t)a * (int16_t)b) + ((a >> 16) * (b >> 16));
    case GREATER:
        return a > b;
    case COMPARE:
        return (int64_t)compared(a < b, a == b, c->in->operands[3].number);
    case SIGN:
        return a < 0;
    default:
        return a;
    }
}

uint64_t computed(const struct context *c, uint64_t i)
{
    const uint64_t low52 = (UINT64_C(1) << 52) - 1;
    const uint64_t source = c->in->source_bytes;
    const uint64_t d = element_of(&c->x[0], c->size, i);
    const uint64_t a = element_of(&c->x[1], source, i);
    const uint64_t b = element_of(&c->x[2], source, i);
    switch (c->operation) {
    case MOVE:
    case MASK_MOVE:
        return a;
    case AND:
        return a & b;
    case AND_NOT:
        return ~a & b;
    case OR:
        return a | b;
    case XOR:
        return a ^ b;
    case XNOR:
        return ~(a ^ b);
    case NOT:
        return ~a;
    case TERNARY:
        return ternary(d, a, b, c->in->operands[3].number);
    case ADD:
        return a + b;
    case SUB:
        return a - b;
    case MIN_UNSIGNED:
        return a < b ? a : b;
    case MAX_UNSIGNED:
        return a < b ? b : a;
    case MUL:
        return a * b;
    case MUL_HIGH_UNSIGNED:
        return a * b >> 16;
    case MUL32_UNSIGNED:
        return (a & UINT32_MAX) * (b & UINT32_MAX);
    case MAD_LOW:
        return d + (((a & low52) * (b & low52)) & low52);
    case MAD_HIGH:
        return d + (uint64_t)((__uint128_t)(a & low52) * (b & low52) >> 52);
    case MUL_CARRYLESS:
        return carryless(c, i);
    case SHL:
    case SHR:
    case SAR:
    case SHL_EACH:
    case SHR_EACH:
    case SAR_EACH:
    case ROL:
    case ROR:
        return shifted(c, a, b);
    case BLEND:
        return b;
    case EQUAL:
        return a == b;
    case COMPARE_UNSIGNED:
        return compared(a < b, a == b, c->in->operands[3].number);
    case TEST:
        return (a & b) != 0;
    case TEST_NOT:
        return (a & b) == 0;
    case SPREAD_MASK:
        return -(c->x[1].words[0] >> i & 1);
    case MASK_JOIN:
        return a << (8 * source % 64) | b;
    default:
        return (uint64_t)with_signs(c, signed_of(a, source), signed_of(b, source));
    }
}
