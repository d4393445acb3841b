/* ChaCha20-Poly1305 in pieces of any lengths. It is not public, because decrypting so gives out
 * text before the tag is checked. */
#ifndef LIMBSMITH_CHACHA20POLY1305_H
#define LIMBSMITH_CHACHA20POLY1305_H

#include "bytes.h"
#include "kernel.h"
#include "limbsmith.h"
#include "poly1305/absorb.h"
#include "secret.h"

#define LIMBSMITH_AEAD_GATHERED_BYTES ((size_t)LIMBSMITH_IF_SMALL(256, 4096))

/* One message under way. It may be copied, and holds the key: wipe one that is not finished. */
typedef struct {
    uint8_t key[32], nonce[12];
    uint64_t ad_len, len;
    /* The stream that follows the text, from `spare_at` to `spare_end`. */
    const limbsmith_chacha20_kernel *kernel;
    size_t spare_at, spare_end;
    uint8_t spare[LIMBSMITH_CHACHA20_BLOCK_BYTES *
                  LIMBSMITH_IF_SMALL(2, LIMBSMITH_CHACHA20_MOST_IN_A_GROUP)];
    /* The MAC's input waits until there is enough to repay the powers of its key. So that key is
     * seldom needed before the text comes, and block 0 can be made beside the text's blocks. */
    int has_mac_key;
    uint8_t mac_key[32], sum[POLY1305_SUM_BYTES];
    size_t waiting, most_waiting;
    uint8_t gathered[LIMBSMITH_AEAD_GATHERED_BYTES];
} limbsmith_aead;

static inline int limbsmith_aead_is_too_long(uint64_t len)
{
    return len > LIMBSMITH_CHACHA20POLY1305_MAX_MESSAGE_BYTES;
}

/* The last block that the MAC takes. */
static inline void limbsmith_aead_put_lengths(uint8_t out[16], uint64_t ad_len, uint64_t len)
{
    limbsmith_store64(out, ad_len);
    limbsmith_store64(out + 8, len);
}

void limbsmith_aead_start(limbsmith_aead *s, const uint8_t nonce[12], const uint8_t key[32]);

/* Only while `s->len` is 0. */
void limbsmith_aead_associate(limbsmith_aead *s, const uint8_t *ad, size_t len);

/* Encrypts or decrypts. Fails with LIMBSMITH_ERROR_LENGTH. */
int limbsmith_aead_update(limbsmith_aead *s, uint8_t *out, const uint8_t *in, size_t len,
                          int encrypts);

/* Gives the tag of the ciphertext, and wipes s. */
void limbsmith_aead_finish(limbsmith_aead *s, uint8_t tag[16]);

#endif
