/* Little-endian words at any address. */
#ifndef LIMBSMITH_BYTES_H
#define LIMBSMITH_BYTES_H

#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define LIMBSMITH_LITTLE_ENDIAN 1
#else
#define LIMBSMITH_LITTLE_ENDIAN 0
#endif

static inline uint64_t limbsmith_load64(const uint8_t *in)
{
    uint64_t x = 0;
    if (LIMBSMITH_LITTLE_ENDIAN) {
        memcpy(&x, in, sizeof x);
        return x;
    }
    for (size_t i = sizeof x; i-- > 0;) {
        x = x << 8 | in[i];
    }
    return x;
}

static inline void limbsmith_store64(uint8_t *out, uint64_t x)
{
    if (LIMBSMITH_LITTLE_ENDIAN) {
        memcpy(out, &x, sizeof x);
        return;
    }
    for (size_t i = 0; i < sizeof x; i++, x >>= 8) {
        out[i] = (uint8_t)x;
    }
}

#endif
