/* The AEAD of RFC 8439, in two passes. Block 0 of the stream gives the key of Poly1305. */
#include "chacha20.h"
#include "limbsmith.h"
#include "poly1305/poly1305.h"
#include "secret.h"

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

static void update_padded(limbsmith_poly1305_state *s, const uint8_t *bytes, size_t len)
{
    static const uint8_t zeros[15];
    limbsmith_poly1305_update(s, bytes, len);
    limbsmith_poly1305_update(s, zeros, (0 - len) & 15);
}

/* Where the ciphertext is to replace the associated data, those are absorbed first. */
LIMBSMITH_NOINLINE static void encrypt_over_ad(uint8_t *ct, uint8_t tag[TAG_BYTES],
                                               limbsmith_chacha20 *c, const uint8_t *msg,
                                               size_t ad_len)
{
    limbsmith_poly1305_state s;
    uint8_t lengths[16];
    put_lengths(lengths, ad_len, c->len);
    limbsmith_poly1305_init(&s, c->ready);
    update_padded(&s, ct, ad_len);
    limbsmith_chacha20_apply(c, ct, msg, UINT32_MAX);
    limbsmith_chacha20_wipe(c);
    update_padded(&s, ct, c->len);
    limbsmith_poly1305_update(&s, lengths, sizeof lengths);
    limbsmith_poly1305_final(&s, tag);
}

int limbsmith_chacha20poly1305_encrypt(uint8_t *ct, uint8_t tag[16], const uint8_t *msg, size_t len,
                                       const uint8_t *ad, size_t ad_len, const uint8_t nonce[12],
                                       const uint8_t key[32])
{
    limbsmith_chacha20 c;
    if (is_too_long(len)) {
        return LIMBSMITH_ERROR_LENGTH;
    }
    limbsmith_chacha20_start(&c, len, nonce, key);
    if (ct == ad) {
        encrypt_over_ad(ct, tag, &c, msg, ad_len);
    } else {
        limbsmith_chacha20_apply(&c, ct, msg, UINT32_MAX);
        authenticate(tag, &c, ct, ad, ad_len);
    }
    limbsmith_chacha20_wipe(&c);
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
