#include <string.h>

#include "limbsmith.h"

void limbsmith_wipe(void *p, size_t n)
{
    /* The compiler cannot know what a volatile pointer calls, so it must make the call. */
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    if (n > 0) {
        fill(p, 0, n);
    }
}
