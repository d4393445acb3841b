/* What the cases share, and the wrapped functions. */
#include "harness.h"

#include <stdlib.h>
#include <sys/types.h>

#include "dispatch.h"

uint8_t out[SECRET_BYTES];
int status[MOST_ITEMS];
volatile int sink;
volatile int keep_next_draw;

int secret_rng(void *ctx, uint8_t *bytes, size_t n)
{
    (void)ctx;
    memcpy(bytes, secret, n);
    return 0;
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker's names. */
ssize_t __wrap_getrandom(void *bytes, size_t n, unsigned flags)
{
    (void)flags;
    return secret_rng(NULL, bytes, n) + (ssize_t)n;
}

int __real_limbsmith_can_run(limbsmith_level level);
int __real_limbsmith_may_run(limbsmith_level level);

/* Valgrind runs ADX, but hides it from CPUID. */
static int is_hidden(limbsmith_level level)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): one thread. */
    const char *cap = RUNNING_ON_VALGRIND ? getenv("LIMBSMITH_TARGET") : NULL;
    return cap != NULL && strcmp(cap, "x86-adx") == 0 && level == LIMBSMITH_LEVEL_X86_ADX;
}

int __wrap_limbsmith_can_run(limbsmith_level level)
{
    return __real_limbsmith_can_run(level) || is_hidden(level);
}

int __wrap_limbsmith_may_run(limbsmith_level level)
{
    return __real_limbsmith_may_run(level) || is_hidden(level);
}

void __wrap_limbsmith_declassify(const void *p, size_t n)
{
    (void)VALGRIND_MAKE_MEM_DEFINED(p, n);
    if (keep_next_draw) {
        keep_next_draw--;
        memset((void *)p, 1, n);
    }
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

CASE(wipe, memcpy(out, secret, 1000); limbsmith_wipe(out, 1000))
