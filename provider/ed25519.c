/* Ed25519: its keys, and signatures. */
#include "fallback.h"
#include "operation.h"

#define SEED_BYTES LIMBSMITH_ED25519_SEED_BYTES
#define PUBLIC_BYTES LIMBSMITH_ED25519_PUBLIC_BYTES
#define SIGNATURE_BYTES LIMBSMITH_ED25519_SIGNATURE_BYTES

/* OpenSSL 3.4 added these. Older versions skip them, so one module serves all. */
#ifndef OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT
#define OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT 27
#define OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_INIT 30
#endif

static int generate(struct key *key)
{
    return limbsmith_ed25519_keypair_with_rng(key->pub, key->secret, key_random, key->provider) ==
           0;
}

/* The stored secret's public half always comes from the seed, and never from outside. */
static void complete(uint8_t *secret)
{
    uint8_t pub[PUBLIC_BYTES];
    limbsmith_ed25519_keypair_from_seed(pub, secret, secret);
}

static void public_of(uint8_t *pub, const uint8_t *secret)
{
    memcpy(pub, secret + SEED_BYTES, PUBLIC_BYTES);
}

/* A public key that came from its seed needs no check. */
static int check(const struct key *key, int selection)
{
    return selection != OSSL_KEYMGMT_SELECT_PUBLIC_KEY || fallback_check_public(key);
}

static const struct key_type TYPE = {
    .name = "ED25519",
    .public_bytes = PUBLIC_BYTES,
    .private_bytes = SEED_BYTES,
    .stored_bytes = LIMBSMITH_ED25519_SECRET_BYTES,
    .bits = 256,
    .output_bytes = SIGNATURE_BYTES,
    .signs = 1,
    .keygen = ED25519_KEYGEN,
    .generate = generate,
    .complete = complete,
    .public_of = public_of,
    .check = check,
};

KEYMGMT(ed25519_keymgmt, TYPE, signer);

struct signing {
    struct operation operation;
    struct variant variant;
};

static void *new_signing(void *provctx, const char *properties)
{
    (void)properties;
    return operation_of_size(provctx, sizeof(struct signing));
}

static int is_plain(const struct variant *variant)
{
    return !variant->is_hashed && variant->context_bytes == 0 &&
           (variant->instance[0] == '\0' || strcmp(variant->instance, "Ed25519") == 0);
}

static const OSSL_PARAM *settable(void *context, void *provctx)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(VARIANT_INSTANCE, NULL, 0),
        OSSL_PARAM_octet_string(VARIANT_CONTEXT, NULL, 0),
        OSSL_PARAM_END,
    };
    (void)context;
    (void)provctx;
    return params;
}

static int set_one(struct variant *variant, const OSSL_PARAM *p)
{
    if (is_named(p, VARIANT_INSTANCE)) {
        char *instance = variant->instance;
        return OSSL_PARAM_get_utf8_string(p, &instance, sizeof variant->instance);
    }
    if (is_named(p, VARIANT_CONTEXT)) {
        void *context = variant->context;
        variant->context_bytes = 0;
        return p->data_size == 0 ||
               OSSL_PARAM_get_octet_string(p, &context, sizeof variant->context,
                                           &variant->context_bytes);
    }
    return 1;
}

static int set(void *context, const OSSL_PARAM params[])
{
    struct signing *signing = context;
    struct variant variant = signing->variant;
    for (const OSSL_PARAM *p = params; is_param(p); p++) {
        if (!set_one(&variant, p)) {
            return FAIL_ON(signing->operation.provider, BAD_PARAMETER, p->key);
        }
    }
    signing->variant = variant;
    return is_plain(&variant) ||
           (operation_can_use(&signing->operation, signing->operation.key, 0) &&
            fallback_offers(signing->operation.key, &variant));
}

static const OSSL_PARAM *gettable(void *context, void *provctx)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0),
        OSSL_PARAM_END,
    };
    (void)context;
    (void)provctx;
    return params;
}

static int get(void *context, OSSL_PARAM params[])
{
    /* SEQUENCE { OBJECT IDENTIFIER 1.3.101.112 }, as RFC 8410 has it. */
    static const uint8_t identifier[] = {0x30, 5, 0x06, 3, (1 * 40) + 3, 101, 112};
    const struct operation *operation = context;
    OSSL_PARAM *p = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    return p == NULL || OSSL_PARAM_set_octet_string(p, identifier, sizeof identifier) ||
           FAIL_ON(operation->provider, BAD_PARAMETER, p->key);
}

