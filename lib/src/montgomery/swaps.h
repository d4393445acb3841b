/* What steers a ladder for one scalar. */
#ifndef LIMBSMITH_MONTGOMERY_SWAPS_H
#define LIMBSMITH_MONTGOMERY_SWAPS_H

#include <stddef.h>
#include <stdint.h>

/* For each of the scalar's low `bits`, from the top: 1 if it differs from the one above. */
static inline void limbsmith_ladder_swaps(uint8_t *swaps, const uint8_t *scalar, size_t bits)
{
    unsigned above = 0;
    while (bits-- > 0) {
        const unsigned bit = (unsigned)scalar[bits >> 3] >> (bits & 7) & 1U;
        *swaps++ = (uint8_t)(bit ^ above);
        above = bit;
    }
}

#endif
