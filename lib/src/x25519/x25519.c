/* X25519 (RFC 7748): the protocol around the generated ladder step, and the choice of path. */
#include <string.h>

#include "dispatch.h"
#include "limbsmith.h"
#include "random.h"
#include "secret.h"
#include "targets.h"

#define BYTES ((size_t)32)
#define TOP_BIT 254
#define MAX_LANES 8
/* This many items share an inversion. More would save under 1%, and cost stack. */
#define CHUNK 64

static size_t at_most(size_t n, size_t limit)
{
    return n < limit ? n : limit;
}

/* Transposes a matrix of 8 x 8 bits, by swapping ever larger blocks across the diagonal. */
static uint64_t transpose_bits(uint64_t x)
{
    static const uint64_t BLOCKS[] = {0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0};
    for (unsigned i = 0; i < 3; i++) {
        const unsigned distance = 7U << i;
        const uint64_t moved = (x ^ (x >> distance)) & BLOCKS[i];
        x ^= moved ^ (moved << distance);
    }
    return x;
}

/* Bit j of bits[i] becomes bit i of scalar j, clamped. */
static void slice_scalars(uint8_t bits[8 * BYTES], const uint8_t *secrets, size_t count)
{
    for (size_t byte = 0; byte < BYTES; byte++) {
        uint64_t block = 0;
        for (size_t lane = count; lane-- > 0;) {
            block = block << 8 | secrets[(lane * BYTES) + byte];
        }
        block = transpose_bits(block);
        for (size_t bit = 0; bit < 8; bit++, block >>= 8) {
            bits[(8 * byte) + bit] = (uint8_t)block;
        }
    }
    bits[0] = bits[1] = bits[2] = bits[TOP_BIT + 1] = 0;
    bits[TOP_BIT] = 0xff;
}

/* `fewest` is the least number of items for which a path, with its other lanes idle, still beats
 * the ones below it. */
struct path {
    size_t lanes;
    size_t fewest;
    void (*chunk)(uint8_t *, const uint8_t *, const uint8_t *, size_t, size_t);
    void (*wipe_stack)(void);
};

/* A path for each level. These definitions are tentative: those that get no instance stay zero. */
#define EMPTY_PATH(identifier, IDENTIFIER, name, portable)                                         \
    static const struct path identifier##_path;
#define PATH_ADDRESS(identifier, IDENTIFIER, name, portable) &identifier##_path,
LIMBSMITH_EACH_LEVEL(EMPTY_PATH)
static const struct path *const PATHS[] = {LIMBSMITH_EACH_LEVEL(PATH_ADDRESS)};

#if LIMBSMITH_PORTABLE32_COMPILES
#include "fe25519_portable32.h"
#define TARGET(X) X(portable32, PORTABLE32, 1, 12, 32)
#include "instance.h"
#endif

#if LIMBSMITH_PORTABLE64_COMPILES
#include "fe25519_portable64.h"
#define TARGET(X) X(portable64, PORTABLE64, 1, 12, 32)
#include "instance.h"
#endif

#if LIMBSMITH_X86_64_COMPILES
#include "fe25519_x86_64.h"
#define TARGET(X) X(x86_64, X86_64, 1, 12, 32)
#include "instance.h"
#endif

#if LIMBSMITH_X86_ADX_COMPILES
#include "fe25519_x86_adx.h"
#define TARGET(X) X(x86_adx, X86_ADX, 1, 12, 32)
#include "instance.h"
#endif

#if LIMBSMITH_AVX2_COMPILES
#include "fe25519_avx2.h"
#define TARGET(X) X(avx2, AVX2, 3, 24, 112)
#include "instance.h"
#endif

#if LIMBSMITH_AVX512IFMA_COMPILES
#include "fe25519_avx512ifma.h"
#define TARGET(X) X(avx512ifma, AVX512IFMA, 2, 20, 480)
#include "instance.h"
#endif

#if LIMBSMITH_ARMV7_NEON_COMPILES
#include "fe25519_armv7_neon.h"
#define TARGET(X) X(armv7_neon, ARMV7_NEON, 1, 16, 112)
#include "instance.h"
#endif

#if LIMBSMITH_AARCH64_COMPILES
#include "fe25519_aarch64.h"
#define TARGET(X) X(aarch64, AARCH64, 1, 12, 32)
#include "instance.h"
#endif

#if LIMBSMITH_AARCH64_NEON_COMPILES
#include "fe25519_aarch64_neon.h"
#define TARGET(X) X(aarch64_neon, AARCH64_NEON, 1, 16, 112)
#include "instance.h"
#endif

#if LIMBSMITH_POWER9_COMPILES
#include "fe25519_power9.h"
#define TARGET(X) X(power9, POWER9, 1, 12, 112)
#include "instance.h"
#endif

#if LIMBSMITH_Z14_COMPILES
#include "fe25519_z14.h"
#define TARGET(X) X(z14, Z14, 1, 12, 112)
#include "instance.h"
#endif

/* The highest level that may run and is worth it. The lowest always is. */
static const struct path *path_for(size_t count)
{
    unsigned level = LIMBSMITH_LEVEL_COUNT - 1;
    while (level > 0 && (PATHS[level]->chunk == NULL || PATHS[level]->fewest > count ||
                         !limbsmith_may_run((limbsmith_level)level))) {
        level--;
    }
    return PATHS[level];
}

/* A stride of 0 uses one peer for every item. */
static int multiply(uint8_t *out, int *status, const uint8_t *secrets, const uint8_t *peers,
                    size_t peer_stride, size_t n)
{
    int result = LIMBSMITH_OK;
    for (size_t i = 0; i < n;) {
        const size_t most = at_most(n - i, CHUNK);
        const struct path *path = path_for(most);
        /* A last group that would be too empty is left for a lower level. Lanes are a power of 2.
         */
        const size_t partial = most & (path->lanes - 1);
        const size_t count = partial < path->fewest ? most - partial : most;
        path->chunk(out + (i * BYTES), secrets + (i * BYTES), peers + (i * peer_stride),
                    peer_stride, count);
        for (const size_t end = i + count; i < end; i++) {
            int code =
                limbsmith_code_if_zero(out + (i * BYTES), BYTES, LIMBSMITH_ERROR_ZERO_RESULT);
            limbsmith_declassify(&code, sizeof code);
            if (status != NULL) {
                status[i] = code;
            }
            result |= code;
        }
        path->wipe_stack();
    }
    return result;
}

int limbsmith_x25519_batch(uint8_t *shared, int *status, const uint8_t *secrets,
                           const uint8_t *peers, size_t n)
{
    return multiply(shared, status, secrets, peers, BYTES, n);
}

int limbsmith_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    return limbsmith_x25519_batch(shared, NULL, secret, peer, 1);
}

int limbsmith_x25519_keypair_with_rng(uint8_t pub[32], uint8_t secret[32], limbsmith_rng rng,
                                      void *ctx)
{
    if (rng(ctx, secret, BYTES) != 0) {
        limbsmith_wipe(secret, BYTES);
        limbsmith_wipe(pub, BYTES);
        return LIMBSMITH_ERROR_RANDOM;
    }
    limbsmith_x25519_public(pub, secret);
    return LIMBSMITH_OK;
}

int limbsmith_x25519_keypair(uint8_t pub[32], uint8_t secret[32])
{
    return limbsmith_x25519_keypair_with_rng(pub, secret, limbsmith_system_rng, NULL);
}
