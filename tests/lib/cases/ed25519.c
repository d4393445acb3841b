#include "harness.h"

/* Verification takes no secret. This is the third test of RFC 8032, section 7.1. */
static const uint8_t ed25519_pub[] =
    "\xfc\x51\xcd\x8e\x62\x18\xa1\xa3\x8d\xa4\x7e\xd0\x02\x30\xf0\x58"
    "\x08\x16\xed\x13\xba\x33\x03\xac\x5d\xeb\x91\x15\x48\x90\x80\x25";
static const uint8_t ed25519_msg[] = "\xaf\x82";
static const uint8_t ed25519_sig[] =
    "\x62\x91\xd6\x57\xde\xec\x24\x02\x48\x27\xe6\x9c\x3a\xbe\x01\xa3"
    "\x0c\xe5\x48\xa2\x84\x74\x3a\x44\x5e\x36\x80\xd7\xdb\x5a\xc3\xac"
    "\x18\xff\x9b\x53\x8d\x16\xf2\x90\xae\x67\xf7\x60\x98\x4d\xc6\x59"
    "\x4a\x7c\x15\xe9\x71\x6e\xd2\x8d\xc0\x27\xbe\xce\xea\x1e\xc4\x0a";
static const uint8_t *const ed25519_seed = secret;
static uint8_t ed25519_drawn[64];

/* The message is secret too, and fills more than a block of the hash. */
/* clang-format off */
CASE(ed25519_keypair_from_seed, limbsmith_ed25519_keypair_from_seed(out, ed25519_drawn, ed25519_seed); PUBLIC(out, 32))
CASE(ed25519_keypair, STATUS(limbsmith_ed25519_keypair(out, ed25519_drawn)); PUBLIC(out, 32))
CASE(ed25519_keypair_with_rng, STATUS(limbsmith_ed25519_keypair_with_rng(out, ed25519_drawn, secret_rng, 0)))
CASE(ed25519_sign, limbsmith_ed25519_sign(out, secret + 64, 230, secret); PUBLIC(out, 64))
CASE(ed25519_verify, STATUS(limbsmith_ed25519_verify(ed25519_sig, ed25519_msg, 2, ed25519_pub)))
/* clang-format on */
