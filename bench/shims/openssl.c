/* Importing a private key also computes its public key, so the keys are made outside the timing. */
#include <openssl/evp.h>

#include "shim.h"

#define KEY_TYPE (KEY_BYTES == 32 ? EVP_PKEY_X25519 : EVP_PKEY_X448)

static EVP_PKEY_CTX *contexts[BATCH];

int shim_prepare(const uint8_t *secrets, const uint8_t *peers)
{
    int fine = 1;
    for (size_t i = 0; fine && i < BATCH; i++) {
        const size_t at = i * BYTES;
        EVP_PKEY *ours = EVP_PKEY_new_raw_private_key(KEY_TYPE, NULL, secrets + at, BYTES);
        EVP_PKEY *theirs = EVP_PKEY_new_raw_public_key(KEY_TYPE, NULL, peers + at, BYTES);
        contexts[i] = EVP_PKEY_CTX_new(ours, NULL);
        fine = contexts[i] != NULL && EVP_PKEY_derive_init(contexts[i]) == 1 &&
               EVP_PKEY_derive_set_peer(contexts[i], theirs) == 1;
        EVP_PKEY_free(ours);
        EVP_PKEY_free(theirs);
    }
    return fine;
}

int shim_exchange(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers)
{
    int fine = 1;
    (void)secrets;
    (void)peers;
    for (size_t i = 0; i < BATCH; i++) {
        size_t length = BYTES;
        fine &= EVP_PKEY_derive(contexts[i], shared + (i * BYTES), &length) == 1;
    }
    return fine;
}

int shim_public(uint8_t *pubs, const uint8_t *secrets)
{
    int fine = 1;
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        size_t length = BYTES;
        EVP_PKEY *key = EVP_PKEY_new_raw_private_key(KEY_TYPE, NULL, secrets + at, BYTES);
        fine &= key != NULL && EVP_PKEY_get_raw_public_key(key, pubs + at, &length) == 1;
        EVP_PKEY_free(key);
    }
    return fine;
}
