/* What the benchmark calls in each peer. A shim uses only its library's public interface. */
#ifndef SHIM_H
#define SHIM_H

#include <stddef.h>
#include <stdint.h>

/* 32 for X25519, and 56 for X448. */
#ifndef KEY_BYTES
#define KEY_BYTES 32
#endif

#ifndef PAIRS
#define PAIRS 64
#endif

#define BATCH ((size_t)PAIRS)
#define BYTES ((size_t)KEY_BYTES)

/* Untimed set-up for a batch. Nonzero if the peer can run on this CPU. */
int shim_prepare(const uint8_t *secrets, const uint8_t *peers);

/* The BATCH exchanges that were prepared. Nonzero on success. */
int shim_exchange(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers);

/* The public keys of BATCH secrets. Nonzero on success. */
int shim_public(uint8_t *pubs, const uint8_t *secrets);

#endif
