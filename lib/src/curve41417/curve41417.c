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
#define CURVE_A limbsmith_curve41417_constants_a
#define CURVE_D limbsmith_curve41417_constants_d

/* The members of a generated point as encodings, which is how it passes from one path to another.
 */
enum { X = 0, T = BYTES, Y = 2 * BYTES, Z = 3 * BYTES };
struct point {
    uint8_t bytes[4 * BYTES];
};
static const struct point NEUTRAL = {{[Y] = 1, [Z] = 1}};

/* A path without `decode_var` and `encode` leaves both to a lower one. */
struct path {
    int exists;
    void (*multiply)(struct point *, const uint8_t *);
    int (*decode_var)(struct point *point, const uint8_t *encoding);
    void (*encode)(uint8_t *encoding, const struct point *point);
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

/* If the encoding's y is 1, zeroes it and gives an error. */
LIMBSMITH_NOINLINE static int refuse_neutral(uint8_t *encoding)
{
    const uint8_t sign = encoding[BYTES - 1] & 0x80;

    encoding[0] ^= 1;
    encoding[BYTES - 1] ^= sign;
    int status = limbsmith_code_if_zero(encoding, BYTES, LIMBSMITH_ERROR_ZERO_RESULT);
    const uint32_t keep = limbsmith_barrier(((uint32_t)status >> 31) - 1);
    encoding[0] ^= keep & 1;
    encoding[BYTES - 1] ^= keep & sign;
    limbsmith_declassify(&status, sizeof status);
    return status;
}

/* Encodes the point times the clamped secret, and wipes the point. */
static int multiply(uint8_t *encoding, const uint8_t *secret, struct point *point, int is_exchange)
{
    const struct path *path;
    uint8_t scalar[BYTES];

    LIMBSMITH_CHOOSE_PATH(path, 1)
    memcpy(scalar, secret, BYTES);
    scalar[0] &= 0xf8;
    scalar[BYTES - 1] = (scalar[BYTES - 1] & 0x3f) | 0x20;
    path->multiply(point, scalar);
    path_for_encodings()->encode(encoding, point);
    const int status = is_exchange ? refuse_neutral(encoding) : LIMBSMITH_OK;
    path->wipe_stack();
    limbsmith_wipe(scalar, sizeof scalar);
    limbsmith_wipe(point, sizeof *point);
    return status;
}

int limbsmith_curve41417(uint8_t shared[52], const uint8_t secret[52], const uint8_t peer[52])
{
    struct point point;

    if (path_for_encodings()->decode_var(&point, peer) != 0) {
        limbsmith_wipe(shared, BYTES);
        return LIMBSMITH_ERROR_INVALID_POINT;
    }
    return multiply(shared, secret, &point, 1);
}

void limbsmith_curve41417_public(uint8_t pub[52], const uint8_t secret[52])
{
    struct point point = NEUTRAL;

    memcpy(point.bytes, limbsmith_curve41417_constants_base,
           sizeof limbsmith_curve41417_constants_base);
    (void)multiply(pub, secret, &point, 0);
    limbsmith_declassify(pub, BYTES);
}

#define CURVE(suffix) limbsmith_curve41417##suffix
#include "any_secret.h"
