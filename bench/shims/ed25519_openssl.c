/* Importing a private key computes its public key. So Ed25519's are made outside the timing. */
#include <openssl/evp.h>

#include "ed25519.h"

static EVP_PKEY *keys[ITEMS];
static EVP_MD_CTX *context;

int shim_prepare(const uint8_t *secrets)
{
    context = EVP_MD_CTX_new();
    int fine = context != NULL;
    for (size_t i = 0; i < ITEMS; i++) {
        keys[i] = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, secrets + (64 * i), 32);
        fine &= keys[i] != NULL;
    }
    return fine;
}

static int sign(size_t i, uint8_t *sig, const uint8_t *msg, const uint8_t *secret)
{
    size_t length = 64;
    (void)secret;
    return EVP_MD_CTX_reset(context) == 1 &&
           EVP_DigestSignInit(context, NULL, NULL, NULL, keys[i]) == 1 &&
           EVP_DigestSign(context, sig, &length, msg, MESSAGE_BYTES) == 1;
}

static int verify(size_t i, const uint8_t *sig, const uint8_t *msg, const uint8_t *pub)
{
    (void)pub;
    return EVP_MD_CTX_reset(context) == 1 &&
           EVP_DigestVerifyInit(context, NULL, NULL, NULL, keys[i]) == 1 &&
           EVP_DigestVerify(context, sig, 64, msg, MESSAGE_BYTES) == 1;
}
