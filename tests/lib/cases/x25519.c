#include "harness.h"

/* The peers are secret too, so that zeros make an exchange fail and other values do not. */
static const uint8_t *const peers = secret + ((size_t)32 * MOST_ITEMS);
static uint8_t drawn[32];

/* clang-format off */
CASE(x25519, STATUS(limbsmith_x25519(out, secret, peers)))
CASE(x25519_public, limbsmith_x25519_public(out, secret); PUBLIC(out, 32))
CASE(x25519_keypair, STATUS(limbsmith_x25519_keypair(out, drawn)); PUBLIC(out, 32))
CASE(x25519_keypair_with_rng, STATUS(limbsmith_x25519_keypair_with_rng(out, drawn, secret_rng, 0)))
CASE(x25519_batch, STATUS(limbsmith_x25519_batch(out, status, secret, peers, items)))
CASE(x25519_public_batch, limbsmith_x25519_public_batch(out, secret, items); PUBLIC(out, 32 * items))
/* clang-format on */
