/* The ChaCha20 stream of RFC 8439, for the rest of the library. */
#ifndef LIMBSMITH_CHACHA20_H
#define LIMBSMITH_CHACHA20_H

#include "kernel.h"

/* One message under way. Block 0 is set aside, and the message takes the blocks from 1 on. */
typedef struct {
    uint32_t state[16];
    /* Block 0, and then the stream for the message's last, partial group. They are made together,
     * since a few blocks take no longer than one. */
    _Alignas(64) uint8_t ready[LIMBSMITH_CHACHA20_READY_BYTES];
    const limbsmith_chacha20_kernel *kernel;
    size_t len, ready_bytes;
    uint32_t first;
    /* The lowest mark that the work on it has left on the stack. */
    uintptr_t mark;
} limbsmith_chacha20;

/* For a part of a message that takes the blocks from `first` on, and none past 2^32 - 1. If `first`
 * is 1, block 0 is then at the start of `ready`. */
void limbsmith_chacha20_start_at(limbsmith_chacha20 *c, uint32_t first, size_t len,
                                 const uint8_t nonce[12], const uint8_t key[32]);

/* The same for a whole message. */
static inline void limbsmith_chacha20_start(limbsmith_chacha20 *c, size_t len,
                                            const uint8_t nonce[12], const uint8_t key[32])
{
    limbsmith_chacha20_start_at(c, 1, len, nonce, key);
}

/* out = (in ^ stream) & mask for the whole message, where the mask is all ones or zero. */
void limbsmith_chacha20_apply(limbsmith_chacha20 *c, uint8_t *out, const uint8_t *in,
                              uint32_t mask);

/* Wipes c, and the stack that those two used if they were called from the same function. */
void limbsmith_chacha20_wipe(limbsmith_chacha20 *c);

/* The stream itself from block 0 on, for at most 2^32 blocks. It leaves nothing on the stack. */
void limbsmith_chacha20_stream(uint8_t *out, size_t len, const uint8_t nonce[12],
                               const uint8_t key[32]);

#endif
