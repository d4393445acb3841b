/* The module's entry point, and the algorithms that it lists. */
#include "provider.h"

#include "errors.h"
#include "trace.h"

/* Names must be just those that the default provider gives. */
#define X25519_NAMES "X25519:1.3.101.110"
#define ED25519_NAMES "ED25519:1.3.101.112"
#define PROPERTIES "provider=limbsmith"

static const OSSL_ALGORITHM *query(void *provctx, int operation, int *no_store)
{
    /* Each list ends in an entry of zeros. */
    static const OSSL_ALGORITHM lists[][4] = {
        [OSSL_OP_CIPHER] = {{"ChaCha20-Poly1305", PROPERTIES, chacha20poly1305_cipher,
                             "limbsmith ChaCha20-Poly1305"}},
        [OSSL_OP_MAC] = {{"POLY1305", PROPERTIES, poly1305_mac, "limbsmith Poly1305"}},
        [OSSL_OP_KEYMGMT] = {{X25519_NAMES, PROPERTIES, x25519_keymgmt, "limbsmith X25519"},
                             {ED25519_NAMES, PROPERTIES, ed25519_keymgmt, "limbsmith Ed25519"},
                             {"sntrup761", PROPERTIES, sntrup761_keymgmt, "limbsmith sntrup761"}},
        [OSSL_OP_KEYEXCH] = {{X25519_NAMES, PROPERTIES, x25519_keyexch, "limbsmith X25519"}},
        [OSSL_OP_SIGNATURE] = {{ED25519_NAMES, PROPERTIES, ed25519_signature, "limbsmith Ed25519"}},
        [OSSL_OP_KEM] = {{"sntrup761", PROPERTIES, sntrup761_kem, "limbsmith sntrup761"}},
    };
    (void)provctx;
    *no_store = 0;
    return (size_t)operation < sizeof lists / sizeof lists[0] ? lists[operation] : NULL;
}

static const OSSL_PARAM *gettable(void *provctx)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };
    (void)provctx;
    return params;
}

static int get_one(OSSL_PARAM *p)
{
    if (is_named(p, OSSL_PROV_PARAM_NAME)) {
        return OSSL_PARAM_set_utf8_ptr(p, "limbsmith");
    }
    if (is_named(p, OSSL_PROV_PARAM_VERSION)) {
        return OSSL_PARAM_set_utf8_ptr(p, limbsmith_version());
    }
    if (is_named(p, OSSL_PROV_PARAM_BUILDINFO)) {
        return OSSL_PARAM_set_utf8_ptr(p, limbsmith_target());
    }
    return !is_named(p, OSSL_PROV_PARAM_STATUS) || OSSL_PARAM_set_int(p, 1);
}

static int get(void *provctx, OSSL_PARAM params[])
{
    for (OSSL_PARAM *p = params; is_param(p); p++) {
        if (!get_one(p)) {
            return FAIL_ON(provctx, BAD_PARAMETER, p->key);
        }
    }
    return 1;
}

static void teardown(void *provctx)
{
    struct provider *provider = provctx;
    OSSL_LIB_CTX_free(provider->library);
    OPENSSL_free(provider);
}

static int take_upcalls(struct provider *provider, const OSSL_DISPATCH *in)
{
    for (; in->function_id != 0; in++) {
        if (in->function_id == OSSL_FUNC_CRYPTO_SECURE_ZALLOC) {
            provider->secure_zalloc = OSSL_FUNC_CRYPTO_secure_zalloc(in);
        } else if (in->function_id == OSSL_FUNC_CRYPTO_SECURE_CLEAR_FREE) {
            provider->secure_clear_free = OSSL_FUNC_CRYPTO_secure_clear_free(in);
        } else if (in->function_id == OSSL_FUNC_CORE_NEW_ERROR) {
            provider->new_error = OSSL_FUNC_core_new_error(in);
        } else if (in->function_id == OSSL_FUNC_CORE_SET_ERROR_DEBUG) {
            provider->set_error_debug = OSSL_FUNC_core_set_error_debug(in);
        } else if (in->function_id == OSSL_FUNC_CORE_VSET_ERROR) {
            provider->vset_error = OSSL_FUNC_core_vset_error(in);
        }
    }
    return provider->secure_zalloc != NULL && provider->secure_clear_free != NULL &&
           provider->new_error != NULL && provider->set_error_debug != NULL &&
           provider->vset_error != NULL;
}

LIMBSMITH_API int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                                     const OSSL_DISPATCH **out, void **provctx)
{
    static const OSSL_DISPATCH functions[] = {
        ENTRY(PROVIDER_TEARDOWN, provider_teardown, teardown),
        ENTRY(PROVIDER_GETTABLE_PARAMS, provider_gettable_params, gettable),
        ENTRY(PROVIDER_GET_PARAMS, provider_get_params, get),
        ENTRY(PROVIDER_QUERY_OPERATION, provider_query_operation, query),
        ENTRY(PROVIDER_GET_REASON_STRINGS, provider_get_reason_strings, provider_reasons),
        ENTRY(PROVIDER_GET_CAPABILITIES, provider_get_capabilities, provider_capabilities),
        {0, NULL},
    };
    struct provider *provider = OPENSSL_zalloc(sizeof *provider);
    if (provider == NULL) {
        return 0;
    }
    provider->handle = handle;
    provider->library = take_upcalls(provider, in) ? OSSL_LIB_CTX_new_child(handle, in) : NULL;
    if (provider->library == NULL) {
        OPENSSL_free(provider);
        return 0;
    }
    trace_start(provider);
    *out = functions;
    *provctx = provider;
    return 1;
}
