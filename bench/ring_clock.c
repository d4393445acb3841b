/* Times a ring's product by the TSC, and then the core's clock against the TSC. */
#include <stdint.h>
#include <x86intrin.h>

typedef void product_fn(void *r, const void *a, const void *b);

enum { LINKS = 4096, LINK_CYCLES = 3 };

static uint64_t now(void)
{
    _mm_lfence();
    uint64_t ticks = __rdtsc();
    _mm_lfence();
    return ticks;
}

/* The ticks in a call, and in a core cycle. A core keeps the clock of a vector load for hundreds of
 * microseconds, and the chain of dependent multiplications takes five. */
void ring_burst(double ticks[2], product_fn *product, void *const arrays[3], int calls)
{
    product(arrays[0], arrays[1], arrays[2]);
    uint64_t start = now();
    for (int i = 0; i < calls; i++)
        product(arrays[0], arrays[1], arrays[2]);
    uint64_t middle = now();
    uint64_t x = middle | 1;
    /* Unrolled, or the loop's own instructions would compete for the multiplier's port. */
    for (int i = 0; i < LINKS / 128; i++)
        __asm__ volatile(".rept 128\n\timul %0, %0\n\t.endr" : "+r"(x));
    uint64_t end = now();
    ticks[0] = (double)(middle - start) / calls;
    ticks[1] = (double)(end - middle) / (LINKS * LINK_CYCLES);
}
