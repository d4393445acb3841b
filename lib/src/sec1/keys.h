/* One curve's description and key pairs. Define CURVE(suffix) as limbsmith_NAME followed by the
 * suffix; include its constants, and then this file. */
#include "random.h"
#include "sec1/sec1.h"

enum { SECRET_BYTES = sizeof CURVE(_curve_order), PUBLIC_BYTES = sizeof CURVE(_curve_base) };
_Static_assert(SECRET_BYTES <= SEC1_MAX_BYTES, "a secret has room");

static const struct sec1_curve keys = {
    .bytes = SECRET_BYTES,
    .order = CURVE(_curve_order),
    .base = CURVE(_curve_base),
};

int CURVE(_keypair_with_rng)(uint8_t pub[PUBLIC_BYTES], uint8_t secret[SECRET_BYTES],
                             limbsmith_rng rng, void *ctx)
{
    const int code = limbsmith_sec1_draw(&keys, pub, secret, rng, ctx);
    return code == LIMBSMITH_OK ? CURVE(_public)(pub, secret) : code;
}

int CURVE(_keypair)(uint8_t pub[PUBLIC_BYTES], uint8_t secret[SECRET_BYTES])
{
    return CURVE(_keypair_with_rng)(pub, secret, limbsmith_system_rng, NULL);
}
