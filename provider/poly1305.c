/* Poly1305 as a MAC. */
#include "errors.h"
#include "trace.h"

#define KEY_BYTES LIMBSMITH_POLY1305_KEY_BYTES
#define TAG_BYTES LIMBSMITH_POLY1305_TAG_BYTES

struct mac {
    struct provider *provider;
    enum { KEYLESS, FRESH, USED, FINISHED } stage;
    limbsmith_poly1305_state state;
};

static void *new_mac(void *provctx)
{
    struct mac *mac = provider_allocate(provctx, sizeof *mac);
    if (mac != NULL) {
        mac->provider = provctx;
    }
    return mac;
}

static void *dup_mac(void *context)
{
    const struct mac *mac = context;
    return provider_duplicate(mac->provider, mac, sizeof *mac);
}

static void free_mac(void *context)
{
    if (context != NULL) {
        limbsmith_wipe(context, sizeof(struct mac));
        OPENSSL_free(context);
    }
}

static int set_key(struct mac *mac, const uint8_t *key)
{
    limbsmith_poly1305_init(&mac->state, key);
    mac->stage = FRESH;
    return 1;
}

static const OSSL_PARAM *settable(void *context, void *provctx)
{
    static const OSSL_PARAM params[] = {OSSL_PARAM_octet_string(OSSL_MAC_PARAM_KEY, NULL, 0),
                                        OSSL_PARAM_END};
    (void)context;
    (void)provctx;
    return params;
}

static int set(void *context, const OSSL_PARAM params[])
{
    struct mac *mac = context;
    const OSSL_PARAM *p = OSSL_PARAM_locate_const(params, OSSL_MAC_PARAM_KEY);
    return p == NULL ||
           (provider_octets(mac->provider, p, KEY_BYTES, BAD_KEY_LENGTH) && set_key(mac, p->data));
}

static const OSSL_PARAM *gettable(void *provctx)
{
    static const OSSL_PARAM params[] = {OSSL_PARAM_size_t(OSSL_MAC_PARAM_SIZE, NULL),
                                        OSSL_PARAM_END};
    (void)provctx;
    return params;
}

static int get(OSSL_PARAM params[])
{
    OSSL_PARAM *p = OSSL_PARAM_locate(params, OSSL_MAC_PARAM_SIZE);
    return p == NULL || OSSL_PARAM_set_size_t(p, TAG_BYTES);
}

static int start(void *context, const unsigned char *key, size_t len, const OSSL_PARAM params[])
{
    struct mac *mac = context;
    if (!set(mac, params)) {
        return 0;
    }
    if (key == NULL) {
        return mac->stage < USED || FAIL(mac->provider, KEY_ALREADY_USED);
    }
    return len == KEY_BYTES ? set_key(mac, key) : FAIL(mac->provider, BAD_KEY_LENGTH);
}

static int is_open(const struct mac *mac)
{
    return mac->stage == FRESH || mac->stage == USED ||
           FAIL(mac->provider, mac->stage == KEYLESS ? NO_KEY : ALREADY_FINISHED);
}

static int update(void *context, const unsigned char *in, size_t len)
{
    struct mac *mac = context;
    if (!is_open(mac)) {
        return 0;
    }
    mac->stage = USED;
    limbsmith_poly1305_update(&mac->state, in, len);
    return 1;
}

static int finish(void *context, unsigned char *tag, size_t *len, size_t room)
{
    struct mac *mac = context;
    if (!is_open(mac)) {
        return 0;
    }
    if (room < TAG_BYTES) {
        return FAIL(mac->provider, BUFFER_TOO_SMALL);
    }
    mac->stage = FINISHED;
    limbsmith_poly1305_final(&mac->state, tag);
    trace(mac->provider, POLY1305_MAC);
    *len = TAG_BYTES;
    return 1;
}

const OSSL_DISPATCH poly1305_mac[] = {
    ENTRY(MAC_NEWCTX, mac_newctx, new_mac),
    ENTRY(MAC_DUPCTX, mac_dupctx, dup_mac),
    ENTRY(MAC_FREECTX, mac_freectx, free_mac),
    ENTRY(MAC_INIT, mac_init, start),
    ENTRY(MAC_UPDATE, mac_update, update),
    ENTRY(MAC_FINAL, mac_final, finish),
    ENTRY(MAC_GET_PARAMS, mac_get_params, get),
    ENTRY(MAC_GETTABLE_PARAMS, mac_gettable_params, gettable),
    ENTRY(MAC_SET_CTX_PARAMS, mac_set_ctx_params, set),
    ENTRY(MAC_SETTABLE_CTX_PARAMS, mac_settable_ctx_params, settable),
    {0, NULL},
};
