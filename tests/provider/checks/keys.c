#include <openssl/x509.h>

#include "checks.h"

#if OPENSSL_VERSION_PREREQ(3, 2)
#include <openssl/hpke.h>
#endif

static const char *const CURVES[] = {"X25519", "ED25519"};

static void are_alike(const EVP_PKEY *a, const EVP_PKEY *b, int private_too)
{
    int (*const encoders[])(const EVP_PKEY *, unsigned char **) = {i2d_PUBKEY, i2d_PrivateKey};
    EXPECT(EVP_PKEY_eq(a, b) == 1);
    EXPECT(EVP_PKEY_eq(b, a) == 1);
    EXPECT(EVP_PKEY_get_id(a) == EVP_PKEY_get_id(b));
    EXPECT(EVP_PKEY_get_bits(a) == EVP_PKEY_get_bits(b));
    EXPECT(EVP_PKEY_get_security_bits(a) == EVP_PKEY_get_security_bits(b));
    EXPECT(EVP_PKEY_get_size(a) == EVP_PKEY_get_size(b));
    for (int i = 0; i <= private_too; i++) {
        unsigned char *der[] = {NULL, NULL};
        const int len = encoders[i](a, &der[0]);
        EXPECT(len > 32);
        EXPECT(encoders[i](b, &der[1]) == len);
        SAME(der[0], der[1], (size_t)len);
        OPENSSL_free(der[0]);
        OPENSSL_free(der[1]);
    }
}

SHARED(keys_pass_between_providers)
{
    for (size_t i = 0; i < 4; i++) {
        const char *type = CURVES[i & 1];
        const char *other = i < 2 ? DEFAULT : tested;
        EVP_PKEY *made = generated(type, i < 2 ? tested : DEFAULT);
        EVP_PKEY *unrelated = generated(type, other);
        uint8_t raw[40];
        size_t len = sizeof raw;
        OK(EVP_PKEY_get_raw_private_key(made, raw, &len));
        EVP_PKEY *pair = EVP_PKEY_new_raw_private_key_ex(NULL, type, other, raw, len);
        OK(EVP_PKEY_get_raw_public_key(made, raw, &len));
        EVP_PKEY *half = EVP_PKEY_new_raw_public_key_ex(NULL, type, other, raw, len);
        EVP_PKEY *copy = EVP_PKEY_dup(made);
        EXPECT(EVP_PKEY_eq(made, unrelated) == 0);
        EVP_PKEY_free(made);
        are_alike(copy, pair, 1);
        are_alike(copy, half, 0);
        EVP_PKEY_free(unrelated);
        EVP_PKEY_free(pair);
        EVP_PKEY_free(half);
        EVP_PKEY_free(copy);
    }
}

SHARED(keys_tell_sizes_and_refuse_wrong_ones)
{
    for (size_t i = 0; i < 2; i++) {
        EVP_PKEY *key = imported(CURVES[i], NULL, data, 32);
        uint8_t raw[32];
        size_t len = 0;
        OK(EVP_PKEY_get_octet_string_param(key, "priv", NULL, 0, &len));
        EXPECT(len == 32);
        OK(EVP_PKEY_get_octet_string_param(key, "priv", raw, 32, &len));
        SAME(raw, data, 32);
        REFUSED(EVP_PKEY_get_octet_string_param(key, "pub", raw, 31, &len), "size");
        REFUSED(imported(CURVES[i], NULL, data, 31) != NULL, "key length");
        REFUSED(imported(CURVES[i], data, NULL, 33) != NULL, "key length");
        REFUSED(imported(CURVES[i], NULL, NULL, 0) != NULL, "no key");
        EVP_PKEY_free(key);
    }
}

SHARED(keys_are_checked)
{
    for (size_t i = 0; i < 2; i++) {
        EVP_PKEY *good = generated(CURVES[i], tested);
        uint8_t pub[32];
        size_t len = sizeof pub;
        OK(EVP_PKEY_get_raw_public_key(good, pub, &len));
        EVP_PKEY *half = imported(CURVES[i], pub, NULL, 32);
        EVP_PKEY *mixed = imported(CURVES[i], pub, data, 32);
        OK(passes(EVP_PKEY_check, good));
        OK(passes(EVP_PKEY_param_check, half));
        OK(passes(EVP_PKEY_public_check, half));
        REFUSED(passes(EVP_PKEY_private_check, half), "not a private key");
        REFUSED(passes(EVP_PKEY_pairwise_check, mixed), "does not belong");
        EVP_PKEY_free(good);
        EVP_PKEY_free(half);
        EVP_PKEY_free(mixed);
    }
}

