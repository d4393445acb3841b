/* What each instance of ChaCha20 offers. `state` is the input block of RFC 8439; its counter is
 * zero. Each function gives a mark, as in stack_marks.h. */
#ifndef LIMBSMITH_CHACHA20_KERNEL_H
#define LIMBSMITH_CHACHA20_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#include "secret.h"

#define LIMBSMITH_CHACHA20_BLOCK_BYTES ((size_t)64)
#define LIMBSMITH_CHACHA20_MOST_IN_A_GROUP 32
/* Block 0 and a group, rounded up to whole vectors of rows. */
#define LIMBSMITH_CHACHA20_READY_BYTES                                                             \
    (LIMBSMITH_IF_SMALL(2, LIMBSMITH_CHACHA20_MOST_IN_A_GROUP + 4) * LIMBSMITH_CHACHA20_BLOCK_BYTES)

typedef struct {
    /* A group is a block for each lane of one or two sets of vectors. */
    size_t group_bytes;
    /* Writes block 0, and then enough blocks from `counter` on for `len` bytes, which are fewer
     * than a group. It may write more: the result is how many bytes in all. */
    size_t (*prepare)(uint8_t *ready, size_t len, uint32_t counter, const uint32_t state[16],
                      uintptr_t *mark);
    /* out = (in ^ the blocks from `counter` on) & mask, for whole groups. */
    uintptr_t (*groups)(uint8_t *out, const uint8_t *in, size_t len, uint32_t mask,
                        const uint32_t state[16], uint32_t counter);
    /* out = (in ^ stream) & mask. */
    uintptr_t (*mix)(uint8_t *out, const uint8_t *in, size_t len, uint32_t mask,
                     const uint8_t *stream);
    /* For the stack that those used: `mix` alone, `prepare` too, and all three. */
    void (*wipe_after_mix)(uintptr_t mark);
    void (*wipe_after_few)(uintptr_t mark);
    void (*wipe_after_groups)(uintptr_t mark);
} limbsmith_chacha20_kernel;

extern const limbsmith_chacha20_kernel limbsmith_chacha20_plain, limbsmith_chacha20_sse2,
    limbsmith_chacha20_avx2, limbsmith_chacha20_avx512, limbsmith_chacha20_armv7_neon,
    limbsmith_chacha20_aarch64_neon, limbsmith_chacha20_power9, limbsmith_chacha20_z14;

#endif
