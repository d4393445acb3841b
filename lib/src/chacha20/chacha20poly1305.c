/* The AEAD of RFC 8439, in two passes: at once, and in pieces. Block 0 of the stream gives the key
 * of Poly1305. */
#include "chacha20poly1305.h"

#include "chacha20.h"
#include "limbsmith.h"
#include "poly1305/poly1305.h"
#include "secret.h"

#define BLOCK LIMBSMITH_CHACHA20_BLOCK_BYTES
#define TAG_BYTES LIMBSMITH_CHACHA20POLY1305_TAG_BYTES

static int is_too_long(uint64_t len)
{
    return len > LIMBSMITH_CHACHA20POLY1305_MAX_MESSAGE_BYTES;
}

static void put_lengths(uint8_t out[16], uint64_t ad_len, uint64_t len)
{
    for (size_t i = 0; i < 8; i++, ad_len >>= 8, len >>= 8) {
        out[i] = (uint8_t)ad_len;
        out[8 + i] = (uint8_t)len;
    }
}

static void authenticate(uint8_t tag[TAG_BYTES], const limbsmith_chacha20 *c, const uint8_t *ct,
                         const uint8_t *ad, size_t ad_len)
{
    uint8_t lengths[16];
    put_lengths(lengths, ad_len, c->len);
    const limbsmith_piece pieces[] = {{ad, ad_len}, {ct, c->len}, {lengths, sizeof lengths}};
    limbsmith_poly1305_padded(tag, pieces, sizeof pieces / sizeof pieces[0], c->ready);
}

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

LIMBSMITH_NOINLINE static const limbsmith_wiper *overflow(limbsmith_aead *s, const uint8_t *bytes,
                                                          size_t len)
{
    const size_t head = (0 - s->waiting) & (POLY1305_BLOCK - 1);
    const size_t whole = is_long(len) ? (len - head) & ~(POLY1305_BLOCK - 1) : 0;
    gather(s, bytes, head);
    const limbsmith_wiper *wiper =
        limbsmith_poly1305_absorb(s->sum, s->mac_key, s->gathered, s->waiting, NULL);
    wiper = limbsmith_poly1305_absorb(s->sum, s->mac_key, bytes + head, whole, wiper);
    s->waiting = 0;
    gather(s, bytes + head + whole, len - head - whole);
    return wiper;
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
    overflow(s, bytes, len)->wipe();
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

/* Short pieces of a long message share whole groups, and one wiping of the stack. */
LIMBSMITH_NOINLINE static void fill_spare(limbsmith_aead *s)
{
    limbsmith_chacha20 c;
    limbsmith_chacha20_start_at(&c, next_block(s), sizeof s->spare, s->nonce, s->key);
    memset(s->spare, 0, sizeof s->spare);
    limbsmith_chacha20_apply(&c, s->spare, s->spare, UINT32_MAX);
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
        s->kernel->mix(out, in, taken, UINT32_MAX, s->spare + s->spare_at);
        s->spare_at += taken;
        s->len += taken;
    }
    return taken;
}

int limbsmith_aead_update(limbsmith_aead *s, uint8_t *out, const uint8_t *in, size_t len,
                          int encrypts)
{
    if (is_too_long(len) || is_too_long(s->len + len)) {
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
    if (left > 0 && left < sizeof s->spare && s->len >= sizeof s->spare) {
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
    put_lengths(lengths, s->ad_len, s->len);
    pad(s);
    absorb(s, lengths, sizeof lengths);
    limbsmith_poly1305_end(tag, s->sum, s->gathered, s->waiting, s->mac_key);
    limbsmith_wipe(s, offsetof(limbsmith_aead, gathered) + s->most_waiting);
}

/* Where the ciphertext is to replace the associated data, those are taken first. */
LIMBSMITH_NOINLINE static void encrypt_over_ad(uint8_t *ct, uint8_t tag[TAG_BYTES],
                                               const uint8_t *msg, size_t len, size_t ad_len,
                                               const uint8_t nonce[12], const uint8_t key[32])
{
    limbsmith_aead s;
    limbsmith_aead_start(&s, nonce, key);
    limbsmith_aead_associate(&s, ct, ad_len);
    limbsmith_aead_update(&s, ct, msg, len, 1);
    limbsmith_aead_finish(&s, tag);
}

int limbsmith_chacha20poly1305_encrypt(uint8_t *ct, uint8_t tag[16], const uint8_t *msg, size_t len,
                                       const uint8_t *ad, size_t ad_len, const uint8_t nonce[12],
                                       const uint8_t key[32])
{
    limbsmith_chacha20 c;
    if (is_too_long(len)) {
        return LIMBSMITH_ERROR_LENGTH;
    }
    if (ct == ad) {
        encrypt_over_ad(ct, tag, msg, len, ad_len, nonce, key);
    } else {
        limbsmith_chacha20_start(&c, len, nonce, key);
        limbsmith_chacha20_apply(&c, ct, msg, UINT32_MAX);
        authenticate(tag, &c, ct, ad, ad_len);
        limbsmith_chacha20_wipe(&c);
    }
    limbsmith_declassify(ct, len);
    limbsmith_declassify(tag, TAG_BYTES);
    return LIMBSMITH_OK;
}

int limbsmith_chacha20poly1305_decrypt(uint8_t *msg, const uint8_t *ct, size_t len,
                                       const uint8_t tag[16], const uint8_t *ad, size_t ad_len,
                                       const uint8_t nonce[12], const uint8_t key[32])
{
    limbsmith_chacha20 c;
    uint8_t expected[TAG_BYTES];
    if (is_too_long(len)) {
        return LIMBSMITH_ERROR_LENGTH;
    }
    limbsmith_chacha20_start(&c, len, nonce, key);
    authenticate(expected, &c, ct, ad, ad_len);
    int status = limbsmith_code_if_unequal(expected, tag, TAG_BYTES, LIMBSMITH_ERROR_FORGERY);
    /* A forgery's plaintext is masked before it is stored, so it is never in `msg`. */
    limbsmith_chacha20_apply(&c, msg, ct, limbsmith_barrier((uint32_t)status >> 31) - 1);
    limbsmith_wipe(expected, sizeof expected);
    limbsmith_chacha20_wipe(&c);
    limbsmith_declassify(&status, sizeof status);
    return status;
}
