/* The plan of sntrup761's encoding of digits.
 *
 * A level joins neighbours into one number, x0 + m x1, and sheds low bytes until the radix is below
 * 2^14 again. What is left goes to the next level. All digits of a level but the last have the same
 * radix, m.
 */
#ifndef LIMBSMITH_SNTRUP_RADIX_H
#define LIMBSMITH_SNTRUP_RADIX_H

#include <stdint.h>

/* The levels that halve the count, and one for the digit that is left. */
#define RADIX_LEVELS 11
/* The longest encoding. */
#define RADIX_MOST_BYTES 1158
/* Whole vectors reach at most this many digits or bytes too far. */
#define RADIX_SLACK 64

/* What steers the code is in whole words. At -Os, gcc loads a half into a register that still holds
 * part of a secret, and the taint check cannot tell the two apart. */
struct radix_level {
    /* The digits that come in, their radix, and that of the last. */
    uint32_t count;
    uint16_t m, last_m;
    /* The bytes that a pair sheds; and that the last digit does, with its partner if it has one. */
    uint32_t shed, last_shed;
    /* With 2^(s+1) < m <= 2^(s+2), these are 2^(16-s) and floor(2^(17+s) / m). */
    uint16_t scale, reciprocal;
};

struct radix {
    uint16_t bytes;
    struct radix_level levels[RADIX_LEVELS];
};

/* For 761 digits below 4591, and below 1531. */
extern const struct radix limbsmith_sntrup_whole, limbsmith_sntrup_rounded;

#endif
