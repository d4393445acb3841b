/* The AEAD of RFC 8439, at once, in two passes. Block 0 of the stream gives the key
 * of Poly1305. */
#include "chacha20poly1305.h"

#include "chacha20.h"
#include "limbsmith.h"
#include "poly1305/poly1305.h"
#include "secret.h"
#include "stack_marks.h"

#define TAG_BYTES LIMBSMITH_CHACHA20POLY1305_TAG_BYTES

static void authenticate(uint8_t tag[TAG_BYTES], limbsmith_chacha20 *c, const uint8_t *ct,
                         const uint8_t *ad, size_t ad_len)
{
    uint8_t lengths[16];
    limbsmith_aead_put_lengths(lengths, ad_len, c->len);
    const limbsmith_piece pieces[] = {{ad, ad_len}, {ct, c->len}, {lengths, sizeof lengths}};
    const uintptr_t mark =
        limbsmith_poly1305_padded(tag, pieces, sizeof pieces / sizeof pieces[0], c->ready);
    if (LIMBSMITH_TRUSTS_MARKS) {
        /* The cipher's wiping then does for both. */
        c->mark = limbsmith_lower_mark(c->mark, mark);
    } else {
        LIMBSMITH_POLY1305_WIPE(mark);
    }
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
    if (limbsmith_aead_is_too_long(len)) {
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
    if (limbsmith_aead_is_too_long(len)) {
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
