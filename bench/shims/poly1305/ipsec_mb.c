/* Intel's library, by its job interface and without its checks of the arguments. It is for x86-64
 * alone. */
#if __has_include(<intel-ipsec-mb.h>)
#include <intel-ipsec-mb.h>

#include "loops.h"

static IMB_MGR *manager;

int shim_prepare(const uint8_t key[KEY_BYTES])
{
    (void)key;
    manager = alloc_mb_mgr(0);
    if (manager == NULL) {
        return 0;
    }
    init_mb_mgr_auto(manager, NULL);
    return imb_get_errno(manager) == 0;
}

static IMB_JOB *hashing(const struct job *job, IMB_HASH_ALG algorithm)
{
    IMB_JOB *next = IMB_GET_NEXT_JOB(manager);
    next->hash_alg = algorithm;
    next->cipher_direction = IMB_DIR_ENCRYPT;
    next->chain_order = IMB_ORDER_HASH_CIPHER;
    next->src = job->msg;
    next->hash_start_src_offset_in_bytes = 0;
    next->msg_len_to_hash_in_bytes = job->len;
    next->auth_tag_output = job->tag;
    next->auth_tag_output_len_in_bytes = TAG_BYTES;
    return next;
}

static int finish(void)
{
    const IMB_JOB *done = IMB_SUBMIT_JOB_NOCHECK(manager);
    done = done != NULL ? done : IMB_FLUSH_JOB(manager);
    return done != NULL && done->status == IMB_STATUS_COMPLETED;
}

static int mac(const struct job *job)
{
    IMB_JOB *next = hashing(job, IMB_AUTH_POLY1305);
    next->cipher_mode = IMB_CIPHER_NULL;
    next->u.POLY1305._key = job->key;
    return finish();
}

static int seal(const struct job *job)
{
    IMB_JOB *next = hashing(job, IMB_AUTH_CHACHA20_POLY1305);
    next->cipher_mode = IMB_CIPHER_CHACHA20_POLY1305;
    next->enc_keys = next->dec_keys = job->key;
    next->key_len_in_bytes = KEY_BYTES;
    next->iv = job->nonce;
    next->iv_len_in_bytes = NONCE_BYTES;
    next->dst = job->ct;
    next->cipher_start_src_offset_in_bytes = 0;
    next->msg_len_to_cipher_in_bytes = job->len;
    next->u.CHACHA20_POLY1305.aad = job->ad;
    next->u.CHACHA20_POLY1305.aad_len_in_bytes = AD_BYTES;
    return finish();
}
#endif
