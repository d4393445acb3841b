#include "chacha20/chacha20poly1305.h"
#include "harness.h"

/* The key, then a nonce, a tag, associated data and the message: all of them secret. */
static const uint8_t *const aead_nonce = secret + 32;
static const uint8_t *const aead_tag = secret + 44;
static const uint8_t *const aead_ad = secret + 60;
static const uint8_t *const aead_text = secret + 73;

static void aead_encrypt(size_t len)
{
    STATUS(limbsmith_chacha20poly1305_encrypt(out + 16, out, aead_text, len, aead_ad, 13,
                                              aead_nonce, secret));
    PUBLIC(out, 16 + len);
}

static void aead_encrypt_over_ad(size_t len)
{
    memcpy(out + 16, aead_ad, 13);
    STATUS(limbsmith_chacha20poly1305_encrypt(out + 16, out, aead_text, len, out + 16, 13,
                                              aead_nonce, secret));
}

static void aead_decrypt(const uint8_t *tag, const uint8_t *ct, size_t len)
{
    STATUS(limbsmith_chacha20poly1305_decrypt(out + 16, ct, len, tag, aead_ad, 13, aead_nonce,
                                              secret));
}

/* As the OpenSSL provider does: from new stream, from what is left of it, and from a spare group.
 */
static void aead_in_pieces(int encrypts)
{
    static const size_t sizes[] = {70, 9, 2100, 300};
    limbsmith_aead s;
    limbsmith_aead_start(&s, aead_nonce, secret);
    limbsmith_aead_associate(&s, aead_ad, 13);
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        STATUS(limbsmith_aead_update(&s, out + 16, aead_text, sizes[i], encrypts));
    }
    limbsmith_aead_finish(&s, out);
}

/* A group of the widest lanes and a long rest; and each number of sets of rows. A forgery is
 * decrypted, and then a true ciphertext. */
/* clang-format off */
CASE(chacha20poly1305_encrypt, aead_encrypt(4043); aead_encrypt_over_ad(350); aead_in_pieces(1); aead_encrypt(115))
CASE(chacha20poly1305_decrypt, aead_decrypt(aead_tag, aead_text, 2653); aead_in_pieces(0); aead_encrypt(49); aead_decrypt(out, out + 16, 49))
/* clang-format on */
