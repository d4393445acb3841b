#include "hpke.h"

#include <openssl/kdf.h>

#include "errors.h"

/* The version, and the suite DHKEM(X25519, HKDF-SHA256). */
#define LABEL(text) "HPKE-v1KEM\x00\x20" text

int hpke_x25519_secret(const struct provider *provider, uint8_t secret[32], const uint8_t *material,
                       size_t len)
{
    static const char extract[] = LABEL("dkp_prk");
    char expand[] = "\x00\x20" LABEL("sk");
    char digest[] = "SHA256";
    const size_t label_bytes = sizeof extract - 1;
    if (len < LIMBSMITH_X25519_SECRET_BYTES) {
        return FAIL_ON(provider, BAD_KEY_LENGTH, "keying material needs 32 bytes or more");
    }
    uint8_t *labelled = provider_allocate(provider, label_bytes + len);
    if (labelled == NULL) {
        return 0;
    }
    memcpy(labelled, extract, label_bytes);
    memcpy(labelled + label_bytes, material, len);
    const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, sizeof digest - 1),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, labelled, label_bytes + len),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_INFO, expand, sizeof expand - 1),
        OSSL_PARAM_END,
    };
    EVP_KDF *hkdf = EVP_KDF_fetch(provider->library, "HKDF", NULL);
    EVP_KDF_CTX *context = EVP_KDF_CTX_new(hkdf);
    const int done = context != NULL &&
                     EVP_KDF_derive(context, secret, LIMBSMITH_X25519_SECRET_BYTES, params) > 0;
    EVP_KDF_CTX_free(context);
    EVP_KDF_free(hkdf);
    OPENSSL_clear_free(labelled, label_bytes + len);
    return done;
}
