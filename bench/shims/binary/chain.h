/* What the benchmark of GF(2^191) calls in each contestant. */
#ifndef CHAIN_H
#define CHAIN_H

#include <stddef.h>
#include <stdint.h>

#define ELEMENT_BYTES 24

#ifdef __cplusplus
extern "C" {
#endif

/* r = a b^count, by products that each wait for the last. Elements are little-endian.
 * Returns how many such chains ran side by side, or 0 on failure. */
int shim_chain(uint8_t *r, const uint8_t *a, const uint8_t *b, size_t count);

#ifdef __cplusplus
}
#endif

#endif
