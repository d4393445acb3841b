/* The emulated operations that move elements about. A lane is 16 bytes. */
#include <string.h>

#include "avx512.h"

static uint64_t at(const struct context *c, uint64_t operand, uint64_t i)
{
    return element_of(&c->x[operand], c->size, i);
}

/* Element i of two operands laid end to end, each `count` long and starting at `start`. */
static uint64_t of_two(const struct context *c, uint64_t low, uint64_t high, uint64_t i,
                       uint64_t start, uint64_t count)
{
    return i < 2 * count ? at(c, i < count ? low : high, start + (i % count)) : 0;
}

static uint64_t two_bits(uint64_t control, uint64_t i)
{
    return control >> (2 * (i % 4)) & 3;
}

/* Which element of its lane an immediate picks for element i. */
static uint64_t picked(const struct context *c, uint64_t control, uint64_t i)
{
    return c->size == 8 ? control >> i & 1 : two_bits(control, i);
}

/* Elements in the part that is inserted or extracted. A general register holds just one. */
static uint64_t part_of(const struct context *c, const struct operand *o)
{
    return o->kind == GENERAL ? 1 : o->bytes / c->size;
}

static uint64_t packed(const struct context *c, uint64_t i)
{
    const uint64_t half = 8 / c->size;
    const uint64_t from = (i / (2 * half) * half) + (i % half);
    const uint64_t wide = 2 * c->size;
    const int64_t x = signed_of(element_of(&c->x[1 + (i / half % 2)], wide, from), wide);
    const int64_t range = INT64_C(1) << (8 * c->size);
    const int64_t least = c->operation == PACK ? -range / 2 : 0;
    const int64_t raised = x < least ? least : x;
    return (uint64_t)(raised < least + range ? raised : least + range - 1);
}

static uint64_t within_lanes(const struct context *c, uint64_t i)
{
    const struct operand *o = c->in->operands;
    const uint64_t lane = 16 / c->size;
    const uint64_t place = i % lane;
    const uint64_t start = i - place;
    const uint64_t control = o[2].number;
    switch (c->operation) {
    case UNPACK_HIGH:
        return at(c, 1 + (i & 1), start + ((lane + place) / 2));
    case SHUFFLE_BYTES:
        return at(c, 2, i) & 0x80 ? 0 : at(c, 1, start + (at(c, 2, i) % 16));
    case SHUFFLE:
        if (o[2].kind == IMMEDIATE) {
            return at(c, 1, start + picked(c, control, i));
        }
        return at(c, 1, start + ((at(c, 2, i) >> (c->size / 8)) % lane));
    case SHUFFLE_LOW:
        return at(c, 1, place < 4 ? start + two_bits(control, i) : i);
    case SHUFFLE_HIGH:
        return at(c, 1, place < 4 ? i : start + 4 + two_bits(control, i));
    case SHUFFLE_TWO:
        return at(c, 1 + (2 * place / lane), start + picked(c, o[3].number, i));
    case ALIGN_BYTES:
        return of_two(c, 2, 1, place + o[3].number, start, lane);
    case BYTES_UP:
        return place >= control ? at(c, 1, i - control) : 0;
    case BYTES_DOWN:
        return place + control < lane ? at(c, 1, i + control) : 0;
    default:
        return at(c, 1 + (i & 1), start + (place / 2));
    }
}

static uint64_t shuffled_lanes(const struct context *c, uint64_t i)
{
    const uint64_t lane = 16 / c->size;
    const uint64_t control = c->in->operands[3].number;
    const uint64_t from =
        c->count == 2 * lane ? control >> (i / lane) & 1 : two_bits(control, i / lane);
    return at(c, 1 + (2 * i / c->count), (from * lane) + (i % lane));
}

static uint64_t inserted(const struct context *c, uint64_t i)
{
    const uint64_t part = part_of(c, &c->in->operands[2]);
    const int is_new = i / part == c->in->operands[3].number % (c->count / part);
    return is_new ? at(c, 2, i % part) : at(c, 1, i);
}

/* The i-th element that the mask picks. */
static uint64_t compressed(const struct context *c, uint64_t i)
{
    uint64_t mask = selected(c->m, c->in);
    for (uint64_t skipped = 0; skipped < i; skipped++) {
        mask &= mask - 1;
    }
    return at(c, 1, (uint64_t)__builtin_ctzll(mask));
}

uint64_t rearranged(const struct context *c, uint64_t i)
{
    const struct operand *o = c->in->operands;
    const uint64_t n = c->count;
    uint64_t loaded = 0;
    switch (c->operation) {
    case BROADCAST:
        return at(c, 1, i % (c->in->memory_bytes > c->size ? c->in->memory_bytes / c->size : 1));
    case EXTRACT:
        return at(c, 1, ((o[2].number * n) + i) % (o[1].bytes / c->size));
    case INSERT:
        return inserted(c, i);
    case LOW_ELEMENT:
        return at(c, i == 0 && o[2].kind != ABSENT ? 2 : 1, i);
    case HIGH_HALF:
        return o[0].kind == MEMORY ? at(c, 1, 1) : at(c, 1 + i, 0);
    case EVEN:
        return at(c, 1, i & ~UINT64_C(1));
    case ODD:
        return at(c, 1, i | 1);
    case PACK:
    case PACK_UNSIGNED:
        return packed(c, i);
    case SHUFFLE_LANES:
        return shuffled_lanes(c, i);
    case PERMUTE:
        return o[2].kind == IMMEDIATE ? at(c, 1, (i & 4) + two_bits(o[2].number, i))
                                      : at(c, 2, at(c, 1, i) % n);
    case PERMUTE_OVER_INDICES:
        return of_two(c, 1, 2, at(c, 0, i) % (2 * n), 0, n);
    case PERMUTE_OVER_TABLE:
        return of_two(c, 0, 2, at(c, 1, i) % (2 * n), 0, n);
    case ALIGN:
        return of_two(c, 2, 1, i + (o[3].number % n), 0, n);
    case EXPAND:
        return at(c, 1, (uint64_t)__builtin_popcountll(c->active & ((UINT64_C(1) << i) - 1)));
    case COMPRESS:
        return compressed(c, i);
    case GATHER:
        memcpy(&loaded, scattered(c, i), c->size);
        return loaded;
    case SCATTER:
        return at(c, 1, i);
    default:
        return within_lanes(c, i);
    }
}
