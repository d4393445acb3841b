/* A key's life: made, shared, copied, compared, checked and wiped. */
#include "keys.h"

struct key *key_new(struct provider *provider, const struct key_type *type)
{
    struct key *key = provider_allocate(provider, sizeof *key + type->public_bytes);
    if (key != NULL) {
        key->provider = provider;
        key->type = type;
        atomic_init(&key->references, 1);
    }
    return key;
}

struct key *key_share(struct key *key)
{
    if (key != NULL) {
        atomic_fetch_add(&key->references, 1);
    }
    return key;
}

int key_allocate_secret(struct key *key)
{
    if (key->secret == NULL) {
        key->secret = key->provider->secure_zalloc(key->type->stored_bytes, __FILE__, __LINE__);
    }
    return key->secret != NULL || FAIL(key->provider, NO_MEMORY);
}

void key_drop_secret(struct key *key)
{
    key->provider->secure_clear_free(key->secret, key->type->stored_bytes, __FILE__, __LINE__);
    key->secret = NULL;
}

void key_free(void *keydata)
{
    struct key *key = keydata;
    if (key != NULL && atomic_fetch_sub(&key->references, 1) == 1) {
        key_drop_secret(key);
        OPENSSL_free(key);
    }
}

void *key_dup(const void *keydata_from, int selection)
{
    const struct key *from = keydata_from;
    struct key *key = key_new(from->provider, from->type);
    if (key == NULL || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) {
        return key;
    }
    key->has_public = from->has_public;
    memcpy(key->pub, from->pub, key->type->public_bytes);
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY && from->secret != NULL) {
        if (!key_allocate_secret(key)) {
            key_free(key);
            return NULL;
        }
        memcpy(key->secret, from->secret, key->type->stored_bytes);
    }
    return key;
}

int key_has(const void *keydata, int selection)
{
    const struct key *key = keydata;
    return key != NULL && (!(selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) || key->has_public) &&
           (!(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || key->secret != NULL);
}

int key_match(const void *keydata1, const void *keydata2, int selection)
{
    const struct key *a = keydata1;
    const struct key *b = keydata2;
    if (selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) {
        return a->has_public && b->has_public && memcmp(a->pub, b->pub, a->type->public_bytes) == 0;
    }
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) {
        return a->secret != NULL && b->secret != NULL &&
               CRYPTO_memcmp(a->secret, b->secret, a->type->private_bytes) == 0;
    }
    return 1;
}

static int halves_agree(const struct key *key)
{
    uint8_t *pub = provider_allocate(key->provider, key->type->public_bytes);
    if (pub == NULL) {
        return 0;
    }
    key->type->public_of(pub, key->secret);
    const int agree = memcmp(pub, key->pub, key->type->public_bytes) == 0;
    OPENSSL_free(pub);
    return agree || FAIL(key->provider, HALVES_DIFFER);
}

int key_validate(const void *keydata, int selection, int checktype)
{
    const struct key *key = keydata;
    const int halves = selection & OSSL_KEYMGMT_SELECT_KEYPAIR;
    (void)checktype;
    if (!key_has(key, halves)) {
        return FAIL(key->provider, key->has_public ? NO_PRIVATE_KEY : NO_PUBLIC_KEY);
    }
    if (halves == OSSL_KEYMGMT_SELECT_KEYPAIR && !halves_agree(key)) {
        return 0;
    }
    return key->type->check == NULL || key->type->check(key, halves);
}
