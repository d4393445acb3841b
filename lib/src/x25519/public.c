/* X25519's public keys, as exchanges with the base point. */
#include "limbsmith.h"
#include "secret.h"

#define BYTES ((size_t)32)
#define AT_ONCE ((size_t)16)

void limbsmith_x25519_public_batch(uint8_t *pubs, const uint8_t *secrets, size_t n)
{
    uint8_t bases[AT_ONCE * BYTES] = {0};
    for (size_t i = 0; i < AT_ONCE; i++) {
        bases[i * BYTES] = 9;
    }
    for (size_t i = 0; i < n; i += AT_ONCE) {
        /* A clamped scalar is never a multiple of the base point's order. */
        (void)limbsmith_x25519_batch(pubs + (i * BYTES), NULL, secrets + (i * BYTES), bases,
                                     n - i < AT_ONCE ? n - i : AT_ONCE);
    }
    limbsmith_declassify(pubs, n * BYTES);
}

void limbsmith_x25519_public(uint8_t pub[32], const uint8_t secret[32])
{
    limbsmith_x25519_public_batch(pub, secret, 1);
}
