#include "b233_curve.h"
#include "c2tnb191v1_curve.h"
#include "harness.h"
#include "sec1_sources.h"

static uint8_t binary_key[LIMBSMITH_B233_SECRET_BYTES];

/* Random bytes are nearly all out of range. This leaves zeros out of range, and the others in. */
static const uint8_t *binary_secret(void)
{
    memcpy(binary_key, secret, sizeof binary_key);
    binary_key[0] = 0;
    return binary_key;
}

#define B233(name, ...) STATUS(limbsmith_b233##name(out, __VA_ARGS__))
#define C191(name, ...) STATUS(limbsmith_c2tnb191v1##name(out, __VA_ARGS__))

/* clang-format off */
CASE(b233, B233(, binary_secret(), limbsmith_b233_curve_base, 61))
CASE(b233_public, B233(_public, secret); PUBLIC(out, 61))
CASE(b233_keypair, keep_next_draw = 1; B233(_keypair, binary_key); PUBLIC(out, 61))
CASE(b233_keypair_with_rng, B233(_keypair_with_rng, binary_key, sec1_failing, 0))
CASE(c2tnb191v1, C191(, binary_secret(), limbsmith_c2tnb191v1_curve_base, 49))
CASE(c2tnb191v1_public, C191(_public, secret); PUBLIC(out, 49))
CASE(c2tnb191v1_keypair, keep_next_draw = 1; C191(_keypair, binary_key); PUBLIC(out, 49))
CASE(c2tnb191v1_keypair_with_rng, C191(_keypair_with_rng, binary_key, sec1_failing, 0))
/* clang-format on */
