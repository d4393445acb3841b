/* Handling secrets without a branch. */
#ifndef LIMBSMITH_SECRET_H
#define LIMBSMITH_SECRET_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Marks bytes that were computed from a secret as deliberately public. It does nothing itself: it
 * is the one place for a reader to search for, and for a checker to replace. */
void limbsmith_declassify(const void *p, size_t n);

#if defined(__GNUC__)
#define LIMBSMITH_NOINLINE __attribute__((noinline))
#else
#define LIMBSMITH_NOINLINE
#endif

/* Picks a size of stack: unoptimised code keeps every temporary there. */
#if defined(__OPTIMIZE__)
#define LIMBSMITH_STACK_KIB(optimised, unoptimised) ((size_t)(optimised) * 1024)
#else
#define LIMBSMITH_STACK_KIB(optimised, unoptimised) ((size_t)(unoptimised) * 1024)
#endif

/* Picks a size that suits a microcontroller, where the code is optimised for one. */
#if defined(LIMBSMITH_FREESTANDING) && defined(__OPTIMIZE__)
#define LIMBSMITH_IF_SMALL(small, otherwise) (small)
#else
#define LIMBSMITH_IF_SMALL(small, otherwise) (otherwise)
#endif

/* Hides a mask from the optimiser, which might otherwise turn its use into a branch. */
static inline uint32_t limbsmith_barrier(uint32_t x)
{
#if defined(__GNUC__)
    __asm__("" : "+r"(x));
    return x;
#else
    volatile uint32_t hidden = x;
    return hidden;
#endif
}

/* limbsmith_wipe for n > 0, without the call. */
static inline void limbsmith_zero(void *p, size_t n)
{
    /* The compiler cannot know what a volatile pointer calls, so it must make the call. */
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    fill(p, 0, n);
}

/* `code` if all n bytes are zero, and 0 otherwise. */
int limbsmith_code_if_zero(const uint8_t *bytes, size_t n, int code);

/* `code` if the two differ anywhere, and 0 otherwise. */
int limbsmith_code_if_unequal(const uint8_t *a, const uint8_t *b, size_t n, int code);

#endif
