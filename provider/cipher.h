/* The context of ChaCha20-Poly1305, which its work and its parameters share. */
#ifndef LIMBSMITH_PROVIDER_CIPHER_H
#define LIMBSMITH_PROVIDER_CIPHER_H

#include "chacha20/chacha20poly1305.h"
#include "errors.h"

#define KEY_BYTES LIMBSMITH_CHACHA20POLY1305_KEY_BYTES
#define NONCE_BYTES LIMBSMITH_CHACHA20POLY1305_NONCE_BYTES
#define TAG_BYTES LIMBSMITH_CHACHA20POLY1305_TAG_BYTES
/* In TLS 1.2: a sequence number of 8 bytes, a type, a version, and a length of 2 bytes. */
#define HEADER_BYTES 13

struct cipher {
    struct provider *provider;
    int encrypts, has_key;
    /* With RECORD, the next text is a whole record of TLS 1.2, whose header has been set. */
    enum { READY, RUNNING, FINISHED, RECORD } stage;
    uint8_t key[KEY_BYTES], nonce[NONCE_BYTES], header[HEADER_BYTES];
    size_t record_bytes;
    /* The tag that encryption made, or the first `tag_bytes` of the one that decryption expects. */
    enum { NONE, MADE, EXPECTED } tag_kind;
    uint8_t tag[TAG_BYTES];
    size_t tag_bytes;
    limbsmith_aead stream;
};

OSSL_FUNC_cipher_get_params_fn cipher_get_constants;
OSSL_FUNC_cipher_gettable_params_fn cipher_constants;
OSSL_FUNC_cipher_get_ctx_params_fn cipher_get;
OSSL_FUNC_cipher_gettable_ctx_params_fn cipher_gettable;
OSSL_FUNC_cipher_set_ctx_params_fn cipher_set;
OSSL_FUNC_cipher_settable_ctx_params_fn cipher_settable;

#endif
