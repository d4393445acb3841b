#include <sodium.h>

#include "loops.h"

int shim_prepare(const uint8_t key[KEY_BYTES])
{
    (void)key;
    return sodium_init() >= 0;
}

static int mac(const struct job *job)
{
    return crypto_onetimeauth_poly1305(job->tag, job->msg, job->len, job->key) == 0;
}

static int seal(const struct job *job)
{
    return crypto_aead_chacha20poly1305_ietf_encrypt_detached(job->ct, job->tag, NULL, job->msg,
                                                              job->len, job->ad, AD_BYTES, NULL,
                                                              job->nonce, job->key) == 0;
}
