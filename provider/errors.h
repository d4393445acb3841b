/* Errors for OpenSSL's queue, and the checks that raise the commonest. */
#ifndef LIMBSMITH_PROVIDER_ERRORS_H
#define LIMBSMITH_PROVIDER_ERRORS_H

#include "provider.h"

enum reason {
    NO_MEMORY = 1,
    NO_RANDOMNESS,
    BAD_PARAMETER,
    BAD_KEY_LENGTH,
    BAD_IV_LENGTH,
    BAD_TAG_LENGTH,
    BAD_CIPHERTEXT_LENGTH,
    BAD_RECORD,
    BUFFER_TOO_SMALL,
    NO_KEY,
    NO_PRIVATE_KEY,
    NO_PUBLIC_KEY,
    NO_TAG,
    HALVES_DIFFER,
    SMALL_ORDER,
    TAG_NOT_READY,
    TAG_NOT_NEEDED,
    KEY_ALREADY_USED,
    ALREADY_FINISHED,
    LATE_ASSOCIATED_DATA,
    MESSAGE_TOO_LONG,
    DIGEST_NOT_ALLOWED,
    NO_OTHER_PROVIDER,
    STACK_TOO_SMALL,
};

OSSL_FUNC_provider_get_reason_strings_fn provider_reasons;

void provider_raise(const struct provider *provider, enum reason reason, const char *file, int line,
                    const char *function, const char *format, ...);

/* These raise an error, and are 0. The second adds a text, such as a parameter's name. */
#define FAIL(provider, reason) FAIL_ON(provider, reason, "")
#define FAIL_ON(provider, reason, text)                                                            \
    (provider_raise(provider, reason, __FILE__, __LINE__, __func__, "%s", text), 0)

/* Zeroed memory, or NULL and an error. */
void *provider_allocate(const struct provider *provider, size_t bytes);
void *provider_duplicate(const struct provider *provider, const void *from, size_t bytes);

/* The bytes of an octet string of just that length, or NULL and an error. */
const uint8_t *provider_octets(const struct provider *provider, const OSSL_PARAM *p, size_t bytes,
                               enum reason other_length);

#endif
