#include "checks.h"

#define KEY (data + 3)

static EVP_MAC_CTX *keyless(void)
{
    EVP_MAC *mac = EVP_MAC_fetch(NULL, "POLY1305", tested);
    EVP_MAC_CTX *context = EVP_MAC_CTX_new(mac);
    EVP_MAC_free(mac);
    return context;
}

static void is_tag_of(const uint8_t *tag, size_t len)
{
    uint8_t expected[16];
    EXPECT(EVP_Q_mac(NULL, "POLY1305", DEFAULT, NULL, NULL, KEY, 32, data, len, expected, 16,
                     NULL) != NULL);
    SAME(tag, expected, 16);
}

static void finish_as(EVP_MAC_CTX *context, size_t len)
{
    uint8_t tag[20];
    size_t written = 0;
    OK(EVP_MAC_final(context, tag, &written, sizeof tag));
    EXPECT(written == 16);
    is_tag_of(tag, len);
}

SHARED(mac_takes_pieces_and_is_copied_between_them)
{
    static const size_t sizes[] = {0, 1, 15, 0, 17, 63, 129, 512, 16, 895, 4096, 9001};
    EVP_MAC_CTX *context = keyless();
    size_t len = 0;
    OK(EVP_MAC_init(context, KEY, 32, NULL));
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        OK(EVP_MAC_update(context, data + len, sizes[i]));
        len += sizes[i];
        EVP_MAC_CTX *copy = EVP_MAC_CTX_dup(context);
        finish_as(copy, len);
        EVP_MAC_CTX_free(copy);
    }
    finish_as(context, len);
    EVP_MAC_CTX_free(context);
}

SHARED(mac_tells_its_size_and_needs_a_key_for_each_message)
{
    const OSSL_PARAM key[] = {OSSL_PARAM_octet_string("key", KEY, 32), OSSL_PARAM_END};
    EVP_MAC_CTX *context = keyless();
    uint8_t tag[16];
    size_t size = 0;
    REFUSED(EVP_MAC_init(context, KEY, 31, NULL), "key length");
    OK(EVP_MAC_CTX_set_params(context, key));
    OK(EVP_MAC_init(context, NULL, 0, NULL));
    EXPECT(EVP_MAC_CTX_get_mac_size(context) == 16);
    OK(EVP_MAC_update(context, data, 50));
    OK(EVP_MAC_final(context, NULL, &size, 0));
    EXPECT(size == 16);
    REFUSED(EVP_MAC_final(context, tag, &size, 15), "too small");
    finish_as(context, 50);
    REFUSED(EVP_MAC_init(context, NULL, 0, NULL), "only one message");
    OK(EVP_MAC_init(context, NULL, 0, key));
    finish_as(context, 0);
    EVP_MAC_CTX_free(context);
}

OWN(mac_refuses_calls_out_of_order)
{
    EVP_MAC_CTX *context = keyless();
    uint8_t tag[16];
    size_t size = 0;
    REFUSED(EVP_MAC_update(context, data, 1), "no key");
    OK(EVP_MAC_init(context, KEY, 32, NULL));
    finish_as(context, 0);
    REFUSED(EVP_MAC_update(context, data, 1), "initialise again");
    REFUSED(EVP_MAC_final(context, tag, &size, sizeof tag), "initialise again");
    EVP_MAC_CTX_free(context);
}

OWN(mac_serves_the_older_calls_that_sign)
{
    EVP_PKEY *key = EVP_PKEY_new_raw_private_key(EVP_PKEY_POLY1305, NULL, KEY, 32);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t tag[16];
    size_t size = sizeof tag;
    OK(EVP_DigestSignInit(context, NULL, NULL, NULL, key));
    OK(EVP_DigestSign(context, tag, &size, data, 100));
    is_tag_of(tag, 100);
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
}
