/* What the prime and the binary curves share: the keys and encodings of SEC 1, all big-endian. */
#ifndef LIMBSMITH_SEC1_H
#define LIMBSMITH_SEC1_H

#include <stddef.h>
#include <stdint.h>

#include "limbsmith.h"

#define SEC1_MAX_BYTES ((size_t)32)
#define SEC1_UNCOMPRESSED 4

/* A secret and a coordinate both have `bytes` bytes. The base point is uncompressed. */
struct sec1_curve {
    size_t bytes;
    const uint8_t *order;
    const uint8_t *base;
};

/* out = a - b. Returns the borrow. */
uint32_t limbsmith_sec1_subtract(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t bytes);

/* 1 if a secret is from 1 to the order less 1, and else 0, without a branch. */
uint32_t limbsmith_sec1_in_range(const struct sec1_curve *curve, const uint8_t *secret);

/* Zeroes an output unless its code is 0, without a branch. Returns all ones if it did, else 0. */
int limbsmith_sec1_zero_if_failed(uint8_t *out, size_t length, int code);

/* Draws a secret in range, or fails with LIMBSMITH_ERROR_RANDOM and zeroes both keys. */
int limbsmith_sec1_draw(const struct sec1_curve *curve, uint8_t *pub, uint8_t *secret,
                        limbsmith_rng rng, void *ctx);

static inline int sec1_is_whole_var(const uint8_t *point, size_t length, size_t bytes)
{
    return length == 1 + (2 * bytes) && point[0] == SEC1_UNCOMPRESSED;
}

static inline int sec1_is_compressed_var(const uint8_t *point, size_t length, size_t bytes)
{
    return length == 1 + bytes && (point[0] == 2 || point[0] == 3);
}

static inline void sec1_reverse(uint8_t *out, const uint8_t *in, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        out[i] = in[n - 1 - i];
    }
}

#endif
