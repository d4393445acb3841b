/* The AVX-512 instructions that compilers make of generated code, as Intel's manual defines them.
 */
#include <string.h>

#include "stepper.h"

enum operation {
    MOVE,
    AND,
    AND_NOT,
    OR,
    XOR,
    XNOR,
    NOT,
    TERNARY,
    ADD,
    SUB,
    MUL,
    MUL32,
    MAD_LOW,
    MAD_HIGH,
    SHL,
    SHR,
    SAR,
    BLEND,
    EQUAL,
    TEST,
    TEST_NOT,
    BROADCAST,
    EXTRACT,
    INSERT,
    UNPACK_LOW,
    UNPACK_HIGH,
    RESIZE,
    GATHER,
    SCATTER,
    MASK_MOVE,
    MASK_TEST
};

/* Mnemonics, what they do, and the bytes in an element of the result and of the source. */
static const struct row {
    const char *mnemonics;
    enum operation operation;
    uint64_t bytes, source_bytes;
} ROWS[] = {
    {"", MOVE, 0, 0},
    {" vmovapd vmovupd vmovdqa64 vmovdqu64 vmovq ", MOVE, 8, 8},
    {" vmovaps vmovups vmovdqa32 vmovdqu32 vmovd ", MOVE, 4, 4},
    {" vmovdqu8 ", MOVE, 1, 1},
    {" vpandq vandpd ", AND, 8, 8},
    {" vpandd vandps ", AND, 4, 4},
    {" vpandnq vandnpd ", AND_NOT, 8, 8},
    {" vpandnd vandnps ", AND_NOT, 4, 4},
    {" vporq vorpd ", OR, 8, 8},
    {" vpord vorps ", OR, 4, 4},
    {" vpxorq vxorpd ", XOR, 8, 8},
    {" vpxord vxorps ", XOR, 4, 4},
    {" vpternlogq ", TERNARY, 8, 8},
    {" vpternlogd ", TERNARY, 4, 4},
    {" vpaddq ", ADD, 8, 8},
    {" vpsubq ", SUB, 8, 8},
    {" vpmullq ", MUL, 8, 8},
    {" vpmuludq ", MUL32, 8, 8},
    {" vpmadd52luq ", MAD_LOW, 8, 8},
    {" vpmadd52huq ", MAD_HIGH, 8, 8},
    {" vpsllq ", SHL, 8, 8},
    {" vpsrlq ", SHR, 8, 8},
    {" vpsraq ", SAR, 8, 8},
    {" vpblendmq vblendmpd ", BLEND, 8, 8},
    {" vpcmpeqq ", EQUAL, 8, 8},
    {" vptestmq ", TEST, 8, 8},
    {" vptestnmq ", TEST_NOT, 8, 8},
    {" vpbroadcastq vbroadcastsd ", BROADCAST, 8, 8},
    {" vpbroadcastd vbroadcastss ", BROADCAST, 4, 4},
    {" vbroadcasti32x4 vbroadcastf32x4 ", BROADCAST, 4, 16},
    {" vbroadcasti64x4 vbroadcastf64x4 ", BROADCAST, 8, 32},
    {" vextracti64x2 vextractf64x2 vextracti64x4 vextractf64x4 vpextrq ", EXTRACT, 8, 8},
    {" vextracti32x4 vextractf32x4 vextracti32x8 vextractf32x8 ", EXTRACT, 4, 4},
    {" vinserti64x2 vinsertf64x2 vinserti64x4 vinsertf64x4 vpinsrq ", INSERT, 8, 8},
    {" vinserti32x4 vinsertf32x4 vinserti32x8 vinsertf32x8 ", INSERT, 4, 4},
    {" vpunpcklqdq vunpcklpd ", UNPACK_LOW, 8, 8},
    {" vpunpckhqdq vunpckhpd ", UNPACK_HIGH, 8, 8},
    {" vpmovzxbq ", RESIZE, 8, 1},
    {" vpmovzxwq ", RESIZE, 8, 2},
    {" vpmovzxdq ", RESIZE, 8, 4},
    {" vpmovzxbd ", RESIZE, 4, 1},
    {" vpmovqd ", RESIZE, 4, 8},
    {" vpgatherdq vpgatherqq ", GATHER, 8, 8},
    {" vpgatherdd ", GATHER, 4, 4},
    {" vpscatterdq vpscatterqq ", SCATTER, 8, 8},
    {" vpscatterdd ", SCATTER, 4, 4},
    {" kmovb ", MASK_MOVE, 1, 1},
    {" kmovw ", MASK_MOVE, 2, 2},
    {" kmovd ", MASK_MOVE, 4, 4},
    {" kmovq ", MASK_MOVE, 8, 8},
    {" kxnorb ", XNOR, 1, 1},
    {" kxnorw ", XNOR, 2, 2},
    {" knotb ", NOT, 1, 1},
    {" kortestb ", MASK_TEST, 1, 1},
};

