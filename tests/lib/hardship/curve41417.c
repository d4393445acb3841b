#include "hardship.h"

#define BYTES ((size_t)52)

/* The key pair that the curve41417.rs project publishes, and the base point. */
static const uint8_t SECRET[] = "\x3c\xe9\x11\x83\x62\xd8\x44\x96\x8a\x6b\xbf\x76\x5b"
"\xd2\x33\xb0\xda\x3b\x89\x04\x4b\xd8\xdb\xc4\x95\xe2"
"\xbc\x01\xdc\xaf\x1d\x9a\x42\x06\xd6\x6f\x9e\x4c\xfa"
"\xa2\x1d\xad\x2a\x00\x17\x94\x26\x81\xe5\x04\xb3\x57";
static const uint8_t PUBLIC[] = "\x8b\x1d\x99\x9e\xcb\xa5\x98\xac\xb7\x0d\xa4\x05\x99"
"\x65\xe6\xd1\x2c\x73\xc2\x78\xef\x6a\x58\xac\x45\xcb"
"\x5d\xe5\xd9\x7c\xc5\x43\xce\x1d\x04\xe2\xfd\x85\x48"
"\xe4\x16\x49\xe8\xca\x32\x72\x1d\xba\x47\x29\xa5\x09";
static const uint8_t BASE[BYTES] = {34, [BYTES - 1] = 0x80};

EXERCISE(curve41417)
{
    uint8_t *secret = guarded(BYTES, gap, at_end);
    uint8_t *peer = guarded(BYTES, gap, at_end);
    uint8_t *out = guarded(BYTES, gap, at_end);

    memcpy(secret, SECRET, BYTES);
    memcpy(peer, BASE, BYTES);
    if (n & 1) {
        require(limbsmith_curve41417(out, secret, peer) == LIMBSMITH_OK);
    } else {
        limbsmith_curve41417_public(out, secret);
    }
    require(memcmp(out, PUBLIC, BYTES) == 0);
    require(limbsmith_curve41417_keypair(peer, secret) == LIMBSMITH_OK);
}
