/* Wiping only the stack that was used, for work so short that its worst case would cost as much.
 *
 * A mark is an address just below the frame of a function that has since returned. That function
 * made a call to get it, so it kept nothing below its frame.
 */
#ifndef LIMBSMITH_STACK_MARKS_H
#define LIMBSMITH_STACK_MARKS_H

#include "secret.h"

/* Elsewhere small functions may stay out of line, and leave secrets well below their caller. */
#if defined(__GNUC__) && defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && !defined(__NO_INLINE__)
#define LIMBSMITH_TRUSTS_MARKS 1
#else
#define LIMBSMITH_TRUSTS_MARKS 0
#endif

/* For a helper that the compiler left out of line all the same. */
#define LIMBSMITH_BELOW_MARK 64

#if LIMBSMITH_TRUSTS_MARKS
__attribute__((noinline, unused)) static uintptr_t limbsmith_next_frame(void)
{
    __asm__ volatile("");
    return (uintptr_t)__builtin_frame_address(0);
}

__attribute__((always_inline)) static inline uintptr_t limbsmith_stack_mark(void)
{
    uintptr_t mark = limbsmith_next_frame();
    /* A tail call would give up the frame first. */
    __asm__ volatile("" : "+r"(mark));
    return mark;
}
#else
static inline uintptr_t limbsmith_stack_mark(void)
{
    return 0;
}
#endif

static inline uintptr_t limbsmith_lower_mark(uintptr_t a, uintptr_t b)
{
    return a < b ? a : b;
}

/* Like LIMBSMITH_STACK_WIPER, but the function stops short if a mark lies within those bytes. */
#define LIMBSMITH_WIPER_TO_MARK(name, bytes)                                                       \
    LIMBSMITH_NOINLINE static void name(uintptr_t mark)                                            \
    {                                                                                              \
        uint8_t below[bytes];                                                                      \
        const uintptr_t unused = mark - LIMBSMITH_BELOW_MARK - (uintptr_t)below;                   \
        const size_t from = LIMBSMITH_TRUSTS_MARKS && unused < sizeof below ? unused : 0;          \
        limbsmith_zero(below + from, sizeof below - from);                                         \
    }

#endif
