/* The algorithms are fetched, and their contexts made, outside the timing. */
#include <openssl/evp.h>

#include "loops.h"

static EVP_MAC_CTX *authenticator;
static EVP_CIPHER_CTX *cipher;

int shim_prepare(const uint8_t key[KEY_BYTES])
{
    (void)key;
    EVP_MAC *poly1305 = EVP_MAC_fetch(NULL, "POLY1305", NULL);
    authenticator = poly1305 != NULL ? EVP_MAC_CTX_new(poly1305) : NULL;
    cipher = EVP_CIPHER_CTX_new();
    return authenticator != NULL && cipher != NULL &&
           EVP_EncryptInit_ex(cipher, EVP_chacha20_poly1305(), NULL, NULL, NULL) == 1;
}

static int mac(const struct job *job)
{
    size_t written = 0;
    return EVP_MAC_init(authenticator, job->key, KEY_BYTES, NULL) == 1 &&
           EVP_MAC_update(authenticator, job->msg, job->len) == 1 &&
           EVP_MAC_final(authenticator, job->tag, &written, TAG_BYTES) == 1;
}

static int seal(const struct job *job)
{
    int written = 0;
    return EVP_EncryptInit_ex(cipher, NULL, NULL, job->key, job->nonce) == 1 &&
           EVP_EncryptUpdate(cipher, NULL, &written, job->ad, AD_BYTES) == 1 &&
           EVP_EncryptUpdate(cipher, job->ct, &written, job->msg, (int)job->len) == 1 &&
           EVP_EncryptFinal_ex(cipher, job->ct + written, &written) == 1 &&
           EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, TAG_BYTES, job->tag) == 1;
}
