/* The parameters of ChaCha20-Poly1305. */
#include "cipher.h"

#define LENGTHS                                                                                    \
    OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_KEYLEN, NULL),                                             \
        OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_IVLEN, NULL)
#define TAG OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, NULL, 0)

const OSSL_PARAM *cipher_constants(void *provctx)
{
    static const OSSL_PARAM params[] = {
        LENGTHS,
        OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_BLOCK_SIZE, NULL),
        OSSL_PARAM_uint(OSSL_CIPHER_PARAM_MODE, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_AEAD, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_CUSTOM_IV, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_CTS, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_TLS1_MULTIBLOCK, NULL),
        OSSL_PARAM_int(OSSL_CIPHER_PARAM_HAS_RAND_KEY, NULL),
        OSSL_PARAM_END,
    };
    (void)provctx;
    return params;
}

int cipher_get_constants(OSSL_PARAM params[])
{
    /* In the order above. */
    static const unsigned values[] = {KEY_BYTES, NONCE_BYTES, 1, 0, 1, 1, 0, 0, 0};
    const OSSL_PARAM *known = cipher_constants(NULL);
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++) {
        OSSL_PARAM *p = OSSL_PARAM_locate(params, known[i].key);
        if (p != NULL && !OSSL_PARAM_set_uint(p, values[i])) {
            return 0;
        }
    }
    return 1;
}

const OSSL_PARAM *cipher_gettable(void *cctx, void *provctx)
{
    static const OSSL_PARAM params[] = {
        LENGTHS,
        OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_AEAD_TAGLEN, NULL),
        TAG,
        OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD, NULL),
        OSSL_PARAM_END,
    };
    (void)cctx;
    (void)provctx;
    return params;
}

static int can_be_tag(const struct cipher *cipher, const OSSL_PARAM *p)
{
    if (p->data_type != OSSL_PARAM_OCTET_STRING) {
        return FAIL_ON(cipher->provider, BAD_PARAMETER, p->key);
    }
    return (p->data_size > 0 && p->data_size <= TAG_BYTES) ||
           FAIL(cipher->provider, BAD_TAG_LENGTH);
}

static int get_tag(const struct cipher *cipher, OSSL_PARAM *p)
{
    if (!cipher->encrypts || cipher->tag_kind != MADE || cipher->stage == RUNNING) {
        return FAIL(cipher->provider, TAG_NOT_READY);
    }
    return can_be_tag(cipher, p) && OSSL_PARAM_set_octet_string(p, cipher->tag, p->data_size);
}

static int get_size(const struct cipher *cipher, OSSL_PARAM *p, size_t size)
{
    return OSSL_PARAM_set_size_t(p, size) || FAIL_ON(cipher->provider, BAD_PARAMETER, p->key);
}

static int get_one(const struct cipher *cipher, OSSL_PARAM *p)
{
    if (is_named(p, OSSL_CIPHER_PARAM_IVLEN)) {
        return get_size(cipher, p, NONCE_BYTES);
    }
    if (is_named(p, OSSL_CIPHER_PARAM_KEYLEN)) {
        return get_size(cipher, p, KEY_BYTES);
    }
    if (is_named(p, OSSL_CIPHER_PARAM_AEAD_TAG)) {
        return get_tag(cipher, p);
    }
    if (is_named(p, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD_PAD)) {
        return get_size(cipher, p, TAG_BYTES);
    }
    return !is_named(p, OSSL_CIPHER_PARAM_AEAD_TAGLEN) || get_size(cipher, p, cipher->tag_bytes);
}

int cipher_get(void *cctx, OSSL_PARAM params[])
{
    for (OSSL_PARAM *p = params; is_param(p); p++) {
        if (!get_one(cctx, p)) {
            return 0;
        }
    }
    return 1;
}

const OSSL_PARAM *cipher_settable(void *cctx, void *provctx)
{
    static const OSSL_PARAM params[] = {
        LENGTHS,
        TAG,
        OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TLS1_AAD, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED, NULL, 0),
        OSSL_PARAM_END,
    };
    (void)cctx;
    (void)provctx;
    return params;
}

/* Without data it sets only the length, and so must drop a tag of another length. */
static int set_tag(struct cipher *cipher, const OSSL_PARAM *p)
{
    if (!can_be_tag(cipher, p)) {
        return 0;
    }
    if (p->data != NULL) {
        if (cipher->encrypts) {
            return FAIL(cipher->provider, TAG_NOT_NEEDED);
        }
        memcpy(cipher->tag, p->data, p->data_size);
        cipher->tag_kind = EXPECTED;
    } else if (cipher->tag_kind == EXPECTED && p->data_size != cipher->tag_bytes) {
        cipher->tag_kind = NONE;
    }
    cipher->tag_bytes = p->data_size;
    return 1;
}

/* A received header's length counts the tag, but what is authenticated does not. */
static int set_header(struct cipher *cipher, const OSSL_PARAM *p)
{
    const uint8_t *header = provider_octets(cipher->provider, p, HEADER_BYTES, BAD_RECORD);
    if (header == NULL) {
        return 0;
    }
    const size_t len = (size_t)header[HEADER_BYTES - 2] << 8 | header[HEADER_BYTES - 1];
    if (!cipher->encrypts && len < TAG_BYTES) {
        /* Like a wrong tag, this is the peer's fault, and raises no error. */
        return 0;
    }
    cipher->record_bytes = cipher->encrypts ? len : len - TAG_BYTES;
    memcpy(cipher->header, header, HEADER_BYTES - 2);
    cipher->header[HEADER_BYTES - 2] = (uint8_t)(cipher->record_bytes >> 8);
    cipher->header[HEADER_BYTES - 1] = (uint8_t)cipher->record_bytes;
    cipher->stage = RECORD;
    return 1;
}

static int set_nonce(struct cipher *cipher, const OSSL_PARAM *p)
{
    const uint8_t *nonce = provider_octets(cipher->provider, p, NONCE_BYTES, BAD_IV_LENGTH);
    if (nonce == NULL) {
        return 0;
    }
    memcpy(cipher->nonce, nonce, NONCE_BYTES);
    if (cipher->stage != RECORD) {
        cipher->stage = READY;
    }
    return 1;
}

static int is_size(const OSSL_PARAM *p, size_t size)
{
    size_t given = 0;
    return OSSL_PARAM_get_size_t(p, &given) && given == size;
}

static int set_one(struct cipher *cipher, const OSSL_PARAM *p)
{
    if (is_named(p, OSSL_CIPHER_PARAM_AEAD_TAG)) {
        return set_tag(cipher, p);
    }
    if (is_named(p, OSSL_CIPHER_PARAM_AEAD_TLS1_AAD)) {
        return set_header(cipher, p);
    }
    if (is_named(p, OSSL_CIPHER_PARAM_AEAD_TLS1_IV_FIXED)) {
        return set_nonce(cipher, p);
    }
    if (is_named(p, OSSL_CIPHER_PARAM_IVLEN)) {
        return is_size(p, NONCE_BYTES) || FAIL(cipher->provider, BAD_IV_LENGTH);
    }
    return !is_named(p, OSSL_CIPHER_PARAM_KEYLEN) || is_size(p, KEY_BYTES) ||
           FAIL(cipher->provider, BAD_KEY_LENGTH);
}

int cipher_set(void *cctx, const OSSL_PARAM params[])
{
    for (const OSSL_PARAM *p = params; is_param(p); p++) {
        if (!set_one(cctx, p)) {
            return 0;
        }
    }
    return 1;
}
