/* Writes a public scalar as a fraction of two short ones, by Euclid's algorithm in Lehmer's form.
 *
 * The search is only a guess. Generated arithmetic checks what it finds, and h / 1 serves
 * otherwise.
 */
#include <string.h>

#include "edwards25519.h"
#include "group.h"

#define LIMBS 9
#define HALF_BITS 128
/* A round looks at the top 63 bits, and stops while this many are left: its factors then fit. */
#define SPARE_BITS 35
#define MOST_ROUNDS 8

/* In two's complement. */
typedef struct {
    uint32_t limbs[LIMBS];
} number;

/* u = v h modulo 8 l, and u is not negative. */
typedef struct {
    number u, v;
} row;

/* The top bits of a row's u, and that row as a sum of multiples of two others; the factors are in
 * two's complement. */
typedef struct {
    uint64_t top, first, second;
} sketch;

static number from_bytes(const uint8_t *bytes)
{
    number x = {{0}};
    for (size_t i = 0; i < BYTES; i += 4) {
        x.limbs[i >> 2] = bytes[i] | (uint32_t)bytes[i + 1] << 8 | (uint32_t)bytes[i + 2] << 16 |
                          (uint32_t)bytes[i + 3] << 24;
    }
    return x;
}

static void to_bytes(uint8_t *bytes, const number *x)
{
    for (size_t i = 0; i < BYTES; i++) {
        bytes[i] = (uint8_t)(x->limbs[i >> 2] >> (8 * (i & 3)));
    }
}

static int is_negative(const number *x)
{
    return (int)(x->limbs[LIMBS - 1] >> 31);
}

static unsigned length_var(const number *x)
{
    for (unsigned i = LIMBS; i-- > 0;) {
        if (x->limbs[i] != 0) {
            unsigned top = 0;
            for (unsigned step = 16; step > 0; step >>= 1) {
                top += step * (x->limbs[i] >> (top + step) != 0);
            }
            return (32 * i) + top + 1;
        }
    }
    return 0;
}

/* The 64 bits from `place` up, which is below 224. */
static uint64_t bits_from(const number *x, unsigned place)
{
    const uint32_t *at = x->limbs + (place >> 5);
    const uint64_t high = (uint64_t)at[2] << 32 | at[1];
    return high << (32 - (place & 31)) | (uint64_t)at[0] >> (place & 31);
}

static void combine(number *r, uint64_t m, const number *x, uint64_t n, const number *y)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t sum = 0;
    for (size_t i = 0; i < LIMBS; i++) {
        sum += (m * x->limbs[i]) + (n * y->limbs[i]);
        r->limbs[i] = (uint32_t)sum;
        sum = ((sum ^ sign) >> 32) - (sign >> 32);
    }
}

static void negate(number *x)
{
    combine(x, UINT64_MAX, x, 0, x);
}

static void fill_in_var(row *r, const sketch *s, const row *first, const row *second)
{
    combine(&r->u, s->first, &first->u, s->second, &second->u);
    combine(&r->v, s->first, &first->v, s->second, &second->v);
    if (is_negative(&r->u)) {
        negate(&r->u);
        negate(&r->v);
    }
}

/* Takes shifted copies of the smaller from the larger, until the smaller is below 2^least. The
 * choices are made by masks, because no branch predictor could foresee them. */
static void shorten_var(sketch *larger, sketch *smaller, unsigned least)
{
    sketch a = *larger;
    sketch b = *smaller;
    while (a.top >> least != 0 && b.top >> least != 0) {
        const uint64_t swap = 0 - (uint64_t)(a.top < b.top);
        const sketch moved = {(a.top ^ b.top) & swap, (a.first ^ b.first) & swap,
                              (a.second ^ b.second) & swap};
        a = (sketch){a.top ^ moved.top, a.first ^ moved.first, a.second ^ moved.second};
        b = (sketch){b.top ^ moved.top, b.first ^ moved.first, b.second ^ moved.second};

        unsigned shift = (a.top >> 1 >= b.top) + (a.top >> 2 >= b.top) + (a.top >> 3 >= b.top);
        if (a.top >> 4 >= b.top) {
            while (a.top >> shift >> 1 >= b.top) {
                shift++;
            }
        }
        a.top -= b.top << shift;
        a.first -= b.first << shift;
        a.second -= b.second << shift;
    }
    *larger = a.top < b.top ? b : a;
    *smaller = a.top < b.top ? a : b;
}

/* The two rows stay a basis, so one of them has an odd v. */
static row guess_var(const uint8_t *h)
{
    row larger = {from_bytes(limbsmith_edwards25519_points), {{0}}};
    row smaller = {from_bytes(h), {{1}}};
    for (unsigned round = 0; round < MOST_ROUNDS && length_var(&smaller.u) > HALF_BITS; round++) {
        const unsigned length = length_var(&larger.u);
        if (length <= HALF_BITS || length > 8 * BYTES) {
            break;
        }
        const unsigned place = length - 63;
        const row first = larger;
        const row second = smaller;
        sketch a = {bits_from(&first.u, place), 1, 0};
        sketch b = {bits_from(&second.u, place), 0, 1};
        shorten_var(&a, &b, place + SPARE_BITS < HALF_BITS ? HALF_BITS - place : SPARE_BITS);
        fill_in_var(&larger, &a, &first, &second);
        fill_in_var(&smaller, &b, &first, &second);
    }
    return smaller.v.limbs[0] & 1 ? smaller : larger;
}

static int is_fraction_var(const uint8_t *u, const uint8_t *v, const uint8_t *h, int sign)
{
    static const uint8_t zero[BYTES] = {0};
    uint8_t product[BYTES];
    limbsmith_sc25519_mul_add(product, v, h, sign < 0 ? u : zero);
    const unsigned modulo_8 = (unsigned)(u[0] - (sign * v[0] * h[0])) & 7;
    const int is_below_l = v[BYTES - 1] >> 4 == 0;
    return memcmp(product, sign < 0 ? zero : u, BYTES) == 0 && modulo_8 == 0 && (v[0] & 1) &&
           is_below_l;
}

int limbsmith_sc25519_fraction_var(uint8_t *u, uint8_t *v, const uint8_t *h)
{
    row found = guess_var(h);
    const int sign = is_negative(&found.v) ? -1 : 1;
    if (sign < 0) {
        negate(&found.v);
    }
    to_bytes(u, &found.u);
    to_bytes(v, &found.v);
    if (is_fraction_var(u, v, h, sign)) {
        return sign;
    }
    memcpy(u, h, BYTES);
    memset(v, 0, BYTES);
    v[0] = 1;
    return 1;
}
