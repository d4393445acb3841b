/* Work of a known length in core cycles. */
#include <stddef.h>
#include <stdint.h>

/* So many dependent 64-bit multiplications. */
void chain(size_t links)
{
    uint64_t x = 3;
    /* Unrolled, or the loop's own instructions would compete for the multiplier's port. */
#pragma GCC unroll 64
    for (size_t i = 0; i < links; i++) {
        x *= x;
        __asm__ volatile("" : "+r"(x));
    }
}
