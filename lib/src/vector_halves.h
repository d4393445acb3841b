/* Vectors of unsigned 16-bit halves, for the targets of vector.h that vector_targets.h equips.
 *
 * `halves` takes C's operators. In plain C it is one number, which C widens as it computes: assign
 * a result that may have wrapped before shifting it right.
 */
#ifndef LIMBSMITH_VECTOR_HALVES_H
#define LIMBSMITH_VECTOR_HALVES_H

#include "secret.h"
#include "vector.h"

#if VECTOR_LANES == 1

typedef uint16_t halves;
#define HALVES ((size_t)1)

#define VECTOR_HALF_HIGH(a, b) ((uint32_t)(a) * (b) >> 16)
#define VECTOR_HALF_MIN(a, b) halves_min(a, b)
#define VECTOR_HALF_WIDEN(p) (*(p))
#define VECTOR_HALF_NARROW(p, v) (*(p) = (uint8_t)(v))
#define HALVES_ZIP(a, b, upper) ((upper) ? (b) : (a))
#define HALVES_UNZIP(a, b, odd) ((odd) ? (b) : (a))
#define HALVES_READ(p) ((halves)((p)[0] | (p)[1] << 8))
#define HALVES_WRITE(p, v) ((p)[0] = (uint8_t)(v), (p)[1] = (uint8_t)((v) >> 8))

static inline halves halves_min(uint32_t a, uint32_t b)
{
    return (halves)(b + ((a - b) & limbsmith_barrier((a - b) >> 16)));
}

#else

typedef vector_of_halves halves;
#define HALVES ((size_t)2 * VECTOR_LANES)

/* The lower (0) or upper (1) part of a0 b0 a1 b1 ...; the even (0) or odd (1) ones of a, then b. */
#define HALVES_ZIPPED(i, upper) (((i) >> 1) + ((upper) * VECTOR_LANES) + (((i) & 1) * HALVES))
#define HALVES_UNZIPPED(i, odd) ((2 * (i)) + (odd))
#define HALVES_PICK(a, b, f, x) ((halves)VECTOR_PICK(halves, a, b, VECTOR_EACH_HALF(f, x, 0)))
#define HALVES_ZIP(a, b, upper) HALVES_PICK(a, b, HALVES_ZIPPED, upper)
#define HALVES_UNZIP(a, b, odd) HALVES_PICK(a, b, HALVES_UNZIPPED, odd)

/* Little-endian, at any address. */
#define HALVES_READ(p) ((halves)VECTOR_LOAD(p))
#define HALVES_WRITE(p, v) VECTOR_STORE(p, (vector)(v))

#endif

#define HALVES_SPLAT(x) ((halves)((halves){0} + (uint16_t)(x)))

/* From and to an array of 16-bit numbers, signed or not. */
VECTOR_INLINE halves halves_load(const void *p)
{
    halves v;
    memcpy(&v, p, sizeof v);
    return v;
}

VECTOR_INLINE void halves_store(void *p, halves v)
{
    memcpy(p, &v, sizeof v);
}

/* Stores a0 b0 a1 b1 ... */
VECTOR_INLINE void halves_store_zipped(uint16_t *p, halves a, halves b)
{
    halves_store(p, HALVES_ZIP(a, b, 0));
    halves_store(p + HALVES, HALVES_ZIP(a, b, 1));
}

/* floor(a b / 2^16) */
VECTOR_INLINE halves halves_high(halves a, halves b)
{
    return (halves)VECTOR_HALF_HIGH(a, b);
}

/* x mod m, for x < 2m. */
VECTOR_INLINE halves halves_reduce_once(halves x, halves m)
{
    const halves less = x - m;
    return (halves)VECTOR_HALF_MIN(x, less);
}

#endif
