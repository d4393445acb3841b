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
#include "stack_marks.h"

/* The most stack to wipe: the frames of the hand-written C, and what a kernel takes. Compilers
 * spill more than the generator would, and without optimisation they copy each word several times.
 */
#define FRAMES 512
#if defined(__x86_64__)
#define SPILL_FACTOR 1
#else
#define SPILL_FACTOR 3
#endif
#define SLACK 128
#define UNOPTIMISED_FACTOR 9
/* An unoptimised build does without the kernels that might take more. */
#define MOST_STACK (500 * 1024)

struct path {
    int exists;
    size_t lanes, least;
    uintptr_t (*by_block)(uint8_t *, const uint8_t *, const uint8_t *, size_t, const uint8_t *);
    uintptr_t (*by_group)(uint8_t *, const uint8_t *, const uint8_t *, size_t);
    void (*wipe_to)(uintptr_t mark);
};

/* Below this many bytes, no kernel repays its powers. */
#define ALWAYS_SHORT 192

#define LIMBSMITH_PATH "poly1305/path.h"

LIMBSMITH_PATHS_WITH(_SHORT);
#define OWN(name) PATH(name##_SHORT)
#define ABSORB by_block
#include "poly1305_short_paths.h"
#undef ABSORB
#undef OWN

LIMBSMITH_PATHS_WITH(_MEDIUM);
#define OWN(name) PATH(name##_MEDIUM)
#define ABSORB by_group
#include "poly1305_medium_paths.h"
#undef OWN

LIMBSMITH_PATHS_WITH(_LONG);
#define OWN(name) PATH(name##_LONG)
#include "poly1305_long_paths.h"

enum { SHORT, MEDIUM, LONG, TIERS };
static const struct path *const *const BY_TIER[TIERS] = {PATHS_SHORT, PATHS_MEDIUM, PATHS_LONG};

#if defined(LIMBSMITH_FREESTANDING)
static inline const struct path *path_for(unsigned tier)
{
    return BY_TIER[tier][LIMBSMITH_LEVEL_PORTABLE32];
}
#else
LIMBSMITH_NOINLINE static const struct path *find_path(unsigned tier)
{
    const struct path *path = NULL;
    LIMBSMITH_CHOOSE_AMONG(BY_TIER[tier], path, limbsmith_can_run(level))
    return path;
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
        /* Block by block, assembly keeps up with the powers of plain C for far longer. */
        const int has_rival = path == BY_TIER[tier][LIMBSMITH_LEVEL_PORTABLE64] &&
                              path_for(SHORT) != PATHS_SHORT[LIMBSMITH_LEVEL_PORTABLE64];
        if (path->exists && len >= (has_rival ? 32 : 1) * path->least) {
            return path;
        }
    }
    return NULL;
}

LIMBSMITH_NOINLINE static uintptr_t with_part_of_a_block(uint8_t *sum, const uint8_t *r,
                                                         const uint8_t *msg, size_t len)
{
    const size_t rest = len & (POLY1305_BLOCK - 1);
    uint8_t last[POLY1305_BLOCK] = {0};
    memcpy(last, msg + (len - rest), rest);
    last[rest] = 1;
    const uintptr_t mark = path_for(SHORT)->by_block(sum, r, msg, len >> 4, last);
    return limbsmith_lower_mark(mark, limbsmith_stack_mark());
}

static inline uintptr_t by_block(uint8_t *sum, const uint8_t *r, const uint8_t *msg, size_t len)
{
    if ((len & (POLY1305_BLOCK - 1)) > 0) {
        return with_part_of_a_block(sum, r, msg, len);
    }
    return len > 0 ? path_for(SHORT)->by_block(sum, r, msg, len >> 4, NULL) : LIMBSMITH_NO_MARK;
}

LIMBSMITH_NOINLINE static uintptr_t by_group(uint8_t *sum, const uint8_t *r, const uint8_t *msg,
                                             size_t len)
{
    const struct path *path = by_group_for(len);
    if (path == NULL) {
        return by_block(sum, r, msg, len);
    }
    /* Blocks that fill no group go first, while the CPU can work out the powers beside them. */
    const size_t whole = len & ~(POLY1305_BLOCK - 1);
    const size_t odd = whole & ((path->lanes * POLY1305_BLOCK) - 1);
    const uintptr_t mark = by_block(sum, r, msg, odd);
    path->wipe_to(path->by_group(sum, r, msg + odd, (whole - odd) >> 4));
    return limbsmith_lower_mark(mark, by_block(sum, r, msg + whole, len - whole));
}

uintptr_t limbsmith_poly1305_absorb(uint8_t sum[POLY1305_SUM_BYTES], const uint8_t r[16],
                                    const uint8_t *msg, size_t len)
{
    return len < ALWAYS_SHORT ? by_block(sum, r, msg, len) : by_group(sum, r, msg, len);
}

limbsmith_wiper_to_mark *limbsmith_poly1305_wiper(void)
{
    return path_for(SHORT)->wipe_to;
}
