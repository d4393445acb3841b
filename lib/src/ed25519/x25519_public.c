/* X25519's public keys. Its curve is edwards25519 in other coordinates, with the same base point.
 */
#include "group.h"
#include "limbsmith.h"
#include "secret.h"

void limbsmith_x25519_public_batch(uint8_t *pubs, const uint8_t *secrets, size_t n)
{
    limbsmith_edwards25519_base_u(pubs, secrets, n);
    limbsmith_declassify(pubs, n * BYTES);
}

void limbsmith_x25519_public(uint8_t pub[32], const uint8_t secret[32])
{
    limbsmith_x25519_public_batch(pub, secret, 1);
}
