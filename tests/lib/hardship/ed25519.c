#include "hardship.h"

/* The third test of RFC 8032, section 7.1. */
static const uint8_t SEED[] = "\xc5\xaa\x8d\xf4\x3f\x9f\x83\x7b\xed\xb7\x44\x2f\x31\xdc\xb7\xb1"
                              "\x66\xd3\x85\x35\x07\x6f\x09\x4b\x85\xce\x3a\x2e\x0b\x44\x58\xf7";
static const uint8_t PUBLIC[] = "\xfc\x51\xcd\x8e\x62\x18\xa1\xa3\x8d\xa4\x7e\xd0\x02\x30\xf0\x58"
                                "\x08\x16\xed\x13\xba\x33\x03\xac\x5d\xeb\x91\x15\x48\x90\x80\x25";
static const uint8_t MESSAGE[] = "\xaf\x82";
static const uint8_t SIGNATURE[] =
    "\x62\x91\xd6\x57\xde\xec\x24\x02\x48\x27\xe6\x9c\x3a\xbe\x01\xa3"
    "\x0c\xe5\x48\xa2\x84\x74\x3a\x44\x5e\x36\x80\xd7\xdb\x5a\xc3\xac"
    "\x18\xff\x9b\x53\x8d\x16\xf2\x90\xae\x67\xf7\x60\x98\x4d\xc6\x59"
    "\x4a\x7c\x15\xe9\x71\x6e\xd2\x8d\xc0\x27\xbe\xce\xea\x1e\xc4\x0a";

EXERCISE(ed25519)
{
    uint8_t *seed = guarded(32, gap, at_end);
    uint8_t *pub = guarded(32, gap, at_end);
    uint8_t *secret = guarded(64, gap, at_end);
    uint8_t *sig = guarded(64, gap, at_end);
    uint8_t *msg = guarded(n, gap, at_end);

    memcpy(seed, SEED, sizeof SEED - 1);
    limbsmith_ed25519_keypair_from_seed(pub, secret, seed);
    require(memcmp(pub, PUBLIC, 32) == 0);
    limbsmith_ed25519_sign(sig, MESSAGE, 2, secret);
    require(memcmp(sig, SIGNATURE, 64) == 0);

    require(limbsmith_ed25519_keypair(pub, secret) == LIMBSMITH_OK);
    limbsmith_ed25519_sign(sig, msg, n, secret);
    require(limbsmith_ed25519_verify(sig, msg, n, pub) == LIMBSMITH_OK);
    msg[n - 1] ^= 1;
    require(limbsmith_ed25519_verify(sig, msg, n, pub) == LIMBSMITH_ERROR_FORGERY);
}
