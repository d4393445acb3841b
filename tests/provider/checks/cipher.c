#include "checks.h"

#define KEY (data + 1)
#define NONCE (data + 40)
#define AD (data + 77)
#define TAG 16

static uint8_t expected[DATA_BYTES + TAG], got[DATA_BYTES + TAG];

static EVP_CIPHER_CTX *keyless(const char *properties, int encrypts)
{
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, "ChaCha20-Poly1305", properties);
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    OK(EVP_CipherInit_ex2(context, cipher, NULL, NULL, encrypts, NULL));
    EVP_CIPHER_free(cipher);
    return context;
}

static EVP_CIPHER_CTX *keyed(const char *properties, int encrypts)
{
    EVP_CIPHER_CTX *context = keyless(properties, encrypts);
    OK(EVP_CipherInit_ex2(context, NULL, KEY, NONCE, -1, NULL));
    return context;
}

static int update(EVP_CIPHER_CTX *context, uint8_t *out, const uint8_t *in, int len)
{
    int written = 0;
    return EVP_CipherUpdate(context, out, &written, in, len) > 0 && written == len;
}

static int finish(EVP_CIPHER_CTX *context)
{
    uint8_t none[1];
    int written = -1;
    return EVP_CipherFinal_ex(context, none, &written) > 0 && written == 0;
}

static int get_tag(EVP_CIPHER_CTX *context, uint8_t *tag, int len)
{
    return EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, len, tag);
}

static int set_tag(EVP_CIPHER_CTX *context, uint8_t *tag, int len)
{
    return EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, len, tag);
}

static void seal(EVP_CIPHER_CTX *context, uint8_t *out, int ad_len, int len)
{
    OK(update(context, NULL, AD, ad_len));
    OK(update(context, out, data, len));
    OK(finish(context));
    OK(get_tag(context, out + len, TAG));
}

static void seal_by_default(int ad_len, int len)
{
    EVP_CIPHER_CTX *context = keyed(DEFAULT, 1);
    seal(context, expected, ad_len, len);
    EVP_CIPHER_CTX_free(context);
}

/* A list of sizes ends in -1, and is used over and over. */
static void in_pieces(EVP_CIPHER_CTX *context, uint8_t *out, const uint8_t *in, int len,
                      const int *sizes)
{
    for (int at = 0, i = 0; at < len; i = sizes[i + 1] < 0 ? 0 : i + 1) {
        const int size = sizes[i] < len - at ? sizes[i] : len - at;
        OK(update(context, out == NULL ? NULL : out + at, in + at, size));
        at += size;
    }
}

static void both_ways(int ad_len, int len, const int *sizes, int in_place)
{
    EVP_CIPHER_CTX *context = keyed(tested, 1);
    memcpy(got, in_place ? data : data + 1, (size_t)len);
    in_pieces(context, NULL, AD, ad_len, sizes);
    in_pieces(context, got, in_place ? got : data, len, sizes);
    OK(finish(context));
    OK(get_tag(context, got + len, TAG));
    SAME(got, expected, (size_t)len + TAG);

    OK(EVP_DecryptInit_ex2(context, NULL, NULL, NONCE, NULL));
    in_pieces(context, NULL, AD, ad_len, sizes);
    in_pieces(context, got, in_place ? got : expected, len, sizes);
    OK(set_tag(context, expected + len, TAG));
    OK(finish(context));
    SAME(got, data, (size_t)len);
    EVP_CIPHER_CTX_free(context);
}

SHARED(cipher_takes_pieces_of_any_size)
{
    static const int sizes[][8] = {
        {DATA_BYTES, -1},    {1, 15, 0, 17, 63, 129, -1}, {64, -1}, {1024, -1}, {5, 2048, 1023, -1},
        {2047, 2049, 1, -1}, {1000, 24, 3, 700, -1}};
    static const int lengths[] = {0,    1,    16,   63,   64,   65,   255,  256,  1023,
                                  1024, 1025, 2047, 2048, 4064, 4080, 4097, 9001, 16385};
    static const int ad_lengths[] = {0, 5, 16, 2040, 4096, 5003};
    for (size_t a = 0; a < sizeof ad_lengths / sizeof ad_lengths[0]; a++) {
        for (size_t i = 0; i < sizeof lengths / sizeof lengths[0]; i++) {
            seal_by_default(ad_lengths[a], lengths[i]);
            for (size_t j = 0; j < sizeof sizes / sizeof sizes[0]; j++) {
                both_ways(ad_lengths[a], lengths[i], sizes[j], (int)((a + i + j) & 1));
            }
        }
    }
}

