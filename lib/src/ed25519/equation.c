/* The equation of a signature, on public data and in variable time.
 *
 * With h = u / v modulo 8 l and v odd, R = s B - h A holds just if (v s) B - u A - v R is neutral:
 * the group has 8 l points, so v is a unit on all of it. u and v have half the bits of h, and v s
 * is cut in two, which halves the doublings (Antipa, Brown, Gallant, Lambert, Struik and Vanstone).
 * The four terms share those doublings (Straus).
 */
#include <string.h>

#include "edwards25519.h"
#include "group.h"
#include "paths.h"

#define TERMS 4
#define PLACES ((8 * BYTES) + 8)
/* A table for a width w holds the odd multiples below 2^(w - 1). */
#define BASE_WIDTH 7
#define OWN_WIDTH 5
#define BASE_ENTRIES ((size_t)1 << (BASE_WIDTH - 2))
#define OWN_ENTRIES ((size_t)1 << (OWN_WIDTH - 2))

/* The encodings that make up an entry. Those of the base point end before WEIGHT, which is 1. */
enum { PLUS, MINUS, CROSS, MINUS_CROSS, WEIGHT, OWN_MEMBERS };
_Static_assert(sizeof limbsmith_edwards25519_odd == 2 * BASE_ENTRIES * WEIGHT * BYTES, "its shape");

/* A point's odd multiples, and a scalar whose digits are 0 or odd. */
struct term {
    const uint8_t *table;
    size_t members;
    int8_t digits[PLACES];
};

/* An entry with its sign applied. `weight` is NULL for 1. */
struct addend {
    const uint8_t *plus, *minus, *cross, *weight;
};

typedef uint8_t own_table[OWN_ENTRIES * OWN_MEMBERS * BYTES];

/* Only a path with one lane makes tables. */
struct path {
    int exists;
    int (*tabulate_var)(own_table tables[2], const uint8_t *const encodings[2]);
    int (*sums_to_neutral_var)(const struct term *terms, size_t places);
};

/* Returns 0 if the digit is 0. */
static inline int addend_var(struct addend *addend, const struct term *term, size_t place)
{
    const int digit = (int)term->digits[place];
    if (digit == 0) {
        return 0;
    }
    const size_t negative = digit < 0;
    const size_t index = (size_t)(negative ? -digit : digit) >> 1;
    const uint8_t *entry = term->table + (index * term->members * BYTES);
    addend->plus = entry + ((PLUS + negative) * BYTES);
    addend->minus = entry + ((MINUS - negative) * BYTES);
    addend->cross = entry + ((CROSS + negative) * BYTES);
    addend->weight = term->members > WEIGHT ? entry + (WEIGHT * BYTES) : NULL;
    return 1;
}

static const uint8_t ZERO[BYTES] = {0};

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "ed25519/equation_path.h"
#include "fe25519_paths.h"
#include "roomy25519_paths.h"

/* The non-adjacent form of that width, of sign times a scalar. Returns the places that it takes. */
static size_t recode_var(int8_t *digits, const uint8_t *scalar, size_t bytes, unsigned width,
                         int sign)
{
    uint8_t padded[BYTES + 8] = {0};
    size_t places = 0;
    uint32_t carry = 0;

    memcpy(padded, scalar, bytes);
    memset(digits, 0, PLACES);
    for (size_t place = 0; place < 8 * bytes || carry != 0;) {
        const uint8_t *at = padded + (place >> 3);
        const uint32_t word =
            at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
        const uint32_t bits = (word >> (place & 7)) + carry;
        if ((bits & 0xffff) == 0) {
            place += 16;
            continue;
        }
        const uint32_t lowest = bits & (0 - bits);
        const unsigned zeros = ((lowest & 0xaaaa) != 0) + (2U * ((lowest & 0xcccc) != 0)) +
                               (4U * ((lowest & 0xf0f0) != 0)) + (8U * ((lowest & 0xff00) != 0));
        const uint32_t window = bits >> zeros & ((1U << width) - 1);
        carry = window >> (width - 1);
        place += zeros;
        digits[place] = (int8_t)(sign * ((int)window - (int)(carry << width)));
        places = place + 1;
        place += width;
    }
    return places;
}

int limbsmith_edwards25519_equation_var(const uint8_t *r, const uint8_t *s, const uint8_t *h,
                                        const uint8_t *a)
{
    const uint8_t *const encodings[] = {a, r};
    own_table tables[2];
    const struct path *path = NULL;
    LIMBSMITH_CHOOSE_PATH(path, path->tabulate_var != NULL)
    if (path->tabulate_var(tables, encodings) != 0) {
        return 0;
    }

    uint8_t own[2][BYTES];
    uint8_t vs[BYTES];
    const int signs[] = {-limbsmith_sc25519_fraction_var(own[0], own[1], h), -1};
    limbsmith_sc25519_mul_add(vs, own[1], s, ZERO);

    struct term terms[TERMS];
    size_t places = 0;
    for (size_t i = 0; i < 2; i++) {
        struct term *fixed = &terms[2 + i];
        terms[i].table = tables[i];
        terms[i].members = OWN_MEMBERS;
        fixed->table = limbsmith_edwards25519_odd + (i * BASE_ENTRIES * WEIGHT * BYTES);
        fixed->members = WEIGHT;
        const size_t first = recode_var(terms[i].digits, own[i], BYTES, OWN_WIDTH, signs[i]);
        const size_t second =
            recode_var(fixed->digits, vs + (i * (BYTES / 2)), BYTES / 2, BASE_WIDTH, 1);
        places = first > places ? first : places;
        places = second > places ? second : places;
    }
    LIMBSMITH_CHOOSE_FOR_ONE_JOB(path, BYTES)
    return path->sums_to_neutral_var(terms, places);
}
