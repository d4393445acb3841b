/* Key exchange on Curve41417: the protocol around the generated steps, and the choice of path. */
#include <string.h>

#include "curve41417_constants.h"
#include "limbsmith.h"
#include "paths.h"
#include "random.h"
#include "secret.h"
#include "windows.h"

#define BYTES ((size_t)52)
#define BITS 414
#define WIDTH 5
#define WINDOWS ((BITS / WIDTH) + 1)
#define MULTIPLES ((1U << (WIDTH - 1)) + 1)
#define MAX_LANES 8

/* Extended coordinates as encodings, which is how a point passes from one path to another. There
 * is room for a whole vector. */
enum { X = 0, Y = BYTES, Z = 2 * BYTES, T = 3 * BYTES };
struct point {
    uint8_t bytes[MAX_LANES * BYTES];
};
static const struct point NEUTRAL = {{[Y] = 1, [Z] = 1}};

/* A path without `encode` and `decode_var` leaves them to a lower one. */
struct path {
    int exists;
    void (*multiply)(struct point *, const uint8_t *);
    int (*decode_var)(struct point *, const uint8_t *);
    void (*encode)(uint8_t *, const struct point *);
    void (*wipe_stack)(void);
};

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "curve41417/path.h"
#include "fe41417_paths.h"

static const struct path *path_for_encodings(void)
{
    const struct path *path;
    LIMBSMITH_CHOOSE_PATH(path, path->encode != NULL)
    return path;
}

/* Encodes the point times the clamped secret, and wipes the point. */
static void multiply(uint8_t *encoding, const uint8_t *secret, struct point *point)
{
    const struct path *path;
    uint8_t scalar[BYTES];

    LIMBSMITH_CHOOSE_PATH(path, 1)
    memcpy(scalar, secret, BYTES);
    scalar[0] &= 0xf8;
    scalar[BYTES - 1] = (scalar[BYTES - 1] & 0x3f) | 0x20;
    path->multiply(point, scalar);
    path_for_encodings()->encode(encoding, point);
    path->wipe_stack();
    limbsmith_wipe(scalar, sizeof scalar);
    limbsmith_wipe(point, sizeof *point);
}

int limbsmith_curve41417(uint8_t shared[52], const uint8_t secret[52], const uint8_t peer[52])
{
    struct point point;

    if (path_for_encodings()->decode_var(&point, peer) != 0) {
        memset(shared, 0, BYTES);
        return LIMBSMITH_ERROR_INVALID_POINT;
    }
    multiply(shared, secret, &point);
    /* The neutral element is encoded as 1. Its bit is taken off, and given back to any other. */
    shared[0] ^= 1;
    int code = limbsmith_code_if_zero(shared, BYTES, LIMBSMITH_ERROR_ZERO_RESULT);
    shared[0] ^= (uint8_t)(~(uint32_t)code >> 31);
    limbsmith_declassify(&code, sizeof code);
    return code;
}

void limbsmith_curve41417_public(uint8_t pub[52], const uint8_t secret[52])
{
    struct point point = NEUTRAL;

    memcpy(point.bytes, limbsmith_curve41417_constants_base,
           sizeof limbsmith_curve41417_constants_base);
    multiply(pub, secret, &point);
    limbsmith_declassify(pub, BYTES);
}

int limbsmith_curve41417_keypair_with_rng(uint8_t pub[52], uint8_t secret[52], limbsmith_rng rng,
                                          void *ctx)
{
    if (rng(ctx, secret, BYTES) != 0) {
        limbsmith_wipe(secret, BYTES);
        limbsmith_wipe(pub, BYTES);
        return LIMBSMITH_ERROR_RANDOM;
    }
    limbsmith_curve41417_public(pub, secret);
    return LIMBSMITH_OK;
}

int limbsmith_curve41417_keypair(uint8_t pub[52], uint8_t secret[52])
{
    return limbsmith_curve41417_keypair_with_rng(pub, secret, limbsmith_system_rng, NULL);
}
