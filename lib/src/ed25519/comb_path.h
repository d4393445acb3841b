/* The path of comb.c on one target. */
#if FE_MACRO(HAS_POINT)
#define LANES ((size_t)FE_MACRO(LANES))
_Static_assert(LANES <= MOST_LANES && CHUNK % LANES == 0, "a chunk is whole groups of lanes");

/* Whether one sum in lanes costs less than four in scalar code. */
#define HALVES (FE_MACRO(LANES) == 8 && FE_MACRO(FACTOR_BITS) > 32)

#if FE_MACRO(LANES) == 1 || HALVES
#include "entries.h"
#endif

static void PATH(coordinates)(FE(t) v[5], const FE(point_t) *sum)
{
    FE(point_leave)(sum, &v[0], &v[1], &v[2], &v[3], &v[4]);
    FE(mul)(&v[3], &v[3], &v[4]);
}

/* Writes the coordinate that starts at `offset` of a part, for the first `count` lanes. */
static void PATH(hand_over)(struct part *parts, size_t count, size_t offset, const FE(t) *a)
{
    uint8_t bytes[LANES * BYTES];
    FE(to_bytes)(bytes, a);
    for (size_t lane = 0; lane < count; lane++) {
        memcpy((uint8_t *)&parts[lane] + offset, bytes + (lane * BYTES), BYTES);
    }
}

#if HALVES
/* Adds the upper half of the lanes to the lower. v is x, y, z and t, and room for one more. */
static void PATH(halve)(FE(point_t) *sum, FE(t) v[5])
{
    uint8_t bytes[(LANES + (LANES / 2)) * BYTES] = {0};
    _Alignas(64) FE(t) upper[4];
    _Alignas(64) PATH(entry) entry;

    for (size_t i = 0; i < 4; i++) {
        FE(to_bytes)(bytes, &v[i]);
        (void)FE(from_bytes)(&upper[i], bytes + (LANES / 2 * BYTES));
    }
    PATH(make_entry)(&entry, &upper[0], &upper[1], &upper[2], &upper[3]);
    FE(mul)(&v[2], &v[2], &entry.weight);
    FE(set_u32)(&v[4], 1);
    FE(point_enter)(sum, &v[0], &v[1], &v[2], &v[3], &v[4]);
    FE(point_add)(sum, &entry.plus, &entry.minus, &entry.cross, 0);
    PATH(coordinates)(v, sum);
}
#endif

static unsigned PATH(comb)(struct part *parts, const uint8_t *scalars, size_t count, unsigned split)
{
    _Alignas(64) FE(point_t) sum;
    _Alignas(64) FE(t) v[5];
    struct entries entries = {{0}, {0}, {0}};
    unsigned (*const fetch)(struct entries *, const uint8_t *, size_t, unsigned, size_t) =
        LIMBSMITH_WIDEST(fetch, BYTES);
    const size_t busy = count << split;

    for (size_t row = 0; row < ROWS; row += 1U << split) {
        const unsigned negative = fetch(&entries, scalars, busy, split, row);
        (void)FE(from_bytes)(&v[0], entries.plus);
        (void)FE(from_bytes)(&v[1], entries.minus);
        (void)FE(from_bytes)(&v[2], entries.cross);
        if (row > 0) {
            FE(point_add)(&sum, &v[0], &v[1], &v[2], negative);
        } else {
            /* An entry of weight 1 gives its point's x and y without a product. */
            FE(sub)(&v[3], &v[0], &v[1]);
            FE(add)(&v[4], &v[0], &v[1]);
            FE(set_u32)(&v[2], 1);
            FE(point_enter)(&sum, &v[3], &v[4], &v[2], &v[3], &v[4]);
        }
    }
    PATH(coordinates)(v, &sum);
#if HALVES
    if (1U << split == LANES) {
        PATH(halve)(&sum, v);
        split--;
    }
#endif
    for (size_t i = 0; i < 4; i++) {
        PATH(hand_over)(parts, count << split, i * BYTES, &v[i]);
    }
    return split;
}

#if FE_MACRO(LANES) == 1
#include "edwards/encodings.h"

typedef struct {
    FE(t) x, y, z, t;
} PATH(point);

static void PATH(read_part)(PATH(point) * p, const struct part *part)
{
    (void)FE(from_bytes)(&p->x, part->x);
    (void)FE(from_bytes)(&p->y, part->y);
    (void)FE(from_bytes)(&p->z, part->z);
    (void)FE(from_bytes)(&p->t, part->t);
}

/* The sum of a scalar's parts, with junk for t. */
static void PATH(join)(PATH(point) * p, const struct part *parts, unsigned split)
{
    FE(point_t) sum;
    FE(t) h;
    PATH(entry) entry;

    PATH(read_part)(p, parts);
    FE(set_u32)(&h, 1);
    FE(point_enter)(&sum, &p->x, &p->y, &p->z, &p->t, &h);
    for (size_t i = 1; i >> split == 0; i++) {
        PATH(read_part)(p, &parts[i]);
        PATH(make_entry)(&entry, &p->x, &p->y, &p->z, &p->t);
        PATH(add_entry)(&sum, &entry);
    }
    FE(point_leave)(&sum, &p->x, &p->y, &p->z, &p->t, &h);
}

static void PATH(finish_point)(uint8_t *point, const struct part *parts, unsigned split)
{
    PATH(point) p;
    PATH(join)(&p, parts, split);
    PATH(compress)(point, &p.x, &p.y, &p.z);
}

/* u = (z + y) / (z - y), by Montgomery's trick: each numerator is scaled by the denominators before
 * it. None of those is 0, since a clamped scalar is never a multiple of the base point's order. */
static void PATH(finish_us)(uint8_t *us, const struct part *parts, size_t count, unsigned split)
{
    FE(t) above[CHUNK];
    FE(t) below[CHUNK];
    FE(t) product;

    FE(set_u32)(&product, 1);
    for (size_t i = 0; i < count; i++) {
        PATH(point) p;
        PATH(join)(&p, parts + (i << split), split);
        FE(add)(&above[i], &p.z, &p.y);
        FE(sub)(&below[i], &p.z, &p.y);
        FE(mul)(&above[i], &above[i], &product);
        FE(mul)(&product, &product, &below[i]);
    }
    FE(inv)(&product, &product);
    for (size_t i = count; i-- > 0;) {
        FE(mul)(&above[i], &above[i], &product);
        FE(mul)(&product, &product, &below[i]);
        FE(to_bytes)(us + (i * BYTES), &above[i]);
    }
}
#endif

LIMBSMITH_STACK_WIPER(PATH(wipe_stack),
                      LIMBSMITH_STACK_KIB(LANES > 2 ? 16 : 12, LANES > 4 ? 480 : 112))

static const struct path PATH(path) = {
    .exists = 1,
    .lanes = LANES,
    /* Adding up eight parts of one scalar costs more than lanes of 32-bit products gain. */
    .fewest = LANES > 4 && FE_MACRO(FACTOR_BITS) <= 32 ? 2 : 0,
    .comb = PATH(comb),
#if FE_MACRO(LANES) == 1
    .finish_point = PATH(finish_point),
    .finish_us = PATH(finish_us),
#endif
    .wipe_stack = PATH(wipe_stack),
};

#undef LANES
#undef HALVES
#endif
