/* ECDH on one curve y^2 + xy = x^3 + ax^2 + b over GF(2^m), of twice a prime order. Define
 * CURVE(suffix) as limbsmith_NAME followed by the suffix, and KERNEL_PATHS as its generated list of
 * paths; include its constants, and then this file. */
#include "paths.h"
#include "sec1/keys.h"
#include "secret.h"

struct path {
    int exists;
    /* Writes the uncompressed multiple of a peer's point, or junk for a secret out of range, and
     * leaves secrets on the stack. Returns 0, and writes nothing, if the peer is refused. */
    int (*multiply)(uint8_t *product, const uint8_t *secret, const uint8_t *peer, size_t peer_len);
    void (*wipe_stack)(void);
};

/* Of a canonical coordinate. */
static unsigned trace(const uint8_t *coordinate)
{
    unsigned sum = 0;
    for (size_t i = 0; i < SECRET_BYTES; i++) {
        sum ^= (unsigned)coordinate[i] & CURVE(_curve_trace)[i];
    }
    sum ^= sum >> 4;
    sum ^= sum >> 2;
    return (sum ^ sum >> 1) & 1;
}

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "binary/path.h"
#include KERNEL_PATHS

/* Writes `length` bytes of the uncompressed product, from `offset` on. */
static int multiply(uint8_t *out, size_t offset, size_t length, const uint8_t *secret,
                    const uint8_t *peer, size_t peer_len)
{
    const struct path *path;
    LIMBSMITH_CHOOSE_PATH(path, 1)
    const uint32_t invalid = limbsmith_barrier(1 - limbsmith_sec1_in_range(&keys, secret));
    int code = -(int)invalid & LIMBSMITH_ERROR_INVALID_SECRET;
    uint8_t product[PUBLIC_BYTES] = {0};

    if (!path->multiply(product, secret, peer, peer_len)) {
        code = LIMBSMITH_ERROR_INVALID_POINT;
    }
    memcpy(out, product + offset, length);
    (void)limbsmith_sec1_zero_if_failed(out, length, code);
    limbsmith_zero(product, sizeof product);
    path->wipe_stack();
    limbsmith_declassify(&code, sizeof code);
    return code;
}

int CURVE()(uint8_t shared[SECRET_BYTES], const uint8_t secret[SECRET_BYTES], const uint8_t *peer,
            size_t peer_len)
{
    return multiply(shared, 1, SECRET_BYTES, secret, peer, peer_len);
}

int CURVE(_public)(uint8_t pub[PUBLIC_BYTES], const uint8_t secret[SECRET_BYTES])
{
    const int code = multiply(pub, 0, PUBLIC_BYTES, secret, keys.base, PUBLIC_BYTES);
    limbsmith_declassify(pub, PUBLIC_BYTES);
    return code;
}
