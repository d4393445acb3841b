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
    s->has_mac = 0;
}

static void pad(limbsmith_aead *s, uint64_t len)
{
    static const uint8_t zeros[15];
    limbsmith_poly1305_update(&s->mac, zeros, (size_t)(0 - len) & 15);
}

/* From a stream that has block 0. */
static void start_mac(limbsmith_aead *s, const limbsmith_chacha20 *c)
{
    limbsmith_poly1305_init(&s->mac, c->ready);
    limbsmith_poly1305_update(&s->mac, s->spare, (size_t)s->ad_len);
    s->has_mac = 1;
}

LIMBSMITH_NOINLINE static void start_mac_without_text(limbsmith_aead *s)
{
    limbsmith_chacha20 c;
    limbsmith_chacha20_start(&c, 0, s->nonce, s->key);
    start_mac(s, &c);
    limbsmith_chacha20_wipe(&c);
}

void limbsmith_aead_associate(limbsmith_aead *s, const uint8_t *ad, size_t len)
{
    if (!s->has_mac && len > sizeof s->spare - s->ad_len) {
        start_mac_without_text(s);
    }
    if (s->has_mac) {
        limbsmith_poly1305_update(&s->mac, ad, len);
    } else if (len > 0) {
        memcpy(s->spare + s->ad_len, ad, len);
    }
    s->ad_len += len;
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

/* For text that starts at a block. */
LIMBSMITH_NOINLINE static void take_new_stream(limbsmith_aead *s, uint8_t *out, const uint8_t *in,
                                               size_t len, int encrypts)
{
    limbsmith_chacha20 c;
    limbsmith_chacha20_start_at(&c, 1 + (uint32_t)(s->len >> 6), len, s->nonce, s->key);
    if (!s->has_mac) {
        start_mac(s, &c);
    }
    if (s->len == 0) {
        pad(s, s->ad_len);
    }
    if (!encrypts) {
        limbsmith_poly1305_update(&s->mac, in, len);
    }
    limbsmith_chacha20_apply(&c, out, in, UINT32_MAX);
    keep_spare(s, &c);
    limbsmith_chacha20_wipe(&c);
    s->len += len;
}

int limbsmith_aead_update(limbsmith_aead *s, uint8_t *out, const uint8_t *in, size_t len,
                          int encrypts)
{
    if (is_too_long(len) || is_too_long(s->len + len)) {
        return LIMBSMITH_ERROR_LENGTH;
    }
    const size_t spare = s->spare_end - s->spare_at;
    const size_t early = len < spare ? len : spare;
    if (early > 0) {
        if (!encrypts) {
            limbsmith_poly1305_update(&s->mac, in, early);
        }
        s->kernel->mix(out, in, early, UINT32_MAX, s->spare + s->spare_at);
        s->spare_at += early;
        s->len += early;
    }
    if (early < len) {
        take_new_stream(s, out + early, in + early, len - early, encrypts);
    }
    if (encrypts && len > 0) {
        limbsmith_poly1305_update(&s->mac, out, len);
    }
    return LIMBSMITH_OK;
}

void limbsmith_aead_finish(limbsmith_aead *s, uint8_t tag[16])
{
    uint8_t lengths[16];
    if (!s->has_mac) {
        start_mac_without_text(s);
    }
    put_lengths(lengths, s->ad_len, s->len);
    pad(s, s->len > 0 ? s->len : s->ad_len);
    limbsmith_poly1305_update(&s->mac, lengths, sizeof lengths);
    limbsmith_poly1305_final(&s->mac, tag);
    limbsmith_wipe(s, offsetof(limbsmith_aead, mac));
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
