/* What each target offers to Streamlined NTRU Prime, in Z[x]/(x^761 - x - 1) modulo 4591 and 3.
 * No branch or address in any of it depends on a coefficient or on a byte. */
#ifndef LIMBSMITH_SNTRUP_PATH_H
#define LIMBSMITH_SNTRUP_PATH_H

#include <stddef.h>
#include <stdint.h>

#include "radix.h"

enum { P = 761, Q = 4591, WEIGHT = 286, HALF_Q = (Q - 1) / 2, PADDED = 768 };

/* The encoding of a small polynomial has two bits for each coefficient, plus 1. */
#define SMALL_BYTES ((size_t)191)
/* A sampler takes a 32-bit word for each coefficient. */
#define SAMPLE_BYTES ((size_t)4 * P)

/* Centred coefficients, and zeros after the first P. */
typedef struct {
    _Alignas(64) int16_t at[PADDED];
} polynomial;

/* Unsigned numbers on their way to or from an encoding. Those after the first P mean nothing. */
typedef struct {
    _Alignas(64) uint16_t at[PADDED + RADIX_SLACK];
} digits;

/* Random bytes. Those after the first SAMPLE_BYTES mean nothing. */
typedef struct {
    _Alignas(64) uint8_t at[4 * PADDED];
} sample;

struct sntrup_path {
    /* The generated kernels. An inversion returns 0 if there is no inverse. */
    void (*mul)(int16_t *r, const int16_t *a, const int16_t *b);
    void (*mul_small)(int16_t *r, const int16_t *a, const int16_t *small);
    unsigned (*invert)(int16_t *r, const int16_t *a);
    unsigned (*invert_mod3)(int16_t *r, const int16_t *a);

    /* r = (times x + plus) mod Q - HALF_Q for PADDED 16-bit numbers x; the sum lies in 0..65535. */
    void (*centre)(polynomial *r, const void *x, uint16_t times, uint16_t plus);
    /* r = a + HALF_Q */
    void (*lift)(digits *r, const polynomial *a);
    /* r = (a + HALF_Q) / 3, to the nearest. */
    void (*round)(digits *r, const polynomial *a);
    /* r = a mod 3, centred. */
    void (*mod3)(polynomial *r, const polynomial *a);
    /* r = a b mod 3, for coefficients in -1..1. */
    void (*mul_mod3)(polynomial *r, const polynomial *a, const polynomial *b);
    /* How many coefficients of a small polynomial are not zero. */
    uint32_t (*weight)(const polynomial *a);

    void (*encode_small)(uint8_t out[SMALL_BYTES], const polynomial *a);
    /* Bytes that no encoder writes give coefficients of 2. */
    void (*decode_small)(polynomial *r, const uint8_t in[SMALL_BYTES]);
    /* This overwrites the digits. */
    void (*encode)(uint8_t *out, digits *d, const struct radix *radix);
    /* Any bytes give digits below the radix. */
    void (*decode)(digits *d, const uint8_t *in, const struct radix *radix);

    void (*sample_small)(polynomial *r, const sample *random);
    /* The encoding of a polynomial with WEIGHT coefficients of 1 or -1. The words are sorted as
     * unsigned numbers after an XOR with `order`, and overwritten. */
    void (*sample_short)(uint8_t out[SMALL_BYTES], sample *random, uint32_t order);
};

#endif
