#include "chacha20.h"

#include "bytes.h"
#include "dispatch.h"
#include "limbsmith.h"
#include "paths.h"
#include "secret.h"
#include "stack_marks.h"
#include "targets.h"
#include "vector.h"

#define BLOCK LIMBSMITH_CHACHA20_BLOCK_BYTES

struct path {
    int exists;
    const limbsmith_chacha20_kernel *kernel;
};

LIMBSMITH_PATHS;
#define INSTANCE(level, name)                                                                      \
    static const struct path level##_path = {1, &limbsmith_chacha20_##name}
INSTANCE(portable32, plain);
#if LIMBSMITH_X86_64_COMPILES
INSTANCE(x86_64, sse2);
#endif
#if LIMBSMITH_AVX2_COMPILES
INSTANCE(avx2, avx2);
#endif
#if LIMBSMITH_AVX512_COMPILES
INSTANCE(avx512, avx512);
#endif
#if LIMBSMITH_ARMV7_NEON_COMPILES
INSTANCE(armv7_neon, armv7_neon);
#endif
#if LIMBSMITH_AARCH64_NEON_COMPILES
INSTANCE(aarch64_neon, aarch64_neon);
#endif
#if LIMBSMITH_POWER9_COMPILES
INSTANCE(power9, power9);
#endif
#if LIMBSMITH_Z14_COMPILES
INSTANCE(z14, z14);
#endif

/* The CPUs from before IFMA lower their clock for AVX-512. Six blocks, with block 0, fit in AVX2's
 * rows. */
static int is_worth(limbsmith_level level, size_t len)
{
    return level != LIMBSMITH_LEVEL_AVX512 || len > 5 * BLOCK ||
           limbsmith_can_run(LIMBSMITH_LEVEL_AVX512IFMA);
}

static const limbsmith_chacha20_kernel *best_kernel(size_t len)
{
    const struct path *path = NULL;
    LIMBSMITH_CHOOSE_AMONG(PATHS, path, limbsmith_can_run(level) && is_worth(level, len))
    return path->kernel;
}

static inline void load_words(uint32_t *words, const uint8_t *bytes, size_t count)
{
    if (LIMBSMITH_LITTLE_ENDIAN) {
        memcpy(words, bytes, 4 * count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = VECTOR_LOAD(bytes + (4 * i));
    }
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
    c->mark = limbsmith_stack_mark();
    load_words(c->state, constant, 4);
    load_words(c->state + 4, key, 8);
    c->state[12] = 0;
    load_words(c->state + 13, nonce, 3);
    const size_t whole = in_whole_groups(c);
    /* One block alone is bound by latency, which is least in general registers. */
    const limbsmith_chacha20_kernel *few = whole < len ? c->kernel : &limbsmith_chacha20_plain;
    c->ready_bytes = first == 1 || whole < len
                         ? few->prepare(c->ready, len - whole, first + (uint32_t)(whole >> 6),
                                        c->state, &c->mark)
                         : 0;
}

LIMBSMITH_NOINLINE void limbsmith_chacha20_apply(limbsmith_chacha20 *c, uint8_t *out,
                                                 const uint8_t *in, uint32_t mask)
{
    const size_t whole = in_whole_groups(c);
    if (whole > 0) {
        const uintptr_t mark = c->kernel->groups(out, in, whole, mask, c->state, c->first);
        c->mark = limbsmith_lower_mark(c->mark, mark);
    }
    if (whole < c->len) {
        const uintptr_t mark =
            c->kernel->mix(out + whole, in + whole, c->len - whole, mask, c->ready + BLOCK);
        c->mark = limbsmith_lower_mark(c->mark, mark);
    }
}

void limbsmith_chacha20_wipe(limbsmith_chacha20 *c)
{
    limbsmith_zero(c, offsetof(limbsmith_chacha20, ready) + c->ready_bytes);
    (in_whole_groups(c) > 0 ? c->kernel->wipe_after_groups : c->kernel->wipe_after_few)(c->mark);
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
