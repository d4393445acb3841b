/* The AEAD of RFC 8439, in pieces. Block 0 of the stream gives the key of Poly1305. */
#include "chacha20.h"
#include "chacha20poly1305.h"
#include "limbsmith.h"
#include "poly1305/poly1305.h"
#include "secret.h"
#include "stack_marks.h"

#define BLOCK LIMBSMITH_CHACHA20_BLOCK_BYTES

void limbsmith_aead_start(limbsmith_aead *s, const uint8_t nonce[12], const uint8_t key[32])
{
    memcpy(s->nonce, nonce, sizeof s->nonce);
    memcpy(s->key, key, sizeof s->key);
    s->ad_len = 0;
    s->len = 0;
    s->spare_at = 0;
    s->spare_end = 0;
    s->has_mac_key = 0;
    s->waiting = 0;
    s->most_waiting = 0;
    memset(s->sum, 0, sizeof s->sum);
}

static void keep_mac_key(limbsmith_aead *s, const limbsmith_chacha20 *c)
{
    memcpy(s->mac_key, c->ready, sizeof s->mac_key);
    s->has_mac_key = 1;
}

LIMBSMITH_NOINLINE static void make_mac_key(limbsmith_aead *s)
{
    limbsmith_chacha20 c;
    limbsmith_chacha20_start(&c, 0, s->nonce, s->key);
    keep_mac_key(s, &c);
    limbsmith_chacha20_wipe(&c);
}

static void gather(limbsmith_aead *s, const uint8_t *bytes, size_t len)
{
    memcpy(s->gathered + s->waiting, bytes, len);
    s->waiting += len;
    s->most_waiting = s->waiting > s->most_waiting ? s->waiting : s->most_waiting;
}

/* A long piece repays the powers of the key by itself, and is not copied. */
static int is_long(size_t len)
{
    return len >= LIMBSMITH_AEAD_GATHERED_BYTES / 2;
}

LIMBSMITH_NOINLINE static uintptr_t overflow(limbsmith_aead *s, const uint8_t *bytes, size_t len)
{
    const size_t head = (0 - s->waiting) & (POLY1305_BLOCK - 1);
    const size_t whole = is_long(len) ? (len - head) & ~(POLY1305_BLOCK - 1) : 0;
    gather(s, bytes, head);
    const uintptr_t first = limbsmith_poly1305_absorb(s->sum, s->mac_key, s->gathered, s->waiting);
    const uintptr_t second = limbsmith_poly1305_absorb(s->sum, s->mac_key, bytes + head, whole);
    s->waiting = 0;
    gather(s, bytes + head + whole, len - head - whole);
    return limbsmith_lower_mark(first, second);
}

static void absorb(limbsmith_aead *s, const uint8_t *bytes, size_t len)
{
    if (!is_long(len) && len <= sizeof s->gathered - s->waiting) {
        gather(s, bytes, len);
        return;
    }
    if (!s->has_mac_key) {
        make_mac_key(s);
    }
    LIMBSMITH_POLY1305_WIPE(overflow(s, bytes, len));
}

static void pad(limbsmith_aead *s)
{
    static const uint8_t zeros[POLY1305_BLOCK];
    gather(s, zeros, (0 - s->waiting) & (POLY1305_BLOCK - 1));
}

void limbsmith_aead_associate(limbsmith_aead *s, const uint8_t *ad, size_t len)
{
    if (len > 0) {
        absorb(s, ad, len);
        s->ad_len += len;
    }
}

/* Keeps what was made of the stream past the text: always up to the end of a block. */
static void keep_spare(limbsmith_aead *s, const limbsmith_chacha20 *c)
{
    const size_t used = c->len & (c->kernel->group_bytes - 1);
    const size_t made = used > 0 ? c->ready_bytes - BLOCK - used : 0;
    s->kernel = c->kernel;
    s->spare_at = used & (BLOCK - 1);
    s->spare_end = made < sizeof s->spare - s->spare_at ? s->spare_at + made : sizeof s->spare;
    memcpy(s->spare + s->spare_at, c->ready + BLOCK + used, s->spare_end - s->spare_at);
}