SHARED(cipher_describes_itself)
{
    EVP_CIPHER_CTX *context = keyed(tested, 1);
    EVP_CIPHER *theirs = EVP_CIPHER_fetch(NULL, "ChaCha20-Poly1305", DEFAULT);
    const EVP_CIPHER *cipher = EVP_CIPHER_CTX_get0_cipher(context);
    EXPECT(EVP_CIPHER_get_flags(cipher) == EVP_CIPHER_get_flags(theirs));
    EXPECT(EVP_CIPHER_get_nid(cipher) == NID_chacha20_poly1305);
    EXPECT(EVP_CIPHER_get_block_size(cipher) == 1);
    EXPECT(EVP_CIPHER_get_key_length(cipher) == 32);
    EXPECT(EVP_CIPHER_CTX_get_key_length(context) == 32);
    EXPECT(EVP_CIPHER_get_iv_length(cipher) == 12);
    EXPECT(EVP_CIPHER_CTX_get_iv_length(context) == 12);
    OK(EVP_CIPHER_CTX_set_padding(context, 0));
    OK(EVP_CIPHER_CTX_set_key_length(context, 32));
    OK(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, 12, NULL));
    REFUSED(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, 8, NULL), "iv length");
    REFUSED(EVP_CIPHER_CTX_set_key_length(context, 16), "key length");
    OK(set_tag(context, NULL, 12));
    EXPECT(EVP_CIPHER_CTX_get_tag_length(context) == 12);
    REFUSED(set_tag(context, got, TAG), "only for decryption");
    OK(finish(context));
    REFUSED(get_tag(context, got, TAG + 1), "tag length");
    EVP_CIPHER_free(theirs);
    EVP_CIPHER_CTX_free(context);
}

/* Here the tag comes first, before even the key. */
static int opens(int len, int tag_len)
{
    EVP_CIPHER_CTX *context = keyless(tested, 0);
    OK(set_tag(context, expected + len, tag_len));
    OK(EVP_DecryptInit_ex2(context, NULL, KEY, NONCE, NULL));
    OK(update(context, NULL, AD, 5));
    OK(update(context, got, expected, len));
    const int opened = finish(context);
    EVP_CIPHER_CTX_free(context);
    return opened;
}

SHARED(cipher_checks_every_byte_of_text_and_tag)
{
    seal_by_default(5, 70);
    for (int i = 0; i < 70 + TAG; i++) {
        EXPECT(opens(70, TAG));
        expected[i] ^= 1U << (i & 7);
        EXPECT(!opens(70, TAG));
        EXPECT(opens(70, 8) == (i >= 70 + 8));
        expected[i] ^= 1U << (i & 7);
    }
    ERR_clear_error();
}

SHARED(cipher_starts_again_with_a_key_or_a_nonce)
{
    EVP_CIPHER_CTX *context = keyless(tested, 1);
    seal_by_default(5, 300);
    OK(EVP_EncryptInit_ex2(context, NULL, KEY, NULL, NULL));
    for (int round = 0; round < 3; round++) {
        OK(EVP_EncryptInit_ex2(context, NULL, NULL, NONCE + 1, NULL));
        OK(update(context, got, data, 33 * round));
        OK(EVP_EncryptInit_ex2(context, NULL, round == 1 ? KEY : NULL, NONCE, NULL));
        seal(context, got, 5, 300);
        SAME(got, expected, 300 + TAG);
    }
    /* With neither, the message goes on. */
    OK(EVP_EncryptInit_ex2(context, NULL, NULL, NONCE, NULL));
    OK(update(context, NULL, AD, 5));
    OK(EVP_EncryptInit_ex2(context, NULL, NULL, NULL, NULL));
    seal(context, got, 0, 300);
    SAME(got, expected, 300 + TAG);
    EVP_CIPHER_CTX_free(context);
}

OWN(cipher_takes_the_nonce_before_the_key)
{
    EVP_CIPHER_CTX *context = keyless(tested, 1);
    seal_by_default(5, 300);
    OK(EVP_EncryptInit_ex2(context, NULL, NULL, NONCE, NULL));
    OK(EVP_EncryptInit_ex2(context, NULL, KEY, NULL, NULL));
    seal(context, got, 5, 300);
    SAME(got, expected, 300 + TAG);
    EVP_CIPHER_CTX_free(context);
}

