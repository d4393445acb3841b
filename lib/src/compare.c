/* Tests of secret bytes, without a branch.
 *
 * Inlined and unrolled, they would leave bytes in their caller's frame or in registers that the
 * next call saves, above the stack that is wiped. So they are calls, and take one byte at a time.
 */
#include "secret.h"

LIMBSMITH_NOINLINE int limbsmith_code_if_zero(const uint8_t *bytes, size_t n, int code)
{
    uint32_t any = 0;
    for (size_t i = 0; i < n; i++) {
        any = limbsmith_barrier(any | bytes[i]);
    }
    return -(int)limbsmith_barrier((any - 1) >> 31) & code;
}

LIMBSMITH_NOINLINE int limbsmith_code_if_unequal(const uint8_t *a, const uint8_t *b, size_t n,
                                                 int code)
{
    uint32_t any = 0;
    for (size_t i = 0; i < n; i++) {
        any = limbsmith_barrier(any | (uint32_t)(a[i] ^ b[i]));
    }
    return -(int)limbsmith_barrier((0 - any) >> 31) & code;
}
