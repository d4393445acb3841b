#include "random.h"

#if defined(LIMBSMITH_FREESTANDING)
/* There is no system to ask. */
#elif defined(__linux__)
#define HAVE_GETRANDOM
#include <errno.h>
#include <sys/random.h>
#include <sys/types.h>
#elif defined(__APPLE__) || defined(__FreeBSD__) || defined(__NetBSD__) || defined(__OpenBSD__)
#define HAVE_ARC4RANDOM
void arc4random_buf(void *out, size_t n);
#endif

/* NOLINTNEXTLINE(readability-non-const-parameter): without a system, nothing is written. */
int limbsmith_system_rng(void *ctx, uint8_t *out, size_t n)
{
    (void)ctx;
#if defined(HAVE_GETRANDOM)
    while (n > 0) {
        const ssize_t got = getrandom(out, n, 0);
        if (got > 0) {
            out += got;
            n -= (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return -1;
        }
    }
    return 0;
#elif defined(HAVE_ARC4RANDOM)
    arc4random_buf(out, n);
    return 0;
#else
    (void)out;
    (void)n;
    return -1;
#endif
}
