/* sntrup761: its keys, and the encapsulation. */
#include <openssl/async.h>

#include "operation.h"

#define PUBLIC_BYTES LIMBSMITH_SNTRUP761_PUBLIC_BYTES
#define CIPHERTEXT_BYTES LIMBSMITH_SNTRUP761_CIPHERTEXT_BYTES
#define SHARED_BYTES LIMBSMITH_SNTRUP761_SHARED_BYTES
/* A secret key holds its public key, after two small polynomials. */
#define PUBLIC_AT ((size_t)2 * 191)

/* A call takes up to 48 KiB of stack. OpenSSL's jobs have 32 KiB, and no guard page. */
static int has_stack(const struct provider *provider)
{
    return ASYNC_get_current_job() == NULL || FAIL(provider, STACK_TOO_SMALL);
}

static int generate(struct key *key)
{
    return has_stack(key->provider) && limbsmith_sntrup761_keypair_with_rng(
                                           key->pub, key->secret, key_random, key->provider) == 0;
}

static void public_of(uint8_t *pub, const uint8_t *secret)
{
    memcpy(pub, secret + PUBLIC_AT, PUBLIC_BYTES);
}

static int encapsulate_to(const struct key *key, uint8_t *ciphertext, uint8_t *shared)
{
    return has_stack(key->provider) &&
           limbsmith_sntrup761_encapsulate_with_rng(ciphertext, shared, key->pub, key_random,
                                                    key->provider) == 0;
}

/* A pair is sound if it can decapsulate. */
static int check(const struct key *key, int selection)
{
    uint8_t ciphertext[CIPHERTEXT_BYTES];
    uint8_t shared[2][SHARED_BYTES];
    if (selection != OSSL_KEYMGMT_SELECT_KEYPAIR) {
        return 1;
    }
    if (!encapsulate_to(key, ciphertext, shared[0])) {
        return 0;
    }
    limbsmith_sntrup761_decapsulate(shared[1], ciphertext, key->secret);
    const int agree = CRYPTO_memcmp(shared[0], shared[1], SHARED_BYTES) == 0;
    limbsmith_wipe(shared, sizeof shared);
    return agree || FAIL(key->provider, HALVES_DIFFER);
}

static const struct key_type TYPE = {
    .name = "sntrup761",
    .public_bytes = PUBLIC_BYTES,
    .private_bytes = LIMBSMITH_SNTRUP761_SECRET_BYTES,
    .stored_bytes = LIMBSMITH_SNTRUP761_SECRET_BYTES,
    .bits = 761,
    .output_bytes = CIPHERTEXT_BYTES,
    .keygen = SNTRUP761_KEYGEN,
    .generate = generate,
    .public_of = public_of,
    .check = check,
};

KEYMGMT(sntrup761_keymgmt, TYPE, share);

static int start_encapsulating(void *context, void *key, const OSSL_PARAM params[])
{
    struct operation *kem = context;
    (void)params;
    return operation_take(kem, &kem->key, key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY);
}

static int start_decapsulating(void *context, void *key, const OSSL_PARAM params[])
{
    struct operation *kem = context;
    (void)params;
    return operation_take(kem, &kem->key, key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
}

/* Where there is a buffer, its length comes in as its size. */
static int fits(const struct operation *kem, const uint8_t *buffer, const size_t *len, size_t bytes)
{
    return (buffer != NULL && (len == NULL || *len >= bytes)) ||
           FAIL(kem->provider, BUFFER_TOO_SMALL);
}

static void report(size_t *len, size_t bytes)
{
    if (len != NULL) {
        *len = bytes;
    }
}

static int encapsulate(void *context, unsigned char *ciphertext, size_t *ciphertext_len,
                       unsigned char *shared, size_t *shared_len)
{
    const struct operation *kem = context;
    if (ciphertext != NULL) {
        if (!fits(kem, ciphertext, ciphertext_len, CIPHERTEXT_BYTES) ||
            !fits(kem, shared, shared_len, SHARED_BYTES) ||
            !encapsulate_to(kem->key, ciphertext, shared)) {
            return 0;
        }
        trace(kem->provider, SNTRUP761_ENCAPSULATE);
    }
    report(ciphertext_len, CIPHERTEXT_BYTES);
    report(shared_len, SHARED_BYTES);
    return 1;
}

static int decapsulate(void *context, unsigned char *shared, size_t *shared_len,
                       const unsigned char *ciphertext, size_t ciphertext_len)
{
    const struct operation *kem = context;
    if (shared != NULL) {
        if (ciphertext_len != CIPHERTEXT_BYTES) {
            return FAIL(kem->provider, BAD_CIPHERTEXT_LENGTH);
        }
        if (!operation_can_use(kem, kem->key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY) ||
            !fits(kem, shared, shared_len, SHARED_BYTES) || !has_stack(kem->provider)) {
            return 0;
        }
        limbsmith_sntrup761_decapsulate(shared, ciphertext, kem->key->secret);
        trace(kem->provider, SNTRUP761_DECAPSULATE);
    }
    report(shared_len, SHARED_BYTES);
    return 1;
}

const OSSL_DISPATCH sntrup761_kem[] = {
    ENTRY(KEM_NEWCTX, kem_newctx, operation_new),
    ENTRY(KEM_DUPCTX, kem_dupctx, operation_dup),
    ENTRY(KEM_FREECTX, kem_freectx, operation_free),
    ENTRY(KEM_ENCAPSULATE_INIT, kem_encapsulate_init, start_encapsulating),
    ENTRY(KEM_ENCAPSULATE, kem_encapsulate, encapsulate),
    ENTRY(KEM_DECAPSULATE_INIT, kem_decapsulate_init, start_decapsulating),
    ENTRY(KEM_DECAPSULATE, kem_decapsulate, decapsulate),
    {0, NULL},
};