static uint32_t next_block(const limbsmith_aead *s)
{
    return 1 + (uint32_t)(s->len >> 6);
}

/* For text that starts at a block. Decryption absorbs its first piece here, where the MAC's key
 * comes for nothing. */
LIMBSMITH_NOINLINE static void take_new_stream(limbsmith_aead *s, uint8_t *out, const uint8_t *in,
                                               size_t len, int encrypts)
{
    limbsmith_chacha20 c;
    limbsmith_chacha20_start_at(&c, next_block(s), len, s->nonce, s->key);
    if (s->len == 0) {
        keep_mac_key(s, &c);
        pad(s);
        if (!encrypts) {
            absorb(s, in, len);
        }
    }
    limbsmith_chacha20_apply(&c, out, in, UINT32_MAX);
    keep_spare(s, &c);
    limbsmith_chacha20_wipe(&c);
    s->len += len;
}

/* Short pieces of a long message share whole groups, and one deep wiping of the stack. Half the
 * spare stream or more, in whole groups, is better off by itself. */
static int shares_its_groups(const limbsmith_aead *s, size_t len)
{
    if (len >= sizeof s->spare || s->len < sizeof s->spare) {
        return 0;
    }
    return len < sizeof s->spare / 2 || (len & (s->kernel->group_bytes - 1)) != 0;
}

LIMBSMITH_NOINLINE static void fill_spare(limbsmith_aead *s)
{
    static const uint8_t zeros[sizeof s->spare];
    limbsmith_chacha20 c;
    limbsmith_chacha20_start_at(&c, next_block(s), sizeof s->spare, s->nonce, s->key);
    limbsmith_chacha20_apply(&c, s->spare, zeros, UINT32_MAX);
    s->kernel = c.kernel;
    s->spare_at = 0;
    s->spare_end = sizeof s->spare;
    limbsmith_chacha20_wipe(&c);
}

/* Takes as much as the spare stream covers, and says how much that is. */
static size_t take_spare(limbsmith_aead *s, uint8_t *out, const uint8_t *in, size_t len)
{
    const size_t spare = s->spare_end - s->spare_at;
    const size_t taken = len < spare ? len : spare;
    if (taken > 0) {
        const uint8_t *stream = s->spare + s->spare_at;
        s->kernel->wipe_after_mix(s->kernel->mix(out, in, taken, UINT32_MAX, stream));
        s->spare_at += taken;
        s->len += taken;
    }
    return taken;
}

int limbsmith_aead_update(limbsmith_aead *s, uint8_t *out, const uint8_t *in, size_t len,
                          int encrypts)
{
    if (limbsmith_aead_is_too_long(len) || limbsmith_aead_is_too_long(s->len + len)) {
        return LIMBSMITH_ERROR_LENGTH;
    }
    if (len == 0) {
        return LIMBSMITH_OK;
    }
    if (!encrypts && s->len > 0) {
        absorb(s, in, len);
    }
    const size_t done = take_spare(s, out, in, len);
    const size_t left = len - done;
    if (left > 0 && shares_its_groups(s, left)) {
        fill_spare(s);
        take_spare(s, out + done, in + done, left);
    } else if (left > 0) {
        take_new_stream(s, out + done, in + done, left, encrypts);
    }
    if (encrypts) {
        absorb(s, out, len);
    }
    return LIMBSMITH_OK;
}

void limbsmith_aead_finish(limbsmith_aead *s, uint8_t tag[16])
{
    uint8_t lengths[16];
    if (!s->has_mac_key) {
        make_mac_key(s);
    }
    limbsmith_aead_put_lengths(lengths, s->ad_len, s->len);
    pad(s);
    absorb(s, lengths, sizeof lengths);
    limbsmith_poly1305_end(tag, s->sum, s->gathered, s->waiting, s->mac_key);
    limbsmith_wipe(s, offsetof(limbsmith_aead, gathered) + s->most_waiting);
}
