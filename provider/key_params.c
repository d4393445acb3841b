/* Keys to and from parameters. That is how they pass between providers, and so reach the default
 * provider's PEM and DER encoders. */
#include "keys.h"

#define HALVES                                                                                     \
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),                                     \
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0)
#define SIZES                                                                                      \
    OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),                                                    \
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),                                       \
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL)
#define SHARE OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0)

static const OSSL_PARAM NONE[] = {OSSL_PARAM_END};

const OSSL_PARAM *key_halves(int selection)
{
    static const OSSL_PARAM params[] = {HALVES, OSSL_PARAM_END};
    return selection & OSSL_KEYMGMT_SELECT_KEYPAIR ? params : NONE;
}

/* Either may be NULL, but not both. A public half that is given is kept, right or wrong: to refuse
 * it would only make OpenSSL try another provider. */
static int fill(struct key *key, const OSSL_PARAM *pub, const OSSL_PARAM *private)
{
    const struct key_type *type = key->type;
    if ((pub != NULL && !provider_octets(key->provider, pub, type->public_bytes, BAD_KEY_LENGTH)) ||
        (private != NULL &&
         !provider_octets(key->provider, private, type->private_bytes, BAD_KEY_LENGTH))) {
        return 0;
    }
    if (private == NULL) {
        key_drop_secret(key);
    } else if (key_allocate_secret(key)) {
        memcpy(key->secret, private->data, type->private_bytes);
        if (type->complete != NULL) {
            type->complete(key->secret);
        }
    } else {
        return 0;
    }
    if (pub != NULL) {
        memcpy(key->pub, pub->data, type->public_bytes);
    } else {
        type->public_of(key->pub, key->secret);
    }
    key->has_public = 1;
    return 1;
}

int key_import(void *keydata, int selection, const OSSL_PARAM params[])
{
    struct key *key = keydata;
    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) {
        return 1;
    }
    const OSSL_PARAM *pub = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY);
    const OSSL_PARAM *private = selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY
                                    ? OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY)
                                    : NULL;
    return pub == NULL && private == NULL ? FAIL(key->provider, NO_KEY) : fill(key, pub, private);
}

void key_as_params(const struct key *key, int selection, OSSL_PARAM params[3])
{
    if (selection & OSSL_KEYMGMT_SELECT_KEYPAIR && key->has_public) {
        *params++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, (void *)key->pub,
                                                      key->type->public_bytes);
    }
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY && key->secret != NULL) {
        *params++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, key->secret,
                                                      key->type->private_bytes);
    }
    *params = OSSL_PARAM_construct_end();
}

int key_export(void *keydata, int selection, OSSL_CALLBACK *param_cb, void *cbarg)
{
    OSSL_PARAM params[3];
    key_as_params(keydata, selection, params);
    return param_cb(params, cbarg);
}

const OSSL_PARAM *share_gettable(void *provctx)
{
    static const OSSL_PARAM params[] = {SIZES, SHARE, HALVES, OSSL_PARAM_END};
    (void)provctx;
    return params;
}

const OSSL_PARAM *signer_gettable(void *provctx)
{
    static const OSSL_PARAM params[] = {
        SIZES, OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0), HALVES,
        OSSL_PARAM_END};
    (void)provctx;
    return params;
}

static int is_share(const struct key *key, const OSSL_PARAM *p)
{
    return !key->type->signs && is_named(p, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY);
}

/* What the key lacks is left unset. */
static int get_one(const struct key *key, OSSL_PARAM *p)
{
    const struct key_type *type = key->type;
    if (is_named(p, OSSL_PKEY_PARAM_BITS)) {
        return OSSL_PARAM_set_int(p, type->bits);
    }
    if (is_named(p, OSSL_PKEY_PARAM_SECURITY_BITS)) {
        return OSSL_PARAM_set_int(p, 128);
    }
    if (is_named(p, OSSL_PKEY_PARAM_MAX_SIZE)) {
        return OSSL_PARAM_set_int(p, type->output_bytes);
    }
    if (key->has_public && (is_named(p, OSSL_PKEY_PARAM_PUB_KEY) || is_share(key, p))) {
        return OSSL_PARAM_set_octet_string(p, key->pub, type->public_bytes);
    }
    if (key->secret != NULL && is_named(p, OSSL_PKEY_PARAM_PRIV_KEY)) {
        return OSSL_PARAM_set_octet_string(p, key->secret, type->private_bytes);
    }
    if (type->signs && is_named(p, OSSL_PKEY_PARAM_MANDATORY_DIGEST)) {
        return OSSL_PARAM_set_utf8_string(p, "");
    }
    return 1;
}

int key_get(void *keydata, OSSL_PARAM params[])
{
    const struct key *key = keydata;
    for (OSSL_PARAM *p = params; is_param(p); p++) {
        if (!get_one(key, p)) {
            return FAIL_ON(key->provider, BAD_PARAMETER, p->key);
        }
    }
    return 1;
}

const OSSL_PARAM *share_settable(void *provctx)
{
    static const OSSL_PARAM params[] = {SHARE, OSSL_PARAM_END};
    (void)provctx;
    return params;
}

const OSSL_PARAM *signer_settable(void *provctx)
{
    (void)provctx;
    return NONE;
}

int key_set(void *keydata, const OSSL_PARAM params[])
{
    for (const OSSL_PARAM *p = params; is_param(p); p++) {
        if (is_share(keydata, p) && !fill(keydata, p, NULL)) {
            return 0;
        }
    }
    return 1;
}
