/* One loaded instance of the provider, and what its algorithms share. */
#ifndef LIMBSMITH_PROVIDER_H
#define LIMBSMITH_PROVIDER_H

#include <openssl/core.h>
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <stdatomic.h>
#include <string.h>

#include "limbsmith.h"

struct provider {
    const OSSL_CORE_HANDLE *handle;
    /* A child of the context that loaded the provider: it has the same providers. */
    OSSL_LIB_CTX *library;
    /* These reach the program's own libcrypto, even if the module is linked to another. */
    OSSL_FUNC_CRYPTO_secure_zalloc_fn *secure_zalloc;
    OSSL_FUNC_CRYPTO_secure_clear_free_fn *secure_clear_free;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
    OSSL_FUNC_core_vset_error_fn *vset_error;
    /* A bit for each event that is yet to be traced. */
    atomic_uint untraced;
};

/* An entry of a dispatch table. It does not compile unless the function has the entry's type. */
#define ENTRY(NAME, name, function)                                                                \
    {OSSL_FUNC_##NAME, (void (*)(void)) _Generic(&(function), OSSL_FUNC_##name##_fn *: (function))}

extern const OSSL_DISPATCH x25519_keymgmt[], x25519_keyexch[], ed25519_keymgmt[],
    ed25519_signature[], sntrup761_keymgmt[], sntrup761_kem[], poly1305_mac[],
    chacha20poly1305_cipher[];

OSSL_FUNC_provider_get_capabilities_fn provider_capabilities;

/* For a loop over parameters that may be NULL. */
static inline int is_param(const OSSL_PARAM *p)
{
    return p != NULL && p->key != NULL;
}

static inline int is_named(const OSSL_PARAM *p, const char *name)
{
    return p->key[0] == name[0] && strcmp(p->key, name) == 0;
}

#endif
