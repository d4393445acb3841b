#include "harness.h"
#include "p192_curve.h"
#include "p256_curve.h"
#include "sec1_sources.h"

/* The peers are public. Among the checkers' secrets, zeros and ones are out of range. */
static uint8_t nist_peers[MOST_ITEMS * LIMBSMITH_P256_PUBLIC_BYTES];
static uint8_t nist_key[LIMBSMITH_P256_SECRET_BYTES];

static const uint8_t *nist_repeated(const uint8_t *point, size_t length)
{
    for (size_t i = 0; i < items; i++) {
        memcpy(nist_peers + (i * length), point, length);
    }
    return nist_peers;
}

#define P256_PEERS nist_repeated(limbsmith_p256_curve_base, LIMBSMITH_P256_PUBLIC_BYTES)
#define P192_PEERS nist_repeated(limbsmith_p192_curve_base, LIMBSMITH_P192_PUBLIC_BYTES)
#define KEPT(call)                                                                                 \
    keep_next_draw = 1;                                                                            \
    STATUS(call)

/* clang-format off */
CASE(p256, STATUS(limbsmith_p256(out, secret, P256_PEERS, 65)))
CASE(p256_public, STATUS(limbsmith_p256_public(out, secret)); PUBLIC(out, 65))
CASE(p256_keypair, KEPT(limbsmith_p256_keypair(out, nist_key)); PUBLIC(out, 65))
CASE(p256_keypair_with_rng, STATUS(limbsmith_p256_keypair_with_rng(out, nist_key, sec1_failing, 0)))
CASE(p256_batch, STATUS(limbsmith_p256_batch(out, status, secret, P256_PEERS, items)))
CASE(p192, STATUS(limbsmith_p192(out, secret, P192_PEERS, 49)))
CASE(p192_public, STATUS(limbsmith_p192_public(out, secret)); PUBLIC(out, 49))
CASE(p192_keypair, KEPT(limbsmith_p192_keypair(out, nist_key)); PUBLIC(out, 49))
CASE(p192_keypair_with_rng, STATUS(limbsmith_p192_keypair_with_rng(out, nist_key, sec1_failing, 0)))
CASE(p192_batch, STATUS(limbsmith_p192_batch(out, status, secret, P192_PEERS, items)))
/* clang-format on */
