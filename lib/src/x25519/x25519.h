/* What the files of X25519 share. */
#ifndef LIMBSMITH_X25519_H
#define LIMBSMITH_X25519_H

#include "limbsmith.h"
#include "secret.h"

#define BYTES ((size_t)32)
#define TOP_BIT 254

/* PATH(stack) is more stack than any exchange uses on that target. */
enum {
    portable32_stack = LIMBSMITH_STACK_KIB(12, 32),
    portable64_stack = LIMBSMITH_STACK_KIB(12, 32),
    x86_64_stack = LIMBSMITH_STACK_KIB(12, 32),
    x86_adx_stack = LIMBSMITH_STACK_KIB(12, 32),
    avx2_stack = LIMBSMITH_STACK_KIB(24, 112),
    avx512_stack = LIMBSMITH_STACK_KIB(24, 480),
    avx512ifma_stack = LIMBSMITH_STACK_KIB(20, 480),
    armv7_neon_stack = LIMBSMITH_STACK_KIB(16, 112),
    aarch64_stack = LIMBSMITH_STACK_KIB(12, 32),
    aarch64_neon_stack = LIMBSMITH_STACK_KIB(16, 112),
    power9_stack = LIMBSMITH_STACK_KIB(12, 112),
    z14_stack = LIMBSMITH_STACK_KIB(12, 112)
};

/* The status of an exchange, which is public. */
static inline int limbsmith_x25519_status(const uint8_t shared[32])
{
    int code = limbsmith_code_if_zero(shared, BYTES, LIMBSMITH_ERROR_ZERO_RESULT);
    limbsmith_declassify(&code, sizeof code);
    return code;
}

#endif
