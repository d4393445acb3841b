/* What the benchmark of the NIST curves calls in each peer, through its public interface. */
#ifndef NIST_H
#define NIST_H

#include <stddef.h>
#include <stdint.h>

#define BATCH ((size_t)64)

/* Untimed: imports the secret keys of P-192 or P-256, which have 24 or 32 bytes. Nonzero if the
 * peer can run that curve on this CPU. */
int shim_prepare(size_t bytes, const uint8_t *secrets, const uint8_t *peers);

/* BATCH exchanges with uncompressed points. Nonzero on success. */
int shim_ecdh(uint8_t *shared, const uint8_t *peers);

#endif
