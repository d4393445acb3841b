/* Signed windows of a secret scalar, and the table look-ups that they steer. */
#ifndef LIMBSMITH_WINDOWS_H
#define LIMBSMITH_WINDOWS_H

#include <string.h>

#include "secret.h"

/* A window is worth `magnitude`, from 0 to 2^(width - 1), or minus that. */
typedef struct {
    uint32_t magnitude, negative;
} limbsmith_digit;

/* Booth's recoding of a little-endian scalar, with a width of at most 8. Digit i is worth
 * 2^(i width), and there must be digits for one bit more than the scalar has. */
static inline limbsmith_digit limbsmith_window(const uint8_t *scalar, size_t bytes, unsigned width,
                                               size_t i)
{
    /* With the bit below it, the window lies in two bytes of the scalar moved up by one byte. */
    const size_t start = (i * width) + 7;
    const size_t at = start >> 3;
    const uint32_t low = at > 0 && at <= bytes ? scalar[at - 1] : 0;
    const uint32_t high = at < bytes ? scalar[at] : 0;
    const uint32_t mask = (2U << width) - 1;
    const uint32_t bits = (low | high << 8) >> (start & 7) & mask;
    const uint32_t negative = bits >> width;
    const uint32_t folded = (bits ^ limbsmith_barrier(0 - negative)) & mask;
    return (limbsmith_digit){(folded + 1) >> 1, negative};
}

/* Copies entry `index` of a table, reading all of it; or zeros, if there is no such entry. `bytes`
 * is the size of an entry, and at least 8. The caller must wipe the stack below it. */
void limbsmith_look_up(void *out, const void *table, size_t bytes, uint32_t count, uint32_t index);

#endif
