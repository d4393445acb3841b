/* What the benchmark of Ed25519 calls in each contestant. Each call does ITEMS packed items, and
 * returns nonzero on success. A secret is a seed and then its public key. */
#ifndef ED25519_H
#define ED25519_H

#include <stddef.h>
#include <stdint.h>

#define ITEMS ((size_t)64)
#define MESSAGE_BYTES ((size_t)64)

/* Untimed set-up. */
int shim_prepare(const uint8_t *secrets);

/* A shim defines these two for item i. */
static int sign(size_t i, uint8_t *sig, const uint8_t *msg, const uint8_t *secret);
static int verify(size_t i, const uint8_t *sig, const uint8_t *msg, const uint8_t *pub);

/* NOLINTBEGIN(misc-definitions-in-headers): a shim is one file. */
int shim_sign(uint8_t *sigs, const uint8_t *msgs, const uint8_t *secrets)
{
    int fine = 1;
    for (size_t i = 0; i < ITEMS; i++) {
        fine &= sign(i, sigs + (64 * i), msgs + (MESSAGE_BYTES * i), secrets + (64 * i));
    }
    return fine;
}

int shim_verify(const uint8_t *sigs, const uint8_t *msgs, const uint8_t *secrets)
{
    int fine = 1;
    for (size_t i = 0; i < ITEMS; i++) {
        fine &= verify(i, sigs + (64 * i), msgs + (MESSAGE_BYTES * i), secrets + (64 * i) + 32);
    }
    return fine;
}
/* NOLINTEND(misc-definitions-in-headers) */

#endif