SHARED(cipher_copies_a_message_under_way)
{
    EVP_CIPHER_CTX *contexts[] = {keyed(tested, 1), EVP_CIPHER_CTX_new()};
    seal_by_default(5, 300);
    OK(update(contexts[0], NULL, AD, 5));
    OK(update(contexts[0], got, data, 33));
    OK(EVP_CIPHER_CTX_copy(contexts[1], contexts[0]));
    for (size_t i = 0; i < 2; i++) {
        memset(got + 33, 0, 300);
        OK(update(contexts[i], got + 33, data + 33, 300 - 33));
        OK(finish(contexts[i]));
        OK(get_tag(contexts[i], got + 300, TAG));
        SAME(got, expected, 300 + TAG);
        EVP_CIPHER_CTX_free(contexts[i]);
    }
}

OWN(cipher_works_through_the_single_call)
{
    EVP_CIPHER_CTX *context = keyed(tested, 1);
    seal_by_default(5, 300);
    EXPECT(EVP_Cipher(context, NULL, AD, 5) == 5);
    EXPECT(EVP_Cipher(context, got, data, 300) == 300);
    EXPECT(EVP_Cipher(context, NULL, NULL, 0) >= 0);
    OK(get_tag(context, got + 300, TAG));
    SAME(got, expected, 300 + TAG);
    EVP_CIPHER_CTX_free(context);
}

/* The length that a record of TLS 1.2 comes out with, or -1. */
static int take_record(EVP_CIPHER_CTX *context, uint8_t *record, int len)
{
    const int declared = EVP_CIPHER_CTX_is_encrypting(context) ? len : len + TAG;
    uint8_t header[13] = {1, 2, 3, 4, 5, 6, 7, (uint8_t)len, 23, 3, 3};
    int written = 0;
    header[11] = (uint8_t)(declared >> 8);
    header[12] = (uint8_t)declared;
    EXPECT(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_TLS1_AAD, sizeof header, header) == TAG);
    return EVP_CipherUpdate(context, record, &written, record, len + TAG) > 0 ? written : -1;
}

SHARED(cipher_takes_records_of_tls_12)
{
    static const int lengths[] = {0, 1, 240, 255, 16384};
    EVP_CIPHER_CTX *theirs = keyed(DEFAULT, 1);
    EVP_CIPHER_CTX *sender = keyed(tested, 1);
    EVP_CIPHER_CTX *receiver = keyless(tested, 0);
    OK(EVP_DecryptInit_ex2(receiver, NULL, KEY, NULL, NULL));
    OK(EVP_CIPHER_CTX_ctrl(receiver, EVP_CTRL_AEAD_SET_IV_FIXED, 12, NONCE));
    for (size_t i = 0; i < sizeof lengths / sizeof lengths[0]; i++) {
        const int len = lengths[i];
        memcpy(expected, data, (size_t)len);
        memcpy(got, data, (size_t)len);
        EXPECT(take_record(sender, got, len) == take_record(theirs, expected, len));
        SAME(got, expected, (size_t)len + TAG);
        expected[len] ^= 1;
        EXPECT(take_record(receiver, expected, len) == -1);
        EXPECT(take_record(receiver, got, len) == len);
        SAME(got, data, (size_t)len);
    }
    EVP_CIPHER_CTX_free(theirs);
    EVP_CIPHER_CTX_free(sender);
    EVP_CIPHER_CTX_free(receiver);
}

OWN(cipher_refuses_calls_out_of_order)
{
    uint8_t header[13] = {[12] = TAG + 3};
    EVP_CIPHER_CTX *context = keyless(tested, 1);
    REFUSED(update(context, got, data, 10), "no key");
    OK(EVP_EncryptInit_ex2(context, NULL, KEY, NONCE, NULL));
    OK(update(context, got, data, 10));
    REFUSED(update(context, NULL, AD, 5), "before the text");
    REFUSED(get_tag(context, got, TAG), "after encryption");
    OK(finish(context));
    REFUSED(update(context, got, data, 10), "initialise again");
    REFUSED(finish(context), "initialise again");
    OK(EVP_EncryptInit_ex2(context, NULL, NULL, NONCE + 1, NULL));
    REFUSED(get_tag(context, got, TAG), "after encryption");

    OK(EVP_DecryptInit_ex2(context, NULL, KEY, NONCE, NULL));
    OK(set_tag(context, NULL, TAG));
    REFUSED(finish(context), "no tag");
    REFUSED(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_TLS1_AAD, 12, header), "TLS record");
    OK(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_TLS1_AAD, 13, header));
    REFUSED(update(context, got, got, TAG + 2), "TLS record");
    header[12] = TAG - 1;
    EXPECT(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_TLS1_AAD, 13, header) <= 0);
    EVP_CIPHER_CTX_free(context);
}
