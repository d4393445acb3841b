/* Key exchange on Curve41417: the protocol around the generated steps, and the choice of path. */
#include <string.h>

#include "curve41417_constants.h"
#include "limbsmith.h"
#include "paths.h"
#include "secret.h"
#include "windows.h"

#define BYTES ((size_t)52)
#define BITS 414
#define WIDTH 5
#define WINDOWS ((BITS / WIDTH) + 1)
#define MULTIPLES ((1U << (WIDTH - 1)) + 1)
#define MAX_LANES 8
#define CURVE_A limbsmith_curve41417_constants_a
#define CURVE_D limbsmith_curve41417_constants_d

/* The members of a generated point as encodings, which is how it passes from one path to another.
 * The last three count only where the root is deferred. There is room for a whole vector. */
enum {
    X = 0,
    T = BYTES,
    Y = 2 * BYTES,
    Z = 3 * BYTES,
    SX = 4 * BYTES,
    ST = 5 * BYTES,
    POWER = 6 * BYTES
};
struct point {
    uint8_t bytes[MAX_LANES * BYTES];
};
static const struct point NEUTRAL = {{[Y] = 1, [Z] = 1}};

/* From a peer's key to a point, and from its multiple to an encoding. Each returns a status. */
struct route {
    int (*decode_var)(struct point *point, const uint8_t *peer);
    int (*encode)(uint8_t *encoding, const struct point *point, const uint8_t *peer);
};

/* A path without `routes` leaves them to a lower one. It takes the second if it defers the root. */
struct path {
    int exists;
    int defers_root;
    void (*multiply)(struct point *, const uint8_t *);
    const struct route *routes;
    void (*wipe_stack)(void);
};

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "curve41417/path.h"
#include "fe41417_paths.h"

static const struct path *best_path(void)
{
    const struct path *path;
    LIMBSMITH_CHOOSE_PATH(path, 1)
    return path;
}

static const struct route *best_routes(void)
{
    const struct path *path;
    LIMBSMITH_CHOOSE_PATH(path, path->routes != NULL)
    return path->routes;
}

/* All ones for LIMBSMITH_OK, and 0 for an error. */
static uint32_t mask_of(int status)
{
    return limbsmith_barrier(((uint32_t)status >> 31) - 1);
}

/* Zeroes the encoding if the status is an error, or else if its y is 1, which becomes one. */
LIMBSMITH_NOINLINE static int concluded(uint8_t *encoding, int status)
{
    const uint8_t sign = encoding[BYTES - 1] & 0x80;

    encoding[0] ^= 1;
    encoding[BYTES - 1] ^= sign;
    const int neutral = limbsmith_code_if_zero(encoding, BYTES, LIMBSMITH_ERROR_ZERO_RESULT);
    encoding[0] ^= 1;
    encoding[BYTES - 1] ^= sign;
    status |= neutral & -(int)(mask_of(status) & 1);
    const uint32_t keep = mask_of(status);
    for (size_t i = 0; i < BYTES; i++) {
        encoding[i] &= keep;
    }
    limbsmith_declassify(&status, sizeof status);
    return status;
}

/* Encodes the point times the clamped secret, and wipes the point. With a peer, that is an
 * exchange. */
static int multiply(uint8_t *encoding, const uint8_t *secret, struct point *point,
                    const struct route *route, const uint8_t *peer)
{
    const struct path *path = best_path();
    uint8_t scalar[BYTES];

    memcpy(scalar, secret, BYTES);
    scalar[0] &= 0xf8;
    scalar[BYTES - 1] = (scalar[BYTES - 1] & 0x3f) | 0x20;
    path->multiply(point, scalar);
    int status = route->encode(encoding, point, peer);
    if (peer != NULL) {
        status = concluded(encoding, status);
    }
    path->wipe_stack();
    limbsmith_wipe(scalar, sizeof scalar);
    limbsmith_wipe(point, sizeof *point);
    return status;
}

int limbsmith_curve41417(uint8_t shared[52], const uint8_t secret[52], const uint8_t peer[52])
{
    const struct route *route = &best_routes()[best_path()->defers_root];
    struct point point;

    const int status = route->decode_var(&point, peer);
    if (status != LIMBSMITH_OK) {
        limbsmith_wipe(shared, BYTES);
        return status;
    }
    return multiply(shared, secret, &point, route, peer);
}

void limbsmith_curve41417_public(uint8_t pub[52], const uint8_t secret[52])
{
    struct point point = NEUTRAL;

    memcpy(point.bytes, limbsmith_curve41417_constants_base,
           sizeof limbsmith_curve41417_constants_base);
    /* There is no root to find, so s is 1. */
    memcpy(point.bytes + SX, point.bytes + X, 2 * BYTES);
    (void)multiply(pub, secret, &point, best_routes(), NULL);
    limbsmith_declassify(pub, BYTES);
}

#define CURVE(suffix) limbsmith_curve41417##suffix
#include "any_secret.h"
