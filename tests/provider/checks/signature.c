#include "checks.h"

static int sign(EVP_PKEY *key, const char *properties, const OSSL_PARAM *params, uint8_t *signature,
                size_t room, size_t len)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const int done =
        EVP_DigestSignInit_ex(context, NULL, NULL, NULL, properties, key, params) > 0 &&
        EVP_DigestSign(context, signature, &room, data, len) > 0 && room == 64;
    EVP_MD_CTX_free(context);
    return done;
}

static int verify(EVP_PKEY *key, const OSSL_PARAM *params, const uint8_t *signature, size_t bytes,
                  size_t len)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    OK(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, tested, key, params));
    const int result = EVP_DigestVerify(context, signature, bytes, data, len);
    EVP_MD_CTX_free(context);
    return result;
}

SHARED(signatures_agree_whoever_made_the_key)
{
    static const size_t lengths[] = {0, 1, 64, 1000};
    for (size_t i = 0; i < 4; i++) {
        EVP_PKEY *key = generated("ED25519", i & 1 ? tested : DEFAULT);
        uint8_t signatures[2][70] = {0};
        OK(sign(key, DEFAULT, NULL, signatures[0], 64, lengths[i]));
        OK(sign(key, tested, NULL, signatures[1], 70, lengths[i]));
        SAME(signatures[0], signatures[1], 70);
        EXPECT(verify(key, NULL, signatures[0], 64, lengths[i]) == 1);
        EXPECT(verify(key, NULL, signatures[0], 64, lengths[i] + 1) == 0);
        EXPECT(verify(key, NULL, signatures[0], 63, lengths[i]) == 0);
        EXPECT(verify(key, NULL, signatures[0], 65, lengths[i]) == 0);
        signatures[0][20 * i] ^= 4;
        EXPECT(verify(key, NULL, signatures[0], 64, lengths[i]) == 0);
        EVP_PKEY_free(key);
    }
    ERR_clear_error();
}

SHARED(signing_tells_its_size_and_refuses_what_it_must)
{
    EVP_PKEY *key = generated("ED25519", tested);
    EVP_PKEY *half = imported("ED25519", data, NULL, 32);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t signature[64];
    char digest[16];
    OK(sign(key, tested, NULL, NULL, 0, 10));
    REFUSED(sign(key, tested, NULL, signature, 63, 10), "too small");
    REFUSED(sign(half, tested, NULL, signature, 64, 10), "not a private key");
    REFUSED(EVP_DigestSignInit_ex(context, NULL, "SHA512", NULL, tested, key, NULL), "no digest");
    EXPECT(EVP_PKEY_get_default_digest_name(key, digest, sizeof digest) == 2);
    EXPECT(strcmp(digest, "UNDEF") == 0);
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
    EVP_PKEY_free(half);
}

SHARED(signing_is_copied_and_started_again)
{
    EVP_PKEY *key = generated("ED25519", tested);
    EVP_MD_CTX *contexts[] = {EVP_MD_CTX_new(), EVP_MD_CTX_new()};
    uint8_t expected[64] = {0};
    OK(sign(key, DEFAULT, NULL, expected, 64, 64));
    OK(EVP_DigestSignInit_ex(contexts[0], NULL, NULL, NULL, tested, key, NULL));
    OK(EVP_MD_CTX_copy_ex(contexts[1], contexts[0]));
    EVP_PKEY_free(key);
    for (size_t i = 0; i < 2; i++) {
        for (int round = 0; round < 2; round++) {
            uint8_t in_place[64];
            size_t room = 64;
            memcpy(in_place, data, 64);
            /* The default provider cannot sign in place. */
            OK(EVP_DigestSign(contexts[i], in_place, &room,
                              strcmp(tested, OURS) == 0 ? in_place : data, 64));
            SAME(in_place, expected, 64);
            OK(EVP_DigestSignInit_ex(contexts[i], NULL, NULL, NULL, NULL, NULL, NULL));
        }
        EVP_MD_CTX_free(contexts[i]);
    }
}