/* The row for a mnemonic that has a space on each side, or 0 if there is none. */
uint64_t avx512_row(const char *mnemonic)
{
    uint64_t row = (sizeof ROWS / sizeof ROWS[0]) - 1;
    while (row > 0 && strstr(ROWS[row].mnemonics, mnemonic) == NULL) {
        row--;
    }
    return row;
}

uint64_t element_of(const vector *v, uint64_t bytes, uint64_t i)
{
    uint64_t x = 0;
    if (bytes == 8) {
        return v->words[i];
    }
    memcpy(&x, v->bytes + (i * bytes), bytes);
    return x;
}

static void set_element(vector *v, uint64_t bytes, uint64_t i, uint64_t x)
{
    if (bytes == 8) {
        v->words[i] = x;
    } else {
        memcpy(v->bytes + (i * bytes), &x, bytes);
    }
}

/* One instruction under way. `x` holds its operands, the old destination first. */
struct context {
    struct machine *m;
    const struct instruction *in;
    const struct row *row;
    uint8_t *memory;
    uint64_t active;
    vector x[4];
};

static void read_operand(struct context *c, uint64_t index)
{
    const struct operand *o = &c->in->operands[index];
    vector *v = &c->x[index];
    if (o->kind == VECTOR) {
        *v = c->m->vectors[o->number];
        return;
    }
    *v = (vector){{0}};
    if (o->kind != MEMORY) {
        const uint64_t *file = o->kind == MASK ? c->m->masks : c->m->general;
        v->words[0] = o->kind == MASK || o->kind == GENERAL ? file[o->number] : o->number;
    } else if (index == 0 || c->in->indices.kind != ABSENT) {
        return;
    } else if (c->in->broadcast) {
        for (uint64_t at = 0; at < sizeof *v; at += o->bytes) {
            memcpy(v->bytes + at, c->memory, o->bytes);
        }
    } else if (c->row->operation == MOVE && c->in->selector.kind == MASK) {
        for (uint64_t i = 0, size = c->row->bytes; i * size < o->bytes; i++) {
            memcpy(v->bytes + (i * size), c->memory + (i * size), size * (c->active >> i & 1));
        }
    } else {
        memcpy(v->bytes, c->memory, o->bytes);
    }
}

int64_t index_at(const struct machine *m, const struct instruction *in, uint64_t i)
{
    const uint64_t index = element_of(&m->vectors[in->indices.number], in->indices.bytes, i);
    return in->indices.bytes == 4 ? (int32_t)index : (int64_t)index;
}

static uint8_t *scattered(const struct context *c, uint64_t i)
{
    return c->memory + (index_at(c->m, c->in, i) * (int64_t)c->in->addresses[0].scale);
}

static uint64_t ternary(uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++) {
        const uint64_t match = (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
        result |= table >> row & 1 ? match : 0;
    }
    return result;
}

static uint64_t inserted(const struct context *c, uint64_t i, uint64_t elsewhere)
{
    const struct operand *o = c->in->operands;
    const uint64_t count = o[2].bytes / c->row->bytes;
    const uint64_t part = o[3].number % (o[0].bytes / o[2].bytes);
    return i / count == part ? element_of(&c->x[2], c->row->bytes, i % count) : elsewhere;
}

