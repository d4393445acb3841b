#include <crypto_mb/cpu_features.h>
#include <crypto_mb/ec_nistp256.h>

#include "nist.h"

#define LANES 8
#define BYTES ((size_t)32)
#define WORDS 4

static int64u keys[BATCH][WORDS];

static void to_words(int64u words[WORDS], const uint8_t *big_endian)
{
    for (size_t i = 0; i < BYTES; i++) {
        int64u *word = &words[WORDS - 1 - (i / 8)];
        *word = (i % 8 ? *word << 8 : 0) | big_endian[i];
    }
}

int shim_ecdh(uint8_t *shared, const uint8_t *peers)
{
    mbx_status status = 0;
    for (size_t first = 0; first < BATCH; first += LANES) {
        int64u points[LANES][2][WORDS];
        int8u *outputs[LANES];
        const int64u *ours[LANES];
        const int64u *xs[LANES];
        const int64u *ys[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const uint8_t *coordinates = peers + ((first + lane) * (1 + (2 * BYTES))) + 1;
            to_words(points[lane][0], coordinates);
            to_words(points[lane][1], coordinates + BYTES);
            outputs[lane] = shared + ((first + lane) * BYTES);
            ours[lane] = keys[first + lane];
            xs[lane] = points[lane][0];
            ys[lane] = points[lane][1];
        }
        status |= mbx_nistp256_ecdh_mb8(outputs, ours, xs, ys, NULL, NULL);
    }
    return status == 0;
}

/* This function of the library does not test the CPU by itself. */
int shim_prepare(size_t bytes, const uint8_t *secrets, const uint8_t *peers)
{
    uint8_t shared[BATCH * BYTES];
    if (bytes != BYTES || !mbx_get_algo_info(MBX_ALGO_ECDHE_NIST_P256)) {
        return 0;
    }
    for (size_t i = 0; i < BATCH; i++) {
        to_words(keys[i], secrets + (i * BYTES));
    }
    return shim_ecdh(shared, peers);
}
