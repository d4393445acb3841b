/* The path of equation.c on one target. A vector target fills its lanes from a single point. */
#if FE_MACRO(HAS_WALK) || (FE_MACRO(HAS_POINT) && FE_MACRO(LANES) == 1)
#define LANES ((size_t)FE_MACRO(LANES))

#if FE_MACRO(LANES) == 1
#include "edwards/encodings.h"
#include "entries.h"

static void PATH(entry_of)(PATH(entry) * entry, const FE(point_t) *point)
{
    FE(t) v[5];
    FE(point_leave)(point, &v[0], &v[1], &v[2], &v[3], &v[4]);
    FE(mul)(&v[3], &v[3], &v[4]);
    PATH(make_entry)(entry, &v[0], &v[1], &v[2], &v[3]);
}

/* Fills the table, or returns -1 if the encoding is not canonical or its point has small order. */
static int PATH(tabulate_one_var)(uint8_t *table, const struct PATH(decoding) * decoding,
                                  const uint8_t *encoding)
{
    FE(t) x;
    FE(t) small;
    FE(point_t) point;
    PATH(entry) twice;
    PATH(entry) entry;

    if (PATH(end_decoding_var)(&x, decoding, encoding) != 0) {
        return -1;
    }
    FE(set_u32)(&small, 1);
    FE(point_enter)(&point, &x, &decoding->y, &small, &x, &decoding->y);
    FE(point_t) doubled = point;
    FE(point_double)(&doubled);
    PATH(entry_of)(&twice, &doubled);
    /* The points whose order divides 4 are those with x y = 0. */
    if (FE(is_zero)(&twice.cross)) {
        return -1;
    }
    FE(set_u32)(&small, 0);
    for (size_t i = 0; i < OWN_ENTRIES; i++, table += OWN_MEMBERS * BYTES) {
        if (i > 0) {
            PATH(add_entry)(&point, &twice);
        }
        PATH(entry_of)(&entry, &point);
        FE(to_bytes)(table + (PLUS * BYTES), &entry.plus);
        FE(to_bytes)(table + (MINUS * BYTES), &entry.minus);
        FE(to_bytes)(table + (CROSS * BYTES), &entry.cross);
        FE(to_bytes)(table + (WEIGHT * BYTES), &entry.weight);
        FE(sub)(&entry.cross, &small, &entry.cross);
        FE(to_bytes)(table + (MINUS_CROSS * BYTES), &entry.cross);
    }
    return 0;
}

static int PATH(tabulate_var)(own_table tables[2], const uint8_t *const encodings[2])
{
    struct PATH(decoding) both[2];
    for (size_t i = 0; i < 2; i++) {
        if (PATH(begin_decoding)(&both[i], encodings[i], limbsmith_edwards25519_a,
                                 limbsmith_edwards25519_d) != 0) {
            return -1;
        }
    }
    FE(inv_sqrt_twice)(&both[0].root, &both[1].root, &both[0].root, &both[1].root);
    for (size_t i = 0; i < 2; i++) {
        if (PATH(tabulate_one_var)(tables[i], &both[i], encodings[i]) != 0) {
            return -1;
        }
    }
    return 0;
}

#define LOOP(name) FE(point_##name)

static void PATH(start)(LOOP(t) * sum)
{
    FE(t) zero;
    FE(t) one;
    FE(set_u32)(&zero, 0);
    FE(set_u32)(&one, 1);
    LOOP(enter)(sum, &zero, &one, &one, &zero, &zero);
}

static void PATH(add_var)(LOOP(t) * sum, const struct addend *addend)
{
    PATH(entry) entry;
    (void)FE(from_bytes)(&entry.plus, addend->plus);
    (void)FE(from_bytes)(&entry.minus, addend->minus);
    (void)FE(from_bytes)(&entry.cross, addend->cross);
    if (addend->weight != NULL) {
        (void)FE(from_bytes)(&entry.weight, addend->weight);
        LOOP(weigh)(sum, &entry.weight);
    }
    LOOP(add)(sum, &entry.plus, &entry.minus, &entry.cross, 0);
}

static void PATH(end)(const LOOP(t) * sum, FE(t) *y, FE(t) *z)
{
    FE(t) unused[3];
    LOOP(leave)(sum, &unused[0], y, z, &unused[1], &unused[2]);
}

#else
#define LOOP(name) FE(walk_##name)

static void PATH(start)(LOOP(t) * sum)
{
    LOOP(enter)(sum);
}

static void PATH(add_var)(LOOP(t) * sum, const struct addend *addend)
{
    static const uint8_t one[BYTES] = {1};
    _Alignas(64) uint8_t bytes[(LANES > 4 ? LANES : 4) * BYTES] = {0};
    FE(t) *vectors = (void *)LOOP(entry_in)(sum);

    memcpy(bytes, addend->plus, BYTES);
    memcpy(bytes + BYTES, addend->minus, BYTES);
    memcpy(bytes + (2 * BYTES), addend->cross, BYTES);
    memcpy(bytes + (3 * BYTES), addend->weight != NULL ? addend->weight : one, BYTES);
    for (size_t i = 0; i * LANES < 4; i++) {
        (void)FE(from_bytes)(&vectors[i], bytes + (i * LANES * BYTES));
    }
    LOOP(add)(sum);
}

static void PATH(end)(const LOOP(t) * sum, FE(t) *y, FE(t) *z)
{
    LOOP(leave)(sum, y, z);
}
#endif

static int PATH(sums_to_neutral_var)(const struct term *terms, size_t places)
{
    _Alignas(64) LOOP(t) sum;
    _Alignas(64) FE(t) v[2];
    uint8_t bytes[2][LANES * BYTES];

    PATH(start)(&sum);
    for (size_t place = places; place-- > 0;) {
        for (size_t i = 0; i < TERMS; i++) {
            struct addend addend;
            if (addend_var(&addend, &terms[i], place)) {
                PATH(add_var)(&sum, &addend);
            }
        }
        if (place > 0) {
            LOOP(double)(&sum);
        }
    }
    /* No other point of the curve has y = 1. */
    PATH(end)(&sum, &v[0], &v[1]);
    FE(to_bytes)(bytes[0], &v[0]);
    FE(to_bytes)(bytes[1], &v[1]);
    return memcmp(bytes[0], bytes[1], BYTES) == 0;
}

static const struct path PATH(path) = {
    .exists = 1,
#if FE_MACRO(LANES) == 1
    .tabulate_var = PATH(tabulate_var),
#endif
    .sums_to_neutral_var = PATH(sums_to_neutral_var),
};

#undef LANES
#undef LOOP
#endif
