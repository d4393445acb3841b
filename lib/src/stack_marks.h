/* Wiping only the stack that was used, for work so short that its worst case would cost as much.
 *
 * A mark is an address just below the frame of a function that has since returned. That function
 * made a call to get it, so it kept nothing below its frame.
 */
#ifndef LIMBSMITH_STACK_MARKS_H
#define LIMBSMITH_STACK_MARKS_H

#include "secret.h"

/* From a function that has wiped what little it kept on the stack. */
#define LIMBSMITH_NO_MARK UINTPTR_MAX

static inline uintptr_t limbsmith_lower_mark(uintptr_t a, uintptr_t b)
{
    return a < b ? a : b;
}

/* Elsewhere small functions may stay out of line, and leave secrets well below their caller. */
#if defined(__GNUC__) && defined(__x86_64__) && defined(__OPTIMIZE__) &&                           \
    !defined(__OPTIMIZE_SIZE__) && !defined(__NO_INLINE__)
#define LIMBSMITH_TRUSTS_MARKS 1

/* For a helper that the compiler left out of line all the same. */
#define LIMBSMITH_BELOW_MARK 64

/* If gcc can see that a callee touches no vector, it leaves out the caller's vzeroupper. SSE code
 * that follows then stalls, for some hundred cycles on a Zen 3. */
#if !defined(__clang__)
__attribute__((noipa))
#endif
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

/* Like LIMBSMITH_STACK_WIPER, but the function stops short if a mark lies within those bytes. Its
 * `attributes` allow stores of `width` bytes. All are aligned: one of memset's may span two pages,
 * which costs as much as a short message does. */
#define LIMBSMITH_WIPER_TO_MARK(name, bytes, width, attributes)                                    \
    attributes LIMBSMITH_NOINLINE static void name(uintptr_t mark)                                 \
    {                                                                                              \
        typedef uint64_t narrow __attribute__((vector_size(16), may_alias));                       \
        typedef uint64_t wide                                                                      \
            __attribute__((vector_size((width) > 16 ? (width) : 16), may_alias));                  \
        narrow below[((bytes) + (4 * sizeof(wide))) / sizeof(narrow)];                             \
        volatile narrow *const top = below + (sizeof below / sizeof(narrow));                      \
        volatile narrow *const aligned = top - (((uintptr_t)top & (sizeof(wide) - 1)) >> 4);       \
        volatile wide *at = (volatile wide *)aligned;                                              \
        const uintptr_t deepest = (uintptr_t)top - (bytes);                                        \
        const uintptr_t wanted = mark - LIMBSMITH_BELOW_MARK;                                      \
        const uintptr_t end = wanted - deepest < (bytes) ? wanted : deepest;                       \
        _Pragma("GCC unroll 4") for (size_t i = 1; i < sizeof(wide) / sizeof(narrow); i++)         \
        {                                                                                          \
            *(top - i) = (narrow){0};                                                              \
        }                                                                                          \
        do {                                                                                       \
            *--at = (wide){0};                                                                     \
            *--at = (wide){0};                                                                     \
        } while ((uintptr_t)at > end);                                                             \
    }

#else
#define LIMBSMITH_TRUSTS_MARKS 0

static inline uintptr_t limbsmith_stack_mark(void)
{
    return 0;
}

#define LIMBSMITH_WIPER_TO_MARK(name, bytes, width, attributes)                                    \
    LIMBSMITH_NOINLINE static void name(uintptr_t mark)                                            \
    {                                                                                              \
        uint8_t below[bytes];                                                                      \
        (void)mark;                                                                                \
        limbsmith_zero(below, sizeof below);                                                       \
    }

#endif

#endif
