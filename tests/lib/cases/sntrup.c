#include "harness.h"

static uint8_t sntrup_keys[2 * LIMBSMITH_SNTRUP761_SECRET_BYTES];

/* The cases with the system's source go on from where these stop. */
static int sntrup_failing(void *ctx, uint8_t *bytes, size_t n)
{
    return secret_rng(ctx, bytes, n) + 1;
}

#define KEYS(count, call)                                                                          \
    keep_next_draw = count;                                                                        \
    STATUS(call);                                                                                  \
    PUBLIC(out, (size_t)(count) * LIMBSMITH_SNTRUP761_PUBLIC_BYTES)
#define ENCAPSULATED(call)                                                                         \
    STATUS(call);                                                                                  \
    PUBLIC(out, LIMBSMITH_SNTRUP761_CIPHERTEXT_BYTES)
/* Even the peer's bytes count as secret here. */
#define PEER (secret + 4096)

/* clang-format off */
CASE(sntrup761_keypair, KEYS(1, limbsmith_sntrup761_keypair(out, sntrup_keys)))
CASE(sntrup761_keypair_with_rng, STATUS(limbsmith_sntrup761_keypair_with_rng(out, sntrup_keys, sntrup_failing, 0)))
CASE(sntrup761_keypair_batch, KEYS(2, limbsmith_sntrup761_keypair_batch(out, sntrup_keys, 2)))
CASE(sntrup761_keypair_batch_with_rng, STATUS(limbsmith_sntrup761_keypair_batch_with_rng(out, sntrup_keys, 2, sntrup_failing, 0)))
CASE(sntrup761_encapsulate, ENCAPSULATED(limbsmith_sntrup761_encapsulate(out, sntrup_keys, PEER)))
CASE(sntrup761_encapsulate_with_rng, STATUS(limbsmith_sntrup761_encapsulate_with_rng(out, sntrup_keys, PEER, sntrup_failing, 0)))
CASE(sntrup761_decapsulate, STATUS(limbsmith_sntrup761_decapsulate(out, PEER, secret)))
CASE(sntrup4591761_keypair, KEYS(1, limbsmith_sntrup4591761_keypair(out, sntrup_keys)))
CASE(sntrup4591761_keypair_with_rng, STATUS(limbsmith_sntrup4591761_keypair_with_rng(out, sntrup_keys, sntrup_failing, 0)))
CASE(sntrup4591761_keypair_batch, KEYS(2, limbsmith_sntrup4591761_keypair_batch(out, sntrup_keys, 2)))
CASE(sntrup4591761_keypair_batch_with_rng, STATUS(limbsmith_sntrup4591761_keypair_batch_with_rng(out, sntrup_keys, 2, sntrup_failing, 0)))
CASE(sntrup4591761_encapsulate, ENCAPSULATED(limbsmith_sntrup4591761_encapsulate(out, sntrup_keys, PEER)))
CASE(sntrup4591761_encapsulate_with_rng, STATUS(limbsmith_sntrup4591761_encapsulate_with_rng(out, sntrup_keys, PEER, sntrup_failing, 0)))
CASE(sntrup4591761_decapsulate, STATUS(limbsmith_sntrup4591761_decapsulate(out, PEER, secret)))
/* clang-format on */