/* Also if the default provider holds the key, and ours is only preferred. */
OWN(signing_refuses_a_public_half_from_another_seed)
{
    const char *const holders[] = {OURS, DEFAULT};
    uint8_t signature[64];
    for (size_t i = 0; i < 2; i++) {
        tested = holders[i];
        EVP_PKEY *mixed = imported("ED25519", data + 32, data, 32);
        EVP_PKEY *copy = EVP_PKEY_dup(mixed);
        tested = OURS;
        REFUSED(sign(mixed, NULL, NULL, signature, 64, 10), "does not belong");
        REFUSED(sign(copy, NULL, NULL, signature, 64, 10), "does not belong");
        EVP_PKEY_free(mixed);
        EVP_PKEY_free(copy);
    }
}

/* With A and R neutral and S zero, the equation holds for any message. */
OWN(verifying_refuses_points_of_small_order)
{
    static const uint8_t neutral[64] = {1};
    EVP_PKEY *key = imported("ED25519", neutral, NULL, 32);
    EXPECT(verify(key, NULL, neutral, 64, 10) == 0);
    EVP_PKEY_free(key);
    ERR_clear_error();
}

OWN(variants_are_right_or_refused)
{
    static const char *const instances[] = {"Ed25519ctx", "Ed25519ph"};
    EVP_PKEY *key = generated("ED25519", tested);
    uint8_t signatures[2][64];
    for (size_t i = 0; i < 2; i++) {
        const OSSL_PARAM params[] = {
            OSSL_PARAM_construct_utf8_string("instance", (char *)instances[i], 0),
            OSSL_PARAM_octet_string("context-string", data, 255), OSSL_PARAM_END};
        if (!OPENSSL_VERSION_PREREQ(3, 2)) {
            REFUSED(sign(key, tested, params, signatures[0], 64, 10), "this variant");
            continue;
        }
        OK(sign(key, tested, params, signatures[0], 64, 10));
        OK(sign(key, DEFAULT, params, signatures[1], 64, 10));
        SAME(signatures[0], signatures[1], 64);
        EXPECT(verify(key, params, signatures[0], 64, 10) == 1);
        EXPECT(verify(key, params, signatures[0], 64, 11) == 0);
        EXPECT(verify(key, NULL, signatures[0], 64, 10) == 0);
    }
    EVP_PKEY_free(key);
    ERR_clear_error();
}

/* OpenSSL 3.4 added calls that sign a message, and let EVP_PKEY_sign take a hash for Ed25519ph. */
OWN(newer_calls_are_right_or_refused)
{
    EVP_PKEY *key = generated("ED25519", tested);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, tested);
#if OPENSSL_VERSION_PREREQ(3, 4)
    const OSSL_PARAM hashed[] = {OSSL_PARAM_utf8_string("instance", "Ed25519ph", 9),
                                 OSSL_PARAM_END};
    EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(NULL, "ED25519", tested);
    uint8_t signatures[2][64];
    uint8_t hash[64];
    size_t room = 64;
    OK(EVP_PKEY_sign_message_init(context, algorithm, NULL));
    OK(EVP_PKEY_sign(context, signatures[0], &room, data, 10));
    OK(sign(key, DEFAULT, NULL, signatures[1], 64, 10));
    SAME(signatures[0], signatures[1], 64);
    OK(EVP_PKEY_verify_message_init(context, algorithm, NULL));
    EXPECT(EVP_PKEY_verify(context, signatures[0], 64, data, 10) == 1);

    OK(EVP_Q_digest(NULL, "SHA512", NULL, data, 10, hash, NULL));
    OK(EVP_PKEY_sign_init_ex(context, hashed));
    OK(EVP_PKEY_sign(context, signatures[0], &room, hash, 64));
    OK(sign(key, DEFAULT, hashed, signatures[1], 64, 10));
    SAME(signatures[0], signatures[1], 64);
    OK(EVP_PKEY_verify_init_ex(context, hashed));
    EXPECT(EVP_PKEY_verify(context, signatures[0], 64, hash, 64) == 1);
    EVP_SIGNATURE_free(algorithm);
#else
    REFUSED(EVP_PKEY_sign_init(context), "this variant");
#endif
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
}
