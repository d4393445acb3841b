/* ChaCha20-Poly1305 as a cipher: messages in pieces, and whole records of TLS 1.2. */
#include "cipher.h"

#include "secret.h"
#include "trace.h"

static void *new_cipher(void *provctx)
{
    struct cipher *cipher = provider_allocate(provctx, sizeof *cipher);
    if (cipher != NULL) {
        cipher->provider = provctx;
        cipher->tag_bytes = TAG_BYTES;
    }
    return cipher;
}

static void *dup_cipher(void *context)
{
    const struct cipher *cipher = context;
    return provider_duplicate(cipher->provider, cipher, sizeof *cipher);
}

static void free_cipher(void *context)
{
    if (context != NULL) {
        limbsmith_wipe(context, sizeof(struct cipher));
        OPENSSL_free(context);
    }
}

/* The key, the nonce and the expected tag may each come in a call of their own. A call that only
 * brings parameters does not disturb a message under way. */
static int start(struct cipher *cipher, int encrypts, const uint8_t *key, size_t key_len,
                 const uint8_t *nonce, size_t nonce_len, const OSSL_PARAM params[])
{
    if (key != NULL && key_len != KEY_BYTES) {
        return FAIL(cipher->provider, BAD_KEY_LENGTH);
    }
    if (nonce != NULL && nonce_len != NONCE_BYTES) {
        return FAIL(cipher->provider, BAD_IV_LENGTH);
    }
    if (key != NULL) {
        memcpy(cipher->key, key, KEY_BYTES);
        cipher->has_key = 1;
    }
    if (nonce != NULL) {
        memcpy(cipher->nonce, nonce, NONCE_BYTES);
    }
    if ((key != NULL || nonce != NULL) && cipher->tag_kind == MADE) {
        cipher->tag_kind = NONE;
    }
    if (key != NULL || nonce != NULL || encrypts != cipher->encrypts || cipher->stage == FINISHED) {
        cipher->stage = READY;
    }
    cipher->encrypts = encrypts;
    return params == NULL || cipher_set(cipher, params);
}

static int start_encrypting(void *context, const unsigned char *key, size_t key_len,
                            const unsigned char *nonce, size_t nonce_len, const OSSL_PARAM params[])
{
    return start(context, 1, key, key_len, nonce, nonce_len, params);
}

static int start_decrypting(void *context, const unsigned char *key, size_t key_len,
                            const unsigned char *nonce, size_t nonce_len, const OSSL_PARAM params[])
{
    return start(context, 0, key, key_len, nonce, nonce_len, params);
}

static int has_key(const struct cipher *cipher)
{
    trace(cipher->provider, cipher->encrypts ? AEAD_ENCRYPT : AEAD_DECRYPT);
    return cipher->has_key || FAIL(cipher->provider, NO_KEY);
}

/* Begins the message, unless it is under way. */
static int run(struct cipher *cipher)
{
    if (cipher->stage == RUNNING) {
        return 1;
    }
    if (cipher->stage != READY) {
        return FAIL(cipher->provider, cipher->stage == RECORD ? BAD_RECORD : ALREADY_FINISHED);
    }
    if (!has_key(cipher)) {
        return 0;
    }
    limbsmith_aead_start(&cipher->stream, cipher->nonce, cipher->key);
    cipher->stage = RUNNING;
    return 1;
}

/* RFC 7905. The record ends in its tag, or in room for it. */
static int take_record(struct cipher *cipher, uint8_t *out, size_t *out_len, const uint8_t *in,
                       size_t len)
{
    const size_t text = cipher->record_bytes;
    uint8_t nonce[NONCE_BYTES];
    cipher->stage = FINISHED;
    if (len != text + TAG_BYTES) {
        return FAIL(cipher->provider, BAD_RECORD);
    }
    if (!has_key(cipher)) {
        return 0;
    }
    memcpy(nonce, cipher->nonce, sizeof nonce);
    for (size_t i = 0; i < 8; i++) {
        nonce[NONCE_BYTES - 8 + i] ^= cipher->header[i];
    }
    if (cipher->encrypts) {
        limbsmith_chacha20poly1305_encrypt(out, out + text, in, text, cipher->header, HEADER_BYTES,
                                           nonce, cipher->key);
    } else if (limbsmith_chacha20poly1305_decrypt(out, in, text, in + text, cipher->header,
                                                  HEADER_BYTES, nonce, cipher->key) != 0) {
        /* It raises no error: DTLS drops such a record, and goes on. */
        return 0;
    }
    *out_len = cipher->encrypts ? len : text;
    return 1;
}

