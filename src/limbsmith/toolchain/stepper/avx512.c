/* Emulates one AVX-512 instruction: fetches its operands, and writes its result under the mask. */
#include "avx512.h"

#include <string.h>

#define NAME(name) #name,
static const char *const NAMES[] = {EACH_OPERATION(NAME)};

/* The number of the operation of that name, which must exist. */
uint64_t avx512_operation(const char *name)
{
    uint64_t operation = 0;
    while (strcmp(NAMES[operation], name) != 0) {
        operation++;
    }
    return operation;
}

static void set_element(vector *v, uint64_t bytes, uint64_t i, uint64_t x)
{
    if (bytes == 8) {
        v->words[i] = x;
    } else if (bytes == 4) {
        v->halves[i] = (uint32_t)x;
    } else if (bytes == 2) {
        v->quarters[i] = (uint16_t)x;
    } else {
        v->bytes[i] = (uint8_t)x;
    }
}

/* As many low bits as the mask picks elements. */
static uint64_t squeezed(const struct context *c)
{
    const uint64_t picked = c->active & ((UINT64_C(1) << c->count) - 1);
    return (UINT64_C(1) << __builtin_popcountll(picked)) - 1;
}

/* An element that the mask leaves out is not read, and so cannot fault. */
static void read_memory(struct context *c, uint64_t index)
{
    const uint64_t bytes = c->in->operands[index].bytes;
    const uint64_t size = c->in->source_bytes;
    const int is_count = index == 2 && c->operation >= SHL && c->operation <= SAR;
    const int by_element = (c->operation < BROADCAST && !is_count) || c->operation == EXPAND;
    uint8_t *to = c->x[index].bytes;
    if (c->in->broadcast) {
        for (uint64_t at = 0; at < sizeof(vector); at += bytes) {
            memcpy(to + at, c->memory, bytes);
        }
    } else if (by_element && c->in->selector.kind == MASK) {
        const uint64_t wanted = c->operation == EXPAND ? squeezed(c) : c->active;
        for (uint64_t i = 0; i * size < bytes; i++) {
            memcpy(to + (i * size), c->memory + (i * size), size * (wanted >> i & 1));
        }
    } else {
        memcpy(to, c->memory, bytes);
    }
}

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
    } else if (index != 0 && c->in->indices.kind == ABSENT) {
        read_memory(c, index);
    }
}

static int gives_a_bit_for_each(const struct context *c)
{
    return c->operation >= EQUAL && c->operation <= SIGN;
}

static uint64_t result_count(const struct context *c)
{
    const struct operand *o = c->in->operands;
    if (c->in->indices.kind != ABSENT) {
        return c->in->index_count;
    }
    if (gives_a_bit_for_each(c)) {
        return o[1].bytes / c->size;
    }
    if (o[0].kind == MASK || o[0].kind == GENERAL) {
        return 1;
    }
    if (c->operation == TRUNCATE) {
        return c->in->memory_bytes / c->in->source_bytes;
    }
    /* A move may narrow its elements, or fill only the low end of a register. */
    if (c->operation == MOVE) {
        const uint64_t narrower = c->size < c->in->source_bytes ? c->size : c->in->source_bytes;
        return (o[1].kind == GENERAL ? o[1].bytes : c->in->memory_bytes) / narrower;
    }
    return o[0].bytes / c->size;
}

static uint64_t result_element(const struct context *c, uint64_t i)
{
    if (c->operation >= BROADCAST) {
        return rearranged(c, i);
    }
    return c->operation >= TO_DOUBLE ? in_doubles(c, i) : computed(c, i);
}

static void write_result(struct context *c)
{
    const struct operand *to = &c->in->operands[0];
    const uint64_t size = c->size;
    vector result = {{0}};
    for (uint64_t i = 0; i < c->count; i++) {
        if (c->active >> i & 1) {
            const uint64_t x = result_element(c, i);
            if (to->kind == MEMORY) {
                memcpy(c->operation == SCATTER ? scattered(c, i) : c->memory + (i * size), &x,
                       size);
            } else if (gives_a_bit_for_each(c)) {
                result.words[0] |= x << i;
            } else {
                set_element(&result, size, i, x);
            }
        } else if (to->kind == VECTOR && !c->in->zeroing) {
            set_element(&result, size, i, element_of(&c->x[c->operation == BLEND], size, i));
        }
    }
    if (to->kind == VECTOR) {
        c->m->vectors[to->number] = result;
    } else if (to->kind != MEMORY) {
        (to->kind == MASK ? c->m->masks : c->m->general)[to->number] = result.words[0];
    }
}

static void test_masks(const struct context *c)
{
    const uint64_t all = UINT64_MAX >> (64 - (8 * c->size));
    const uint64_t a = c->x[0].words[0] & all;
    const uint64_t b = c->x[1].words[0] & all;
    const int zero = (c->operation == MASK_TEST_OR ? a | b : a & b) == 0;
    const int carry = c->operation == MASK_TEST_OR ? (a | b) == all : (~a & b) == 0;
    c->m->flags = (c->m->flags & ~UINT64_C(0x8d5)) | (zero ? 0x40 : 0) | (carry ? 1 : 0);
}

void avx512_emulate(struct machine *m, const struct instruction *in, uint64_t address)
{
    struct context c;
    c.m = m;
    c.in = in;
    c.operation = (enum operation)in->copy;
    c.memory = (uint8_t *)address; /* NOLINT(*-no-int-to-ptr): guest addresses are ours. */
    c.size = in->element_bytes;
    c.count = result_count(&c);
    c.active = selected(m, in);
    if (c.operation == LOW_ELEMENT) {
        c.active |= ~UINT64_C(1);
    }
    for (uint64_t i = 0; i < 3; i++) {
        read_operand(&c, i);
    }
    if (c.operation == MASK_TEST_OR || c.operation == MASK_TEST_AND) {
        test_masks(&c);
        return;
    }
    if (c.operation == COMPRESS) {
        c.active = squeezed(&c);
    }
    write_result(&c);
    if (in->indices.kind != ABSENT) {
        m->masks[in->selector.number] = 0;
    }
}
