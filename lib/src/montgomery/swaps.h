/* What steers a ladder for one scalar. */
#ifndef LIMBSMITH_MONTGOMERY_SWAPS_H
#define LIMBSMITH_MONTGOMERY_SWAPS_H

#include "bytes.h"

/* A byte for each bit of a little-endian scalar, from the top: 1 if it differs from the one above.
 */
static inline void limbsmith_ladder_swaps(uint8_t *swaps, const uint8_t *scalar, size_t bytes)
{
    for (unsigned above = 0; bytes-- > 0; above = scalar[bytes], swaps += 8) {
        const uint64_t changes = (uint8_t)(scalar[bytes] ^ (above << 8 | scalar[bytes]) >> 1);
        /* Copies that lie 9 bits apart put bit 7 - i at the top of byte i. */
        limbsmith_store64(swaps, (changes * 0x8040201008040201) >> 7 & 0x0101010101010101);
    }
}

#endif
