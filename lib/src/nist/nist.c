/* ECDH on the NIST curves (SEC 1): the choice of paths, and statuses. */
#include "nist.h"

#include "paths.h"
#include "secret.h"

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
    const size_t bytes = items.curve->keys->bytes;
    const size_t out_len = items.whole ? 1 + (2 * bytes) : bytes;
    const struct path *const path = ends_for(items.curve);
    int codes[NIST_CHUNK];
    int result = LIMBSMITH_OK;

    for (size_t first = 0; first < n; first += NIST_CHUNK) {
        const size_t count = n - first < NIST_CHUNK ? n - first : NIST_CHUNK;
        path->ends(&items, codes, count);
        limbsmith_nist_ladder_for(items.curve, count)->wipe_stack();
        for (size_t i = 0; i < count; i++) {
            const int failed = limbsmith_sec1_zero_if_failed(items.out, out_len, codes[i]);
            items.out += out_len;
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
    if (peer_len != 1 + curve->keys->bytes && peer_len != 1 + (2 * curve->keys->bytes)) {
        peers = curve->keys->base;
        peer_len = 0;
    }
    return multiply((struct nist_items){curve, secrets, peers, peer_len, shared, 0}, status, n);
}

int limbsmith_nist_public(const struct nist_curve *curve, uint8_t *pub, const uint8_t *secret)
{
    const size_t length = 1 + (2 * curve->keys->bytes);
    const int code =
        multiply((struct nist_items){curve, secret, curve->keys->base, length, pub, 1}, NULL, 1);
    limbsmith_declassify(pub, length);
    return code;
}
