/* The TLS groups. libssl takes a group only from the provider whose keys it would use for it, so
 * preferring our X25519 would remove that group if it were not listed here. */
#include <openssl/prov_ssl.h>

#include "provider.h"

#define ANY 0
#define NEVER (-1)

struct group {
    char name[16], algorithm[16];
    unsigned code, is_kem;
    int min_tls, min_dtls, max_dtls;
};

static int describe(struct group group, OSSL_CALLBACK *callback, void *arg)
{
    unsigned security_bits = 128;
    int max_tls = ANY;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME, group.name, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, group.algorithm,
                                         0),
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_ALG, group.algorithm, 0),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &group.code),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &security_bits),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_IS_KEM, &group.is_kem),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &group.min_tls),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &max_tls),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &group.min_dtls),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &group.max_dtls),
        OSSL_PARAM_END,
    };
    return callback(params, arg);
}

int provider_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *cb, void *arg)
{
    static const struct group x25519 = {"x25519",     "X25519",      29, 0,
                                        TLS1_VERSION, DTLS1_VERSION, ANY};
    /* RFC 8446 leaves 0xFE00 to 0xFEFF for private use. */
    static const struct group sntrup761 = {"sntrup761",    "sntrup761", 0xFE76, 1,
                                           TLS1_3_VERSION, NEVER,       NEVER};
    (void)provctx;
    if (strcmp(capability, "TLS-GROUP") != 0) {
        return 1;
    }
    return describe(x25519, cb, arg) && describe(sntrup761, cb, arg);
}
