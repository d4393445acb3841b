/* ECDH on the NIST curves (SEC 1): the choice of paths, statuses and key pairs. */
#include "nist.h"

#include "paths.h"
#include "secret.h"

/* Of random bytes, fewer than one draw in 2^32 is out of range. */
#define MAX_DRAWS 8

const struct path *limbsmith_nist_ladder_for(const struct nist_curve *curve, size_t count)
{
    const struct path *const *const PATHS = curve->paths;
    const struct path *path;
    LIMBSMITH_CHOOSE_PATH(path, path->fewest <= count)
    return path;
}

static const struct path *ends_for(const struct nist_curve *curve)
{
    const struct path *const *const PATHS = curve->paths;
    const struct path *path;
    LIMBSMITH_CHOOSE_PATH(path, path->ends != NULL)
    return path;
}

static int multiply(struct nist_items items, int *status, size_t n)
{
    const size_t bytes = items.curve->bytes;
    const size_t out_len = items.whole ? 1 + (2 * bytes) : bytes;
    const struct path *const path = ends_for(items.curve);
    int codes[NIST_CHUNK];
    int result = LIMBSMITH_OK;

    for (size_t first = 0; first < n; first += NIST_CHUNK) {
        const size_t count = n - first < NIST_CHUNK ? n - first : NIST_CHUNK;
        path->ends(&items, codes, count);
        limbsmith_nist_ladder_for(items.curve, count)->wipe_stack();
        for (size_t i = 0; i < count; i++) {
            const int failed = -(int)limbsmith_barrier((uint32_t)codes[i] >> 31);
            for (size_t at = 0; at < out_len; at++) {
                *items.out++ &= (uint8_t)~failed;
            }
            result ^= (result ^ codes[i]) & failed;
            limbsmith_declassify(&codes[i], sizeof codes[i]);
            if (status != NULL) {
                status[first + i] = codes[i];
            }
        }
        items.secrets += count * bytes;
        items.peers += count * items.peer_len;
    }
    limbsmith_declassify(&result, sizeof result);
    return result;
}

int limbsmith_nist_exchange(const struct nist_curve *curve, uint8_t *shared, int *status,
                            const uint8_t *secrets, const uint8_t *peers, size_t peer_len, size_t n)
{
    /* No other length is a point. This one is not either, and reads nothing. */
    if (peer_len != 1 + curve->bytes && peer_len != 1 + (2 * curve->bytes)) {
        peers = curve->base;
        peer_len = 0;
    }
    return multiply((struct nist_items){curve, secrets, peers, peer_len, shared, 0}, status, n);
}

int limbsmith_nist_public(const struct nist_curve *curve, uint8_t *pub, const uint8_t *secret)
{
    const size_t length = 1 + (2 * curve->bytes);
    const int code =
        multiply((struct nist_items){curve, secret, curve->base, length, pub, 1}, NULL, 1);
    limbsmith_declassify(pub, length);
    return code;
}

int limbsmith_nist_keypair(const struct nist_curve *curve, uint8_t *pub, uint8_t *secret,
                           limbsmith_rng rng, void *ctx)
{
    for (int draw = 0; draw < MAX_DRAWS && rng(ctx, secret, curve->bytes) == 0; draw++) {
        /* That a draw was thrown away says nothing about the one that is kept. */
        uint8_t keep = (uint8_t)limbsmith_nist_in_range(curve, secret);
        limbsmith_declassify(&keep, sizeof keep);
        if (keep) {
            return limbsmith_nist_public(curve, pub, secret);
        }
    }
    limbsmith_wipe(secret, curve->bytes);
    limbsmith_wipe(pub, 1 + (2 * curve->bytes));
    return LIMBSMITH_ERROR_RANDOM;
}
