#include <limbsmith.h>

#include "loops.h"

/* The first call reads LIMBSMITH_TARGET. */
int shim_prepare(const uint8_t key[KEY_BYTES])
{
    (void)key;
    return limbsmith_target() != NULL;
}

static int mac(const struct job *job)
{
    limbsmith_poly1305(job->tag, job->msg, job->len, job->key);
    return 1;
}

static int seal(const struct job *job)
{
    return limbsmith_chacha20poly1305_encrypt(job->ct, job->tag, job->msg, job->len, job->ad,
                                              AD_BYTES, job->nonce, job->key) == LIMBSMITH_OK;
}