/* Without a key, the last key and variant stay. */
static int start(struct signing *signing, struct key *key, int is_hashed, const OSSL_PARAM params[])
{
    struct operation *operation = &signing->operation;
    if (!operation_take(operation, &operation->key, key != NULL ? key : operation->key,
                        OSSL_KEYMGMT_SELECT_PUBLIC_KEY)) {
        return 0;
    }
    if (key != NULL) {
        signing->variant = (struct variant){.is_hashed = is_hashed};
    }
    return set(signing, params);
}

static int start_on_hash(void *context, void *key, const OSSL_PARAM params[])
{
    return start(context, key, 1, params);
}

static int start_on_message(void *context, void *key, const OSSL_PARAM params[])
{
    return start(context, key, 0, params);
}

static int start_with_digest(void *context, const char *digest, void *key,
                             const OSSL_PARAM params[])
{
    const struct operation *operation = context;
    if (digest != NULL && digest[0] != '\0') {
        return FAIL_ON(operation->provider, DIGEST_NOT_ALLOWED, digest);
    }
    return start_on_message(context, key, params);
}

static int sign(void *context, unsigned char *signature, size_t *signature_len, size_t room,
                const unsigned char *input, size_t len)
{
    const struct signing *signing = context;
    const struct key *key = signing->operation.key;
    struct provider *provider = signing->operation.provider;
    if (signature != NULL) {
        if (room < SIGNATURE_BYTES) {
            return FAIL(provider, BUFFER_TOO_SMALL);
        }
        if (!operation_can_use(&signing->operation, key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY)) {
            return 0;
        }
        if (memcmp(key->pub, key->secret + SEED_BYTES, PUBLIC_BYTES) != 0) {
            return FAIL(provider, HALVES_DIFFER);
        }
        if (is_plain(&signing->variant)) {
            limbsmith_ed25519_sign(signature, input, len, key->secret);
            trace(provider, ED25519_SIGN);
        } else if (!fallback_sign(key, &signing->variant, signature, input, len)) {
            return 0;
        }
    }
    *signature_len = SIGNATURE_BYTES;
    return 1;
}

/* A wrong signature is an answer, and raises no error. */
static int verify(void *context, const unsigned char *signature, size_t signature_len,
                  const unsigned char *input, size_t len)
{
    const struct signing *signing = context;
    const struct key *key = signing->operation.key;
    if (!operation_can_use(&signing->operation, key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY) ||
        signature_len != SIGNATURE_BYTES) {
        return 0;
    }
    if (!is_plain(&signing->variant)) {
        return fallback_verify(key, &signing->variant, signature, input, len);
    }
    trace(key->provider, ED25519_VERIFY);
    return limbsmith_ed25519_verify(signature, input, len, key->pub) == 0;
}

const OSSL_DISPATCH ed25519_signature[] = {
    ENTRY(SIGNATURE_NEWCTX, signature_newctx, new_signing),
    ENTRY(SIGNATURE_DUPCTX, signature_dupctx, operation_dup),
    ENTRY(SIGNATURE_FREECTX, signature_freectx, operation_free),
    ENTRY(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, start_with_digest),
    ENTRY(SIGNATURE_DIGEST_SIGN, signature_digest_sign, sign),
    ENTRY(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, start_with_digest),
    ENTRY(SIGNATURE_DIGEST_VERIFY, signature_digest_verify, verify),
    ENTRY(SIGNATURE_SIGN_INIT, signature_sign_init, start_on_hash),
    ENTRY(SIGNATURE_SIGN_MESSAGE_INIT, signature_sign_init, start_on_message),
    ENTRY(SIGNATURE_SIGN, signature_sign, sign),
    ENTRY(SIGNATURE_VERIFY_INIT, signature_verify_init, start_on_hash),
    ENTRY(SIGNATURE_VERIFY_MESSAGE_INIT, signature_verify_init, start_on_message),
    ENTRY(SIGNATURE_VERIFY, signature_verify, verify),
    ENTRY(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get),
    ENTRY(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params, gettable),
    ENTRY(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set),
    ENTRY(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable),
    {0, NULL},
};
