#include "fallback.h"

#include <openssl/evp.h>

#define ELSEWHERE "provider!=limbsmith"

/* A call under way in the other provider. */
struct call {
    EVP_PKEY *key;
    /* For a hash, and for a message. */
    EVP_PKEY_CTX *plain;
    EVP_MD_CTX *digesting;
};

static void end(struct call *call)
{
    EVP_MD_CTX_free(call->digesting);
    EVP_PKEY_CTX_free(call->plain);
    EVP_PKEY_free(call->key);
}

static int hand_over(struct call *call, const struct key *key, int selection)
{
    OSSL_LIB_CTX *library = key->provider->library;
    OSSL_PARAM params[3];
    key_as_params(key, selection, params);
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(library, key->type->name, ELSEWHERE);
    if (maker != NULL && EVP_PKEY_fromdata_init(maker) > 0 &&
        EVP_PKEY_fromdata(maker, &call->key, selection, params) > 0) {
        call->plain = EVP_PKEY_CTX_new_from_pkey(library, call->key, ELSEWHERE);
    }
    EVP_PKEY_CTX_free(maker);
    return call->plain != NULL;
}

/* The context that takes the parameters, or NULL. */
static EVP_PKEY_CTX *initialise(struct call *call, OSSL_LIB_CTX *library, int is_hashed, int signs)
{
    if (is_hashed) {
        const int done = (signs ? EVP_PKEY_sign_init : EVP_PKEY_verify_init)(call->plain);
        return done > 0 ? call->plain : NULL;
    }
    EVP_PKEY_CTX *context = NULL;
    call->digesting = EVP_MD_CTX_new();
    if (call->digesting == NULL ||
        (signs ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
            call->digesting, &context, NULL, library, ELSEWHERE, call->key, NULL) <= 0) {
        return NULL;
    }
    return context;
}

/* A provider ignores a parameter that it does not know, and would then sign in the wrong way. */
static int begin(struct call *call, const struct key *key, struct variant variant, int signs)
{
    OSSL_PARAM params[] = {OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END};
    OSSL_PARAM *next = params;
    if (variant.instance[0] != '\0') {
        *next++ = OSSL_PARAM_construct_utf8_string(VARIANT_INSTANCE, variant.instance, 0);
    }
    if (variant.context_bytes > 0) {
        *next = OSSL_PARAM_construct_octet_string(VARIANT_CONTEXT, variant.context,
                                                  variant.context_bytes);
    }
    EVP_PKEY_CTX *context = hand_over(call, key, signs ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY)
                                ? initialise(call, key->provider->library, variant.is_hashed, signs)
                                : NULL;
    return (context != NULL &&
            OSSL_PARAM_locate_const(EVP_PKEY_CTX_settable_params(context), VARIANT_INSTANCE) &&
            EVP_PKEY_CTX_set_params(context, params) > 0) ||
           FAIL_ON(key->provider, NO_OTHER_PROVIDER, variant.instance);
}

int fallback_check_public(const struct key *key)
{
    struct call call = {0};
    const int valid =
        hand_over(&call, key, EVP_PKEY_PUBLIC_KEY) && EVP_PKEY_public_check(call.plain) > 0;
    end(&call);
    return valid;
}

int fallback_offers(const struct key *key, const struct variant *variant)
{
    struct call call = {0};
    const int offers = begin(&call, key, *variant, 0);
    end(&call);
    return offers;
}

int fallback_sign(const struct key *key, const struct variant *variant, uint8_t signature[64],
                  const uint8_t *input, size_t len)
{
    struct call call = {0};
    size_t room = LIMBSMITH_ED25519_SIGNATURE_BYTES;
    const int done =
        begin(&call, key, *variant, 1) &&
        (variant->is_hashed ? EVP_PKEY_sign(call.plain, signature, &room, input, len)
                            : EVP_DigestSign(call.digesting, signature, &room, input, len)) > 0;
    end(&call);
    return done;
}

int fallback_verify(const struct key *key, const struct variant *variant,
                    const uint8_t signature[64], const uint8_t *input, size_t len)
{
    struct call call = {0};
    const size_t bytes = LIMBSMITH_ED25519_SIGNATURE_BYTES;
    const int valid =
        begin(&call, key, *variant, 0) &&
        (variant->is_hashed ? EVP_PKEY_verify(call.plain, signature, bytes, input, len)
                            : EVP_DigestVerify(call.digesting, signature, bytes, input, len)) == 1;
    end(&call);
    return valid;
}
