#include "errors.h"

#include <stdarg.h>

const OSSL_ITEM *provider_reasons(void *provctx)
{
    static const OSSL_ITEM reasons[] = {
        {NO_MEMORY, "out of memory"},
        {NO_RANDOMNESS, "the random generator failed"},
        {BAD_PARAMETER, "a parameter has the wrong type, size or value"},
        {BAD_KEY_LENGTH, "invalid key length"},
        {BAD_IV_LENGTH, "invalid iv length"},
        {BAD_TAG_LENGTH, "invalid tag length"},
        {BAD_CIPHERTEXT_LENGTH, "invalid ciphertext length"},
        {BAD_RECORD, "invalid length of a TLS record or its header"},
        {BUFFER_TOO_SMALL, "output buffer too small"},
        {NO_KEY, "no key set"},
        {NO_PRIVATE_KEY, "not a private key"},
        {NO_PUBLIC_KEY, "no public key"},
        {NO_TAG, "no tag was set to check against"},
        {HALVES_DIFFER, "the public key does not belong to the private key"},
        {SMALL_ORDER, "the peer's key has small order"},
        {TAG_NOT_READY, "there is a tag only after encryption has finished"},
        {TAG_NOT_NEEDED, "a tag can be set only for decryption"},
        {KEY_ALREADY_USED, "a Poly1305 key serves only one message"},
        {ALREADY_FINISHED, "the message is finished: initialise again"},
        {LATE_ASSOCIATED_DATA, "associated data must come before the text"},
        {MESSAGE_TOO_LONG, "message too long"},
        {DIGEST_NOT_ALLOWED, "Ed25519 takes no digest"},
        {NO_OTHER_PROVIDER, "no other provider offers this variant of Ed25519"},
        {STACK_TOO_SMALL, "sntrup761 needs more stack than an asynchronous job has"},
        {0, NULL},
    };
    (void)provctx;
    return reasons;
}

void provider_raise(const struct provider *provider, enum reason reason, const char *file, int line,
                    const char *function, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    provider->new_error(provider->handle);
    provider->set_error_debug(provider->handle, file, line, function);
    provider->vset_error(provider->handle, reason, format, arguments);
    va_end(arguments);
}

void *provider_allocate(const struct provider *provider, size_t bytes)
{
    void *memory = OPENSSL_zalloc(bytes);
    if (memory == NULL) {
        (void)FAIL(provider, NO_MEMORY);
    }
    return memory;
}

void *provider_duplicate(const struct provider *provider, const void *from, size_t bytes)
{
    void *copy = provider_allocate(provider, bytes);
    return copy == NULL ? NULL : memcpy(copy, from, bytes);
}

const uint8_t *provider_octets(const struct provider *provider, const OSSL_PARAM *p, size_t bytes,
                               enum reason other_length)
{
    if (p->data_type != OSSL_PARAM_OCTET_STRING || p->data == NULL) {
        (void)FAIL_ON(provider, BAD_PARAMETER, p->key);
        return NULL;
    }
    if (p->data_size != bytes) {
        (void)FAIL_ON(provider, other_length, p->key);
        return NULL;
    }
    return p->data;
}
