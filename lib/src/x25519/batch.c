/* Many X25519 (RFC 7748), an item in each lane. */
#include <string.h>

#include "bytes.h"
#include "limbsmith.h"
#include "paths.h"
#include "secret.h"
#include "x25519/x25519.h"

#define MAX_LANES 8
/* This many items share an inversion. More would save under 1%, and cost stack. */
#define CHUNK 64

static size_t at_most(size_t n, size_t limit)
{
    return n < limit ? n : limit;
}

/* Lanes are a power of 2. Unoptimised code would really divide by them. */
static size_t groups_for(size_t items, size_t lanes)
{
    for (items += lanes - 1; lanes > 1; lanes >>= 1) {
        items >>= 1;
    }
    return items;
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
        limbsmith_store64(bits + (8 * byte), transpose_bits(block));
    }
    bits[0] = bits[1] = bits[2] = bits[TOP_BIT + 1] = 0;
    bits[TOP_BIT] = 0xff;
}

/* `fewest` is the least number of items for which a path, with its other lanes idle, still beats
 * single exchanges. Only a path with one lane has `invert_each`. */
struct path {
    int exists;
    size_t lanes;
    size_t fewest;
    void (*chunk)(uint8_t *, const uint8_t *, const uint8_t *, size_t);
    void (*invert_each)(uint8_t *encodings, size_t count);
    void (*wipe_stack)(void);
};

LIMBSMITH_PATHS;

#define LIMBSMITH_PATH "x25519/batch_path.h"
#define OWN PATH
#include "fe25519_paths.h"
#undef OWN

LIMBSMITH_PATHS_WITH(_ROOMY);
#define OWN(name) PATH(name##_ROOMY)
#include "roomy25519_paths.h"

/* NULL if so few items go best one by one. Where there are lanes, a single exchange may use them.
 */
static const struct path *path_for(size_t n)
{
    const struct path *widest;
    const struct path *path;
    LIMBSMITH_CHOOSE_AMONG(PATHS_ROOMY, path, limbsmith_may_run(level))
    if (path->exists && n >= path->fewest && limbsmith_this_core() != LIMBSMITH_OTHER_CORE) {
        return path;
    }
    LIMBSMITH_CHOOSE_PATH(widest, 1)
    LIMBSMITH_CHOOSE_PATH(path, n >= path->fewest)
    return n >= path->fewest && (path == widest || path->lanes > 1) ? path : NULL;
}

static int noted(int *status, size_t i, int code)
{
    if (status != NULL) {
        status[i] = code;
    }
    return code;
}

int limbsmith_x25519_batch(uint8_t *shared, int *status, const uint8_t *secrets,
                           const uint8_t *peers, size_t n)
{
    int result = LIMBSMITH_OK;
    size_t i = 0;
    for (const struct path *path = path_for(n); path != NULL; path = path_for(n - i)) {
        const size_t most = at_most(n - i, CHUNK);
        /* A last group that would be too empty is left for later. Lanes are a power of 2. */
        const size_t partial = most & (path->lanes - 1);
        const size_t count = partial < path->fewest ? most - partial : most;
        path->chunk(shared + (i * BYTES), secrets + (i * BYTES), peers + (i * BYTES), count);
        for (const size_t end = i + count; i < end; i++) {
            result |= noted(status, i, status_of(shared + (i * BYTES)));
        }
        path->wipe_stack();
    }
    for (; i < n; i++) {
        const size_t at = i * BYTES;
        result |= noted(status, i, limbsmith_x25519(shared + at, secrets + at, peers + at));
    }
    return result;
}
