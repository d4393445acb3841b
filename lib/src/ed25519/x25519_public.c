/* X25519's public keys. Its curve is edwards25519 in other coordinates, with the same base point.
 */
#include "group.h"
#include "limbsmith.h"
#include "secret.h"

void limbsmith_x25519_public_batch(uint8_t *pubs, const uint8_t *secrets, size_t n)
{
#if defined(LIMBSMITH_FREESTANDING)
    /* The ladder is slower, but needs no table of 78 KiB. It cannot fail on the base point. */
    static const uint8_t BASE_U[BYTES] = {9};
    for (size_t at = 0; at < n * BYTES; at += BYTES) {
        (void)limbsmith_x25519(pubs + at, secrets + at, BASE_U);
    }
#else
    limbsmith_edwards25519_base_u(pubs, secrets, n);
#endif
    limbsmith_declassify(pubs, n * BYTES);
}

void limbsmith_x25519_public(uint8_t pub[32], const uint8_t secret[32])
{
    limbsmith_x25519_public_batch(pub, secret, 1);
}
