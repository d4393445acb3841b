#include "chacha20.h"

#include "dispatch.h"
#include "limbsmith.h"
#include "paths.h"
#include "secret.h"
#include "targets.h"
#include "vector.h"

#define BLOCK LIMBSMITH_CHACHA20_BLOCK_BYTES

static const limbsmith_chacha20_kernel *best_kernel(size_t len)
{
#if LIMBSMITH_AVX512_COMPILES
    /* Six blocks, with block 0, fit in AVX2's rows, which lower no CPU's clock. */
    if (len > 5 * BLOCK && limbsmith_can_run(LIMBSMITH_LEVEL_AVX512)) {
        return &limbsmith_chacha20_avx512;
    }
#endif
    (void)len;
#define TRY(LEVEL, kernel)                                                                         \
    if (limbsmith_can_run(LIMBSMITH_LEVEL_##LEVEL)) {                                              \
        return &limbsmith_chacha20_##kernel;                                                       \
    }
#if LIMBSMITH_AVX2_COMPILES
    TRY(AVX2, avx2)
#endif
#if LIMBSMITH_X86_64_COMPILES
    TRY(X86_64, sse2)
#endif
#if LIMBSMITH_ARMV7_NEON_COMPILES
    TRY(ARMV7_NEON, armv7_neon)
#endif
#if LIMBSMITH_AARCH64_NEON_COMPILES
    TRY(AARCH64_NEON, aarch64_neon)
#endif
#if LIMBSMITH_POWER9_COMPILES
    TRY(POWER9, power9)
#endif
#if LIMBSMITH_Z14_COMPILES
    TRY(Z14, z14)
#endif
    return &limbsmith_chacha20_plain;
}

static size_t in_whole_groups(const limbsmith_chacha20 *c)
{
    return c->len & ~(c->kernel->group_bytes - 1);
}

LIMBSMITH_NOINLINE void limbsmith_chacha20_start_at(limbsmith_chacha20 *c, uint32_t first,
                                                    size_t len, const uint8_t nonce[12],
                                                    const uint8_t key[32])
{
    static const uint8_t constant[] = "expand 32-byte k";
    c->kernel = best_kernel(len);
    c->len = len;
    c->first = first;
    for (size_t i = 0; i < 4; i++) {
        c->state[i] = VECTOR_LOAD(constant + (4 * i));
    }
    for (size_t i = 0; i < 8; i++) {
        c->state[4 + i] = VECTOR_LOAD(key + (4 * i));
    }
    c->state[12] = 0;
    for (size_t i = 0; i < 3; i++) {
        c->state[13 + i] = VECTOR_LOAD(nonce + (4 * i));
    }
    const size_t whole = in_whole_groups(c);
    c->ready_bytes =
        first == 1 || whole < len
            ? c->kernel->prepare(c->ready, len - whole, first + (uint32_t)(whole >> 6), c->state)
            : 0;
}

LIMBSMITH_NOINLINE void limbsmith_chacha20_apply(const limbsmith_chacha20 *c, uint8_t *out,
                                                 const uint8_t *in, uint32_t mask)
{
    const size_t whole = in_whole_groups(c);
    if (whole > 0) {
        c->kernel->groups(out, in, whole, mask, c->state, c->first);
    }
    if (whole < c->len) {
        c->kernel->mix(out + whole, in + whole, c->len - whole, mask, c->ready + BLOCK);
    }
}

LIMBSMITH_STACK_WIPER(wipe_after_rows, LIMBSMITH_STACK_KIB(2, 8))
LIMBSMITH_STACK_WIPER(wipe_after_groups, LIMBSMITH_STACK_KIB(6, 16))

void limbsmith_chacha20_wipe(limbsmith_chacha20 *c)
{
    limbsmith_wipe(c->ready, c->ready_bytes);
    limbsmith_wipe(c->state, sizeof c->state);
    (in_whole_groups(c) > 0 ? wipe_after_groups : wipe_after_rows)();
}

void limbsmith_chacha20_stream(uint8_t *out, size_t len, const uint8_t nonce[12],
                               const uint8_t key[32])
{
    const size_t first = len < BLOCK ? len : BLOCK;
    limbsmith_chacha20 c;
    if (len == 0) {
        return;
    }
    limbsmith_chacha20_start(&c, len - first, nonce, key);
    memset(out, 0, len);
    memcpy(out, c.ready, first);
    limbsmith_chacha20_apply(&c, out + first, out + first, UINT32_MAX);
    limbsmith_chacha20_wipe(&c);
}
