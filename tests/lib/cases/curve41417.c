#include "harness.h"

/* The peer is public: this is the base point. The result, and so the status, is not. */
static const uint8_t curve41417_peer[52] = {34, [51] = 0x80};
static uint8_t curve41417_drawn[52];

/* clang-format off */
CASE(curve41417, STATUS(limbsmith_curve41417(out, secret, curve41417_peer)))
CASE(curve41417_public, limbsmith_curve41417_public(out, secret); PUBLIC(out, 52))
CASE(curve41417_keypair, STATUS(limbsmith_curve41417_keypair(out, curve41417_drawn)); PUBLIC(out, 52))
CASE(curve41417_keypair_with_rng, STATUS(limbsmith_curve41417_keypair_with_rng(out, curve41417_drawn, secret_rng, 0)))
/* clang-format on */
