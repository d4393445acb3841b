/* Nettle offers Poly1305 only as Poly1305-AES, so its time includes an AES key and one block. The
 * nonce is chosen to encrypt to the second half of our key. */
#include <nettle/aes.h>
#include <nettle/chacha-poly1305.h>
#include <nettle/poly1305.h>
#include <string.h>

#include "loops.h"

static uint8_t aes_and_r[POLY1305_AES_KEY_SIZE];
static uint8_t aes_nonce[POLY1305_AES_NONCE_SIZE];

int shim_prepare(const uint8_t key[KEY_BYTES])
{
    struct aes128_ctx aes;
    memcpy(aes_and_r + AES128_KEY_SIZE, key, KEY_BYTES / 2);
    aes128_set_decrypt_key(&aes, aes_and_r);
    aes128_decrypt(&aes, sizeof aes_nonce, aes_nonce, key + (KEY_BYTES / 2));
    return 1;
}

static int mac(const struct job *job)
{
    struct poly1305_aes_ctx context;
    poly1305_aes_set_key(&context, aes_and_r);
    poly1305_aes_set_nonce(&context, aes_nonce);
    poly1305_aes_update(&context, job->len, job->msg);
    poly1305_aes_digest(&context, TAG_BYTES, job->tag);
    return 1;
}

static int seal(const struct job *job)
{
    struct chacha_poly1305_ctx context;
    chacha_poly1305_set_key(&context, job->key);
    chacha_poly1305_set_nonce(&context, job->nonce);
    chacha_poly1305_update(&context, AD_BYTES, job->ad);
    chacha_poly1305_encrypt(&context, job->len, job->ct, job->msg);
    chacha_poly1305_digest(&context, TAG_BYTES, job->tag);
    return 1;
}
