/* Calls one case of a harness between the two marks that qemu_plugin.c looks for. */
#include <stddef.h>
#include <stdint.h>

#define APART __attribute__((noinline))
#define STACK_WORDS ((size_t)256 * 1024 / sizeof(uint64_t))

/* The stack below the last call, from the deepest byte up. What it left alone holds 0xa5. */
uint64_t stack_after[STACK_WORDS];

static volatile int inside;
static volatile uintptr_t deepest;

APART void trace_begin(void)
{
    inside = 1;
}

APART void trace_end(void)
{
    inside = 0;
}

/* NOLINTBEGIN(*StackAddressEscape,performance-no-int-to-ptr): a dead frame is what we look at. */
APART static void paint_stack(void)
{
    volatile uint64_t below[STACK_WORDS];
    for (size_t i = 0; i < STACK_WORDS; i++) {
        below[i] = 0xa5a5a5a5a5a5a5a5;
    }
    deepest = (uintptr_t)below;
}

void traced_call(void (*run)(void))
{
    /* On POWER a direct call would enter a mark past its first instruction. */
    void (*volatile begin)(void) = trace_begin;
    void (*volatile end)(void) = trace_end;
    paint_stack();
    begin();
    run();
    end();
    for (size_t i = 0; i < STACK_WORDS; i++) {
        stack_after[i] = ((const volatile uint64_t *)deepest)[i];
    }
}
/* NOLINTEND(*StackAddressEscape,performance-no-int-to-ptr) */