/* Element i of the result. */
static uint64_t compute(const struct context *c, uint64_t i)
{
    const struct operand *o = c->in->operands;
    const uint64_t size = c->row->bytes;
    const uint64_t low52 = (UINT64_C(1) << 52) - 1;
    const uint64_t count = c->x[2].words[0];
    const uint64_t d = element_of(&c->x[0], size, i);
    const uint64_t a = element_of(&c->x[1], size, i);
    const uint64_t b = element_of(&c->x[2], size, i);
    uint64_t loaded = 0;
    switch (c->row->operation) {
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
        return ternary(d, a, b, o[3].number);
    case ADD:
        return a + b;
    case SUB:
        return a - b;
    case MUL:
        return a * b;
    case MUL32:
        return (a & UINT32_MAX) * (b & UINT32_MAX);
    case MAD_LOW:
        return d + (((a & low52) * (b & low52)) & low52);
    case MAD_HIGH:
        return d + (uint64_t)((__uint128_t)(a & low52) * (b & low52) >> 52);
    case SHL:
        return count < 64 ? a << count : 0;
    case SHR:
        return count < 64 ? a >> count : 0;
    case SAR:
        return (uint64_t)((int64_t)a >> (count < 64 ? count : 63));
    case BLEND:
        return b;
    case EQUAL:
        return a == b;
    case TEST:
        return (a & b) != 0;
    case TEST_NOT:
        return (a & b) == 0;
    case BROADCAST:
        return element_of(&c->x[1], size, i % (c->row->source_bytes / size));
    case EXTRACT:
        return element_of(&c->x[1], size,
                          (o[2].number % (o[1].bytes / o[0].bytes) * o[0].bytes / size) + i);
    case INSERT:
        return inserted(c, i, a);
    case UNPACK_LOW:
        return c->x[1 + (i & 1)].words[i & 6];
    case UNPACK_HIGH:
        return c->x[1 + (i & 1)].words[i | 1];
    case RESIZE:
        return element_of(&c->x[1], c->row->source_bytes, i);
    case GATHER:
        memcpy(&loaded, scattered(c, i), size);
        return loaded;
    default:
        return a;
    }
}

static uint64_t result_count(const struct context *c)
{
    const struct operand *o = c->in->operands;
    if (c->row->operation == MASK_MOVE || o[1].kind == MASK) {
        return 1;
    }
    if (c->in->indices.kind != ABSENT) {
        return c->in->index_count;
    }
    const int from_source =
        o[0].kind == MASK || (c->row->operation == MOVE && o[1].bytes < o[0].bytes);
    return o[from_source].bytes / c->row->bytes;
}

static void write_result(struct context *c)
{
    const struct operand *to = &c->in->operands[0];
    const enum operation operation = c->row->operation;
    const uint64_t size = c->row->bytes;
    const uint64_t count = result_count(c);
    vector result = {{0}};
    for (uint64_t i = 0; i < count; i++) {
        if (c->active >> i & 1) {
            const uint64_t x = compute(c, i);
            if (to->kind == MEMORY) {
                memcpy(operation == SCATTER ? scattered(c, i) : c->memory + (i * size), &x, size);
            } else if (operation == EQUAL || operation == TEST || operation == TEST_NOT) {
                result.words[0] |= x << i;
            } else {
                set_element(&result, size, i, x);
            }
        } else if (to->kind == VECTOR && !c->in->zeroing) {
            set_element(&result, size, i, element_of(&c->x[operation == BLEND], size, i));
        }
    }
    if (to->kind == VECTOR) {
        c->m->vectors[to->number] = result;
    } else if (to->kind != MEMORY) {
        (to->kind == MASK ? c->m->masks : c->m->general)[to->number] = result.words[0];
    }
}

void avx512_emulate(struct machine *m, const struct instruction *in, uint64_t address)
{
    struct context c;
    c.m = m;
    c.in = in;
    c.row = &ROWS[in->copy];
    c.memory =
        (uint8_t *)address; /* NOLINT(performance-no-int-to-ptr): guest addresses are ours. */
    c.active = in->selector.kind == MASK ? m->masks[in->selector.number] : UINT64_MAX;
    for (uint64_t i = 0; i < 3; i++) {
        read_operand(&c, i);
    }
    if (c.row->operation == MASK_TEST) {
        const uint8_t either = c.x[0].bytes[0] | c.x[1].bytes[0];
        m->flags = (m->flags & ~UINT64_C(0x8d5)) | (either == 0 ? 0x40 : 0) | (either == 0xff);
        return;
    }
    write_result(&c);
    if (in->indices.kind != ABSENT) {
        m->masks[in->selector.number] = 0;
    }
}
