#include "harness.h"

static uint8_t x448_drawn[56];

/* The plain key pair runs this same function to its end, so here the source fails. */
static int x448_failing_rng(void *ctx, uint8_t *bytes, size_t n)
{
    return !secret_rng(ctx, bytes, n);
}

/* clang-format off */
CASE(x448, STATUS(limbsmith_x448(out, secret, secret + 56)))
CASE(x448_public, limbsmith_x448_public(out, secret); PUBLIC(out, 56))
CASE(x448_keypair, STATUS(limbsmith_x448_keypair(out, x448_drawn)); PUBLIC(out, 56))
CASE(x448_keypair_with_rng, STATUS(limbsmith_x448_keypair_with_rng(out, x448_drawn, x448_failing_rng, 0)))
/* clang-format on */
