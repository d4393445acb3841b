/* A short message goes block by block. A longer one repays the powers of the key, with which many
 * blocks share a carry: a few of them for a medium length, and more for a long one. */
#include "absorb.h"

#if !defined(LIMBSMITH_FREESTANDING)
#include <stdatomic.h>
#endif
#include <string.h>

#include "limbsmith.h"
#include "paths.h"
#include "secret.h"

/* How much stack to wipe: the frames of the hand-written C, and what a kernel takes. Compilers
 * spill more than the generator would, and without optimisation they copy each word several times.
 */
#define FRAMES 384
#if defined(__x86_64__)
#define SPILL_FACTOR 1
#else
#define SPILL_FACTOR 3
#endif
#define SLACK 128
#define UNOPTIMISED_FACTOR 9
/* The largest kernel has the fewest operands, and takes under seven times its words. */
#define MOST_UNOPTIMISED (500 * 1024)

/* Where there is none, `lanes` is 0. */
struct path {
    size_t lanes, least;
    void (*by_block)(uint8_t *, const uint8_t *, const uint8_t *, size_t, const uint8_t *);
    void (*by_group)(uint8_t *, const uint8_t *, const uint8_t *, size_t);
    limbsmith_wiper wiper;
};

enum { SHORT, MEDIUM, LONG, TIERS };
/* Below this many bytes, no kernel repays its powers. */
#define ALWAYS_SHORT 192

/* These definitions are tentative: those that get no instance stay zero. */
#define NO_PATHS(level, LEVEL, name, portable)                                                     \
    static const struct path level##_short_path, level##_medium_path, level##_long_path;
#define ADDRESSES(level, LEVEL, name, portable)                                                    \
    {&level##_short_path, &level##_medium_path, &level##_long_path},
LIMBSMITH_EACH_LEVEL(NO_PATHS)
static const struct path *const PATHS[][TIERS] = {LIMBSMITH_EACH_LEVEL(ADDRESSES)};

#define LIMBSMITH_PATH "poly1305/path.h"
#define ABSORB by_block
#define TIER(name) PATH(short_##name)
#include "poly1305_short_paths.h"
#undef ABSORB
#undef TIER
#define ABSORB by_group
#define TIER(name) PATH(medium_##name)
#include "poly1305_medium_paths.h"
#undef TIER
#define TIER(name) PATH(long_##name)
#include "poly1305_long_paths.h"

#if defined(LIMBSMITH_FREESTANDING)
static inline const struct path *path_for(unsigned tier)
{
    return PATHS[LIMBSMITH_LEVEL_PORTABLE32][tier];
}
#else
/* Of the kernels that can run, from the highest down to the first short one: the first takes long
 * messages, the second medium ones, and the last short ones. */
LIMBSMITH_NOINLINE static const struct path *find_path(unsigned tier)
{
    unsigned wanted = LONG;
    for (unsigned level = LIMBSMITH_LEVEL_COUNT; level-- > 0;) {
        for (unsigned own = TIERS; own-- > 0 && limbsmith_can_run((limbsmith_level)level);) {
            const struct path *path = PATHS[level][own];
            if (path->lanes && (own == SHORT || (tier != SHORT && wanted-- == tier))) {
                return path;
            }
        }
    }
    return PATHS[0][SHORT];
}

/* A short message cannot afford that search. Threads that race here store the same answer. */
static inline const struct path *path_for(unsigned tier)
{
    static const struct path *_Atomic known[TIERS];
    const struct path *path = atomic_load_explicit(&known[tier], memory_order_relaxed);
    if (path == NULL) {
        path = find_path(tier);
        atomic_store_explicit(&known[tier], path, memory_order_relaxed);
    }
    return path;
}
#endif

static const struct path *by_group_for(size_t len)
{
    for (unsigned tier = LONG; tier > SHORT; tier--) {
        const struct path *path = path_for(tier);
        if (path->by_group != NULL && len >= path->least) {
            return path;
        }
    }
    return NULL;
}

static const limbsmith_wiper *deeper(const limbsmith_wiper *known, const struct path *path)
{
    return known != NULL && known->depth > path->wiper.depth ? known : &path->wiper;
}

/* Takes all the blocks, and gives the kernel that did; or NULL, if they are too few for any. */
LIMBSMITH_NOINLINE static const struct path *in_groups(uint8_t *sum, const uint8_t *r,
                                                       const uint8_t *msg, size_t blocks)
{
    const struct path *grouped = by_group_for(blocks * POLY1305_BLOCK);
    if (grouped != NULL) {
        /* Blocks that fill no group go first, while the CPU can work out the powers beside them. */
        const size_t odd = blocks & (grouped->lanes - 1);
        if (odd > 0) {
            path_for(SHORT)->by_block(sum, r, msg, odd, NULL);
        }
        grouped->by_group(sum, r, msg + (odd * POLY1305_BLOCK), blocks - odd);
    }
    return grouped;
}

const limbsmith_wiper *limbsmith_poly1305_absorb(uint8_t sum[POLY1305_SUM_BYTES],
                                                 const uint8_t r[16], const uint8_t *msg,
                                                 size_t len, const limbsmith_wiper *deepest)
{
    const struct path *plain = path_for(SHORT);
    const struct path *grouped = len < ALWAYS_SHORT ? NULL : in_groups(sum, r, msg, len >> 4);
    const size_t rest = len & (POLY1305_BLOCK - 1);
    const size_t blocks = grouped == NULL ? len >> 4 : 0;

    if (rest > 0) {
        uint8_t last[POLY1305_BLOCK] = {0};
        memcpy(last, msg + (len - rest), rest);
        last[rest] = 1;
        plain->by_block(sum, r, msg, blocks, last);
    } else if (blocks > 0) {
        plain->by_block(sum, r, msg, blocks, NULL);
    }
    deepest = deeper(deepest, plain);
    return grouped == NULL ? deepest : deeper(deepest, grouped);
}