SHARED(keys_take_a_share_as_tls_gives_it)
{
    EVP_PKEY *own = generated("X25519", tested);
    EVP_PKEY *keys[] = {EVP_PKEY_new(), NULL, own};
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "X25519", tested);
    OK(EVP_PKEY_copy_parameters(keys[0], own));
    OK(EVP_PKEY_paramgen_init(maker));
    OK(EVP_PKEY_CTX_set_group_name(maker, "x25519"));
    OK(EVP_PKEY_paramgen(maker, &keys[1]));
    REFUSED(EVP_PKEY_CTX_set_group_name(maker, "x448"), "value");
    for (size_t i = 0; i < 3; i++) {
        unsigned char *share = NULL;
        REFUSED(EVP_PKEY_set1_encoded_public_key(keys[i], data, 31), "key length");
        OK(EVP_PKEY_set1_encoded_public_key(keys[i], data, 32));
        EXPECT(EVP_PKEY_get1_encoded_public_key(keys[i], &share) == 32);
        SAME(share, data, 32);
        REFUSED(passes(EVP_PKEY_private_check, keys[i]), "not a private key");
        OPENSSL_free(share);
        EVP_PKEY_free(keys[i]);
    }
    EVP_PKEY_CTX_free(maker);
}

OWN(keys_hold_secrets_in_the_secure_heap)
{
    static const char *const types[] = {"X25519", "ED25519", "sntrup761"};
    static const size_t sizes[] = {32, 32, 1763};
    OK(CRYPTO_secure_malloc_init(1 << 16, 16));
    /* The generator lives there too. */
    EVP_PKEY_free(generated("X25519", tested));
    const size_t before = CRYPTO_secure_used();
    for (size_t i = 0; i < 3; i++) {
        EVP_PKEY *key = generated(types[i], tested);
        EXPECT(CRYPTO_secure_used() >= before + sizes[i]);
        EVP_PKEY_free(key);
        EXPECT(CRYPTO_secure_used() == before);
    }
}

#if OPENSSL_VERSION_PREREQ(3, 2)
/* The default provider encapsulates, with keys that ours made. */
static void seal_with_hpke(void)
{
    const OSSL_HPKE_SUITE suite = {OSSL_HPKE_KEM_ID_X25519, OSSL_HPKE_KDF_ID_HKDF_SHA256,
                                   OSSL_HPKE_AEAD_ID_CHACHA_POLY1305};
    OSSL_HPKE_CTX *sender =
        OSSL_HPKE_CTX_new(OSSL_HPKE_MODE_BASE, suite, OSSL_HPKE_ROLE_SENDER, NULL, DEFAULT);
    OSSL_HPKE_CTX *receiver =
        OSSL_HPKE_CTX_new(OSSL_HPKE_MODE_BASE, suite, OSSL_HPKE_ROLE_RECEIVER, NULL, NULL);
    EVP_PKEY *key = NULL;
    uint8_t out[4][64];
    size_t lens[] = {64, 64, 64, 64};
    OK(OSSL_HPKE_keygen(suite, out[0], &lens[0], &key, data, 40, NULL, NULL));
    OK(OSSL_HPKE_encap(sender, out[1], &lens[1], out[0], lens[0], NULL, 0));
    OK(OSSL_HPKE_seal(sender, out[2], &lens[2], NULL, 0, data, 30));
    OK(OSSL_HPKE_decap(receiver, out[1], lens[1], key, NULL, 0));
    OK(OSSL_HPKE_open(receiver, out[3], &lens[3], NULL, 0, out[2], lens[2]));
    SAME(out[3], data, 30);
    OSSL_HPKE_CTX_free(sender);
    OSSL_HPKE_CTX_free(receiver);
    EVP_PKEY_free(key);
}
#endif

/* ikmE, skEm and pkEm of RFC 9180, A.1.1. */
OWN(keys_are_derived_for_hpke)
{
    unsigned char *material = OPENSSL_hexstr2buf(
        "7268600d403fce431561aef583ee1613527cff655c1343f29812e66706df3234", NULL);
    unsigned char *expected =
        OPENSSL_hexstr2buf("52c4a758a802cd8b936eceea314432798d5baf2d7e9235dc084ab1b9cfa2f736"
                           "37fda3567bdbd628e88668c3c8d7e97d1d1253b6d4ea6d44c150f741f1bf4431",
                           NULL);
    OSSL_PARAM params[] = {OSSL_PARAM_octet_string("dhkem-ikm", material, 32), OSSL_PARAM_END};
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, "X25519", tested);
    EVP_PKEY *keys[] = {NULL, NULL};
    uint8_t raw[64];
    size_t len = 32;
    OK(EVP_PKEY_keygen_init(maker));
    OK(EVP_PKEY_CTX_set_params(maker, params));
    OK(EVP_PKEY_generate(maker, &keys[0]));
    OK(EVP_PKEY_get_raw_private_key(keys[0], raw, &len));
    OK(EVP_PKEY_get_raw_public_key(keys[0], raw + 32, &len));
    SAME(raw, expected, 64);
    params[0].data_size = 31;
    OK(EVP_PKEY_CTX_set_params(maker, params));
    REFUSED(EVP_PKEY_generate(maker, &keys[1]), "key length");
    EVP_PKEY_free(keys[0]);
    EVP_PKEY_CTX_free(maker);
    OPENSSL_free(material);
    OPENSSL_free(expected);
#if OPENSSL_VERSION_PREREQ(3, 2)
    seal_with_hpke();
#endif
}
