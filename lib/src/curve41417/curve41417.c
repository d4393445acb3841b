/* Key exchange on Curve41417: the protocol around the generated steps, and the choice of path. */
#include <string.h>

#include "curve41417_constants.h"
#include "limbsmith.h"
#include "montgomery/swaps.h"
#include "paths.h"
#include "secret.h"
#include "windows.h"

#define BYTES ((size_t)52)
#define BITS 414
#define WIDTH 5
#define WINDOWS ((BITS / WIDTH) + 1)
#define MULTIPLES ((1U << (WIDTH - 1)) + 1)
#define CURVE_A limbsmith_curve41417_constants_a
#define BASE limbsmith_curve41417_constants_base
#define CURVE_D limbsmith_curve41417_constants_d

/* The members of a generated point as encodings, which is how it passes from one path to another.
 */
enum { X = 0, T = BYTES, Y = 2 * BYTES, Z = 3 * BYTES };
struct point {
    uint8_t bytes[4 * BYTES];
};
static const struct point NEUTRAL = {{[Y] = 1, [Z] = 1}};
_Static_assert(sizeof BASE == sizeof NEUTRAL, "the base is a point");

/* Likewise for a ladder. The power is in the first lane. */
enum { Z3, X3, Z4, X4, P, Q, S, R, MEMBERS };
struct rungs {
    uint8_t points[MEMBERS][BYTES];
    uint8_t power[MEMBERS][BYTES];
};

/* A path has `multiply` or `ladder`. If it lacks the scalar work for that, a lower one does it. */
struct path {
    int exists;
    void (*multiply)(struct point *, const uint8_t *);
    int (*decode_var)(struct point *point, const uint8_t *encoding);
    void (*encode)(uint8_t *encoding, const struct point *point);
    void (*ladder)(struct rungs *, const uint8_t *);
    int (*around)(uint8_t *, const uint8_t *, const uint8_t *, const struct path *);
    void (*wipe_stack)(void);
};

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "curve41417/path.h"
#include "fe41417_paths.h"

/* Encodes the peer times a clamped scalar. Without a peer it takes the base point. */
static int by_windows(uint8_t *encoding, const uint8_t *scalar, const uint8_t *peer,
                      const struct path *lanes)
{
    const struct path *ends;
    struct point point;

    LIMBSMITH_CHOOSE_PATH(ends, ends->encode != NULL)
    if (peer == NULL) {
        memcpy(point.bytes, BASE, sizeof point.bytes);
    } else if (ends->decode_var(&point, peer) != 0) {
        return LIMBSMITH_ERROR_INVALID_POINT;
    }
    lanes->multiply(&point, scalar);
    ends->encode(encoding, &point);
    limbsmith_wipe(&point, sizeof point);
    return LIMBSMITH_OK;
}

static int by_ladder(uint8_t *encoding, const uint8_t *scalar, const uint8_t *peer,
                     const struct path *lanes)
{
    const struct path *ends;
    uint8_t base[BYTES];

    LIMBSMITH_CHOOSE_PATH(ends, ends->around != NULL)
    memcpy(base, BASE + Y, BYTES);
    base[BYTES - 1] |= (uint8_t)(BASE[X] << 7);
    return ends->around(encoding, scalar, peer != NULL ? peer : base, lanes);
}

/* If the encoding's y is 1, zeroes it and gives an error. */
LIMBSMITH_NOINLINE static int refuse_neutral(uint8_t *encoding)
{
    const uint8_t sign = encoding[BYTES - 1] & 0x80;

    encoding[0] ^= 1;
    encoding[BYTES - 1] ^= sign;
    const int status = limbsmith_code_if_zero(encoding, BYTES, LIMBSMITH_ERROR_ZERO_RESULT);
    const uint32_t keep = limbsmith_barrier(((uint32_t)status >> 31) - 1);
    encoding[0] ^= keep & 1;
    encoding[BYTES - 1] ^= keep & sign;
    return status;
}

LIMBSMITH_NOINLINE static int multiply_on(const struct path *path, uint8_t *encoding,
                                          const uint8_t *secret, const uint8_t *peer)
{
    uint8_t scalar[BYTES];

    memcpy(scalar, secret, BYTES);
    scalar[0] &= 0xf8;
    scalar[BYTES - 1] = (scalar[BYTES - 1] & 0x3f) | 0x20;
    int status = (path->ladder != NULL ? by_ladder : by_windows)(encoding, scalar, peer, path);
    const uint32_t keep = limbsmith_barrier(((uint32_t)status >> 31) - 1);
    for (size_t i = 0; i < BYTES; i++) {
        encoding[i] &= keep;
    }
    status |= peer != NULL ? refuse_neutral(encoding) : LIMBSMITH_OK;
    limbsmith_declassify(&status, sizeof status);
    limbsmith_wipe(scalar, sizeof scalar);
    return status;
}

/* No secret passes through this function's registers, which the wiper might save on the stack. */
static int multiply(uint8_t *encoding, const uint8_t *secret, const uint8_t *peer)
{
    const struct path *path;

    LIMBSMITH_CHOOSE_PATH(path, 1)
    const int status = multiply_on(path, encoding, secret, peer);
    path->wipe_stack();
    return status;
}

int limbsmith_curve41417(uint8_t shared[52], const uint8_t secret[52], const uint8_t peer[52])
{
    return multiply(shared, secret, peer);
}

void limbsmith_curve41417_public(uint8_t pub[52], const uint8_t secret[52])
{
    (void)multiply(pub, secret, NULL);
    limbsmith_declassify(pub, BYTES);
}

#define CURVE(suffix) limbsmith_curve41417##suffix
#include "any_secret.h"
