#include "dispatch.h"

#include "limbsmith.h"

#if defined(LIMBSMITH_FREESTANDING)

int limbsmith_can_run(limbsmith_level level)
{
    return level == LIMBSMITH_LEVEL_PORTABLE32;
}

int limbsmith_may_run(limbsmith_level level)
{
    return limbsmith_can_run(level);
}

limbsmith_core limbsmith_this_core(void)
{
    return LIMBSMITH_OTHER_CORE;
}

const char *limbsmith_target(void)
{
    return "portable32";
}

#else

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "secret.h"
#include "targets.h"

#if defined(__linux__)
#include <sys/auxv.h>
#elif defined(__APPLE__) || defined(__FreeBSD__) || defined(__NetBSD__) || defined(__OpenBSD__)
#define HAVE_ISSETUGID
int issetugid(void);
#endif

/* `runs` is NULL where this build has no code of the level's own. */
#define LEVEL(identifier, IDENTIFIER, name, portable, more)                                        \
    {name, LIMBSMITH_##IDENTIFIER##_RUNS, portable},
static const struct {
    const char *name;
    int (*runs)(int *outrun);
    int portable;
} LEVELS[] = {LIMBSMITH_EACH_LEVEL(LEVEL, )};

/* All the answers are bits of one word. Here is where those of each kind start. */
enum { CAN_RUN = 0, MAY_RUN = LIMBSMITH_LEVEL_COUNT, CORE = 2 * LIMBSMITH_LEVEL_COUNT };
_Static_assert(CORE + 2 <= 32, "room for each answer");

/* Threads that make the first call together all store the same value. */
static atomic_uint known_answers;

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

/* From Zen 3 on, AMD's CPUs have the families from 25 up. Intel's have lower ones. */
static limbsmith_core find_core(void)
{
#if LIMBSMITH_AVX2_COMPILES
    unsigned signature = 0;
    unsigned unused[3];
    (void)__get_cpuid(1, &signature, &unused[0], &unused[1], &unused[2]);
    const unsigned family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    if (family >= 25) {
        return family == 25 ? LIMBSMITH_ZEN_3_OR_4 : LIMBSMITH_ZEN_5;
    }
#endif
    return LIMBSMITH_OTHER_CORE;
}

/* Never zero, since the lowest level always runs. */
LIMBSMITH_NOINLINE static unsigned find_answers(void)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): unsafe only beside setenv, as every reader is. */
    const char *cap = is_privileged() ? NULL : getenv("LIMBSMITH_TARGET");
    unsigned answers = (unsigned)find_core() << CORE;
    for (unsigned i = 0; i < LIMBSMITH_LEVEL_COUNT; i++) {
        const int is_feature = LEVELS[i].name == NULL;
        const int has_base = !is_feature || (answers >> (CAN_RUN + i - 1) & 1U);
        const int named = cap != NULL && !is_feature && strcmp(cap, LEVELS[i].name) == 0;
        int outrun = 0;
        if (has_base && LEVELS[i].runs != NULL && LEVELS[i].runs(&outrun)) {
            answers |= 1U << (CAN_RUN + i);
            answers |= named || !outrun ? 1U << (MAY_RUN + i) : 0;
        }
        /* A name from another architecture says nothing about this one. */
        const int is_ours = LEVELS[i].portable || LEVELS[i].runs != NULL;
        if (named && is_ours) {
            break;
        }
    }
    atomic_store_explicit(&known_answers, answers, memory_order_relaxed);
    return answers;
}

static inline unsigned answers_from(unsigned bit)
{
    const unsigned known = atomic_load_explicit(&known_answers, memory_order_relaxed);
    return (known != 0 ? known : find_answers()) >> bit;
}

int limbsmith_can_run(limbsmith_level level)
{
    return (int)(answers_from(CAN_RUN + (unsigned)level) & 1U);
}

int limbsmith_may_run(limbsmith_level level)
{
    return (int)(answers_from(MAY_RUN + (unsigned)level) & 1U);
}

limbsmith_core limbsmith_this_core(void)
{
    return (limbsmith_core)(answers_from(CORE) & 3U);
}

const char *limbsmith_target(void)
{
    unsigned level = LIMBSMITH_LEVEL_COUNT - 1;
    while (level > 0 &&
           !(LEVELS[level].name != NULL && limbsmith_can_run((limbsmith_level)level))) {
        level--;
    }
    return LEVELS[level].name;
}

#endif

const char *limbsmith_version(void)
{
    return LIMBSMITH_VERSION;
}
