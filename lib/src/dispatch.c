#include "dispatch.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "limbsmith.h"
#include "targets.h"

#if defined(__linux__)
#include <sys/auxv.h>
#elif defined(__APPLE__) || defined(__FreeBSD__) || defined(__NetBSD__) || defined(__OpenBSD__)
#define HAVE_ISSETUGID
int issetugid(void);
#endif

/* `runs` is NULL where this build has no code of the level's own. */
static const struct {
    const char *name;
    int (*runs)(void);
} LEVELS[LIMBSMITH_LEVEL_COUNT] = {
    [LIMBSMITH_LEVEL_PORTABLE32] = {"portable32", LIMBSMITH_PORTABLE32_RUNS},
    [LIMBSMITH_LEVEL_PORTABLE64] = {"portable64", LIMBSMITH_PORTABLE64_RUNS},
    [LIMBSMITH_LEVEL_X86_64] = {"x86-64", NULL},
    [LIMBSMITH_LEVEL_X86_ADX] = {"x86-adx", NULL},
    [LIMBSMITH_LEVEL_AVX2] = {"avx2", LIMBSMITH_AVX2_RUNS},
    [LIMBSMITH_LEVEL_AVX512IFMA] = {"avx512ifma", LIMBSMITH_AVX512IFMA_RUNS},
};

/* Whether the environment belongs to someone with fewer rights than this process. */
static int is_privileged(void)
{
#if defined(__linux__)
    return getauxval(AT_SECURE) != 0;
#elif defined(HAVE_ISSETUGID)
    return issetugid();
#else
    return 0;
#endif
}

static int choose_level(void)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): unsafe only beside setenv, as every reader is. */
    const char *cap = is_privileged() ? NULL : getenv("LIMBSMITH_TARGET");
    int level = LIMBSMITH_LEVEL_COUNT - 1;
    for (int i = 0; cap != NULL && i < LIMBSMITH_LEVEL_COUNT; i++) {
        if (strcmp(cap, LEVELS[i].name) == 0) {
            level = i;
        }
    }
    while (level > 0 && (LEVELS[level].runs == NULL || !LEVELS[level].runs())) {
        level--;
    }
    return level;
}

limbsmith_level limbsmith_level_in_use(void)
{
    /* Threads that make the first call together all store the same value. */
    static atomic_int chosen = -1;
    int level = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (level < 0) {
        level = choose_level();
        atomic_store_explicit(&chosen, level, memory_order_relaxed);
    }
    return (limbsmith_level)level;
}

const char *limbsmith_target(void)
{
    return LEVELS[limbsmith_level_in_use()].name;
}

const char *limbsmith_version(void)
{
    return LIMBSMITH_VERSION;
}
