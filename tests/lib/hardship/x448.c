#include "hardship.h"

#define BYTES ((size_t)56)

EXERCISE(x448)
{
    uint8_t *secret = guarded(BYTES, gap, at_end);
    uint8_t *peer = guarded(BYTES, gap, at_end);
    uint8_t *out = guarded(BYTES, gap, at_end);
    uint8_t *pub = guarded(BYTES, gap, at_end);

    (void)n;
    require(limbsmith_x448_keypair(pub, secret) == LIMBSMITH_OK);
    memset(peer, 0, BYTES);
    peer[0] = 5;
    require(limbsmith_x448(out, secret, peer) == LIMBSMITH_OK);
    require(memcmp(out, pub, BYTES) == 0);
}
