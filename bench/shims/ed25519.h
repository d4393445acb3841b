/* What the benchmark of Ed25519 calls in each contestant. Each call does ITEMS packed items.
 * A secret is a seed and then its public key. */
#ifndef ED25519_H
#define ED25519_H

#include <stddef.h>
#include <stdint.h>

#define ITEMS ((size_t)64)
#define MESSAGE_BYTES ((size_t)64)

/* Untimed set-up. Nonzero on success. */
int shim_prepare(const uint8_t *secrets);

/* A shim defines these two for item i. They return 1 on success. */
static int sign(size_t i, uint8_t *sig, const uint8_t *msg, const uint8_t *secret);
static int verify(size_t i, const uint8_t *sig, const uint8_t *msg, const uint8_t *pub);

/* NOLINTBEGIN(misc-definitions-in-headers): a shim is one file. */
void shim_sign(uint8_t *sigs, const uint8_t *msgs, const uint8_t *secrets)
{
    for (size_t i = 0; i < ITEMS; i++) {
        (void)sign(i, sigs + (64 * i), msgs + (MESSAGE_BYTES * i), secrets + (64 * i));
    }
}

void shim_verify(uint8_t *accepted, const uint8_t *sigs, const uint8_t *msgs,
                 const uint8_t *secrets)
{
    for (size_t i = 0; i < ITEMS; i++) {
        const uint8_t *const pub = secrets + (64 * i) + 32;
        accepted[i] = (uint8_t)verify(i, sigs + (64 * i), msgs + (MESSAGE_BYTES * i), pub);
    }
}
/* NOLINTEND(misc-definitions-in-headers) */

#endif
