/* Secret multiples of the base point, by a comb with a row of the table for each signed window.
 *
 * The lanes of a vector take a scalar each. Where there are too few for that, several lanes share
 * out the rows of one scalar, and scalar code adds up their parts.
 */
#include "edwards25519.h"
#include "group.h"
#include "limbsmith.h"
#include "paths.h"
#include "windows.h"

#define WIDTH 5
#define COLUMNS (1U << (WIDTH - 1))
#define ROWS (((8 * BYTES) + WIDTH) / WIDTH)
#define ENTRY_BYTES (3 * BYTES)
#define MOST_LANES 8
/* This many keys share an inversion. */
#define CHUNK 32
_Static_assert(sizeof limbsmith_edwards25519_comb == ROWS * COLUMNS * ENTRY_BYTES, "its shape");

struct part {
    uint8_t x[BYTES], y[BYTES], z[BYTES], t[BYTES];
};

/* Each scalar has 2^split parts, and `comb` says what split it leaves. Only a path with one lane
 * can finish. For fewer scalars than `fewest`, a lower path is faster. */
struct path {
    int exists;
    size_t lanes;
    size_t fewest;
    unsigned (*comb)(struct part *parts, const uint8_t *scalars, size_t count, unsigned split);
    void (*finish_point)(uint8_t *point, const struct part *parts, unsigned split);
    void (*finish_us)(uint8_t *us, const struct part *parts, size_t count, unsigned split);
    void (*wipe_stack)(void);
};

/* An entry of weight 1 for each lane. */
struct entries {
    _Alignas(64) uint8_t plus[MOST_LANES * BYTES], minus[MOST_LANES * BYTES],
        cross[MOST_LANES * BYTES];
};

#define LIMBSMITH_SCAN "ed25519/comb_scan.h"
#include "windows/widths.h"

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "ed25519/comb_path.h"
#include "fe25519_paths.h"

static const struct path *path_for(size_t scalars)
{
    const struct path *path = NULL;
    LIMBSMITH_CHOOSE_PATH(path, path->fewest <= scalars)
    return path;
}

static const struct path *scalar_path(void)
{
    const struct path *path = NULL;
    LIMBSMITH_CHOOSE_PATH(path, path->lanes == 1)
    return path;
}

/* The most that leaves lanes for all the scalars. */
static unsigned split_for(const struct path *path, size_t count)
{
    unsigned split = 0;
    while (count << (split + 1) <= path->lanes) {
        split++;
    }
    return split;
}

LIMBSMITH_NOINLINE static void one_point(const struct path *path, uint8_t *point,
                                         const uint8_t *scalar)
{
    struct part parts[MOST_LANES];
    const unsigned split = path->comb(parts, scalar, 1, split_for(path, 1));
    scalar_path()->finish_point(point, parts, split);
}

void limbsmith_edwards25519_base(uint8_t *point, const uint8_t *scalar)
{
    const struct path *path = path_for(1);
    one_point(path, point, scalar);
    path->wipe_stack();
}

/* Whole groups of lanes, or less than one. All scalars are read before any result is written. */
LIMBSMITH_NOINLINE static void chunk_of_us(const struct path *path, uint8_t *us,
                                           const uint8_t *scalars, size_t count)
{
    struct part parts[CHUNK];
    uint8_t clamped[MOST_LANES * BYTES];
    const size_t group = count < path->lanes ? count : path->lanes;
    unsigned split = 0;

    for (size_t first = 0; first < count; first += group) {
        memcpy(clamped, scalars + (first * BYTES), group * BYTES);
        for (size_t i = 0; i < group && i < MOST_LANES; i++) {
            limbsmith_clamp25519(clamped + (i * BYTES));
        }
        split = path->comb(parts + first, clamped, group, split_for(path, count));
    }
    scalar_path()->finish_us(us, parts, count, split);
}

void limbsmith_edwards25519_base_u(uint8_t *us, const uint8_t *scalars, size_t n)
{
    const struct path *path = path_for(n);
    for (size_t done = 0; done < n;) {
        const size_t most = n - done < CHUNK ? n - done : CHUNK;
        /* Lanes are a power of 2. */
        const size_t count = most < path->lanes ? most : most & ~(path->lanes - 1);
        chunk_of_us(path, us + (done * BYTES), scalars + (done * BYTES), count);
        done += count;
    }
    path->wipe_stack();
}
