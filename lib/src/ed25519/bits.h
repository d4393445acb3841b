/* The size of a public word. */
#ifndef LIMBSMITH_ED25519_BITS_H
#define LIMBSMITH_ED25519_BITS_H

#include <stdint.h>

/* The place of the highest set bit. There must be one. */
static inline unsigned limbsmith_top_bit_var(uint64_t x)
{
#if defined(__GNUC__)
    return 63 ^ (unsigned)__builtin_clzll(x);
#else
    unsigned place = 0;
    while ((x >>= 1) != 0) {
        place++;
    }
    return place;
#endif
}

#endif