/* Without `out`, the input is associated data. */
static int update(void *context, unsigned char *out, size_t *out_len, size_t room,
                  const unsigned char *in, size_t len)
{
    struct cipher *cipher = context;
    *out_len = 0;
    if (len == 0) {
        return 1;
    }
    if (out != NULL && room < len) {
        return FAIL(cipher->provider, BUFFER_TOO_SMALL);
    }
    if (out != NULL && cipher->stage == RECORD) {
        return take_record(cipher, out, out_len, in, len);
    }
    if (!run(cipher)) {
        return 0;
    }
    if (out != NULL) {
        if (limbsmith_aead_update(&cipher->stream, out, in, len, cipher->encrypts) != 0) {
            return FAIL(cipher->provider, MESSAGE_TOO_LONG);
        }
    } else if (cipher->stream.len == 0) {
        limbsmith_aead_associate(&cipher->stream, in, len);
    } else {
        return FAIL(cipher->provider, LATE_ASSOCIATED_DATA);
    }
    *out_len = len;
    return 1;
}

static int check_tag(struct cipher *cipher)
{
    uint8_t right[TAG_BYTES];
    limbsmith_aead_finish(&cipher->stream, right);
    const int differs = limbsmith_code_if_unequal(right, cipher->tag, cipher->tag_bytes, 1);
    limbsmith_wipe(right, sizeof right);
    if (cipher->tag_kind != EXPECTED) {
        return FAIL(cipher->provider, NO_TAG);
    }
    /* It raises no error, as in the default provider: programs that go on do not clear one. */
    return !differs;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is OpenSSL's. */
static int finish(void *context, unsigned char *out, size_t *out_len, size_t room)
{
    struct cipher *cipher = context;
    (void)out;
    (void)room;
    *out_len = 0;
    if (!run(cipher)) {
        return 0;
    }
    cipher->stage = FINISHED;
    if (!cipher->encrypts) {
        return check_tag(cipher);
    }
    limbsmith_aead_finish(&cipher->stream, cipher->tag);
    cipher->tag_kind = MADE;
    return 1;
}

/* For EVP_Cipher, where no input ends the message. */
static int update_or_finish(void *context, unsigned char *out, size_t *out_len, size_t room,
                            const unsigned char *in, size_t len)
{
    return in == NULL ? finish(context, out, out_len, room)
                      : update(context, out, out_len, room, in, len);
}

const OSSL_DISPATCH chacha20poly1305_cipher[] = {
    ENTRY(CIPHER_NEWCTX, cipher_newctx, new_cipher),
    ENTRY(CIPHER_DUPCTX, cipher_dupctx, dup_cipher),
    ENTRY(CIPHER_FREECTX, cipher_freectx, free_cipher),
    ENTRY(CIPHER_ENCRYPT_INIT, cipher_encrypt_init, start_encrypting),
    ENTRY(CIPHER_DECRYPT_INIT, cipher_decrypt_init, start_decrypting),
    ENTRY(CIPHER_UPDATE, cipher_update, update),
    ENTRY(CIPHER_FINAL, cipher_final, finish),
    ENTRY(CIPHER_CIPHER, cipher_cipher, update_or_finish),
    ENTRY(CIPHER_GET_PARAMS, cipher_get_params, cipher_get_constants),
    ENTRY(CIPHER_GETTABLE_PARAMS, cipher_gettable_params, cipher_constants),
    ENTRY(CIPHER_GET_CTX_PARAMS, cipher_get_ctx_params, cipher_get),
    ENTRY(CIPHER_GETTABLE_CTX_PARAMS, cipher_gettable_ctx_params, cipher_gettable),
    ENTRY(CIPHER_SET_CTX_PARAMS, cipher_set_ctx_params, cipher_set),
    ENTRY(CIPHER_SETTABLE_CTX_PARAMS, cipher_settable_ctx_params, cipher_settable),
    {0, NULL},
};
