#include "hardship.h"

/* RFC 8439, section 2.8.2. */
static const uint8_t KEY[] = "\x80\x81\x82\x83\x84\x85\x86\x87\x88\x89\x8a\x8b\x8c\x8d\x8e\x8f"
                             "\x90\x91\x92\x93\x94\x95\x96\x97\x98\x99\x9a\x9b\x9c\x9d\x9e\x9f";
static const uint8_t NONCE[] = "\x07\x00\x00\x00\x40\x41\x42\x43\x44\x45\x46\x47";
static const uint8_t AD[] = "\x50\x51\x52\x53\xc0\xc1\xc2\xc3\xc4\xc5\xc6\xc7";
static const uint8_t TEXT[] = "Ladies and Gentlemen of the class of '99: If I could offer you only "
                              "one tip for the future, sunscreen would be it.";
static const uint8_t TAG[] = "\x1a\xe1\x0b\x59\x4f\x09\xe2\x6a\x7e\x90\x2e\xcb\xd0\x60\x06\x91";
#define TEXT_BYTES (sizeof TEXT - 1)

/* The text n times over, whose ciphertext starts as that of the text alone does. */
EXERCISE(chacha20poly1305)
{
    const size_t len = n * TEXT_BYTES;
    const uint8_t *key = memcpy(guarded(32, gap, at_end), KEY, 32);
    const uint8_t *nonce = memcpy(guarded(12, gap, at_end), NONCE, 12);
    const uint8_t *ad = memcpy(guarded(12, gap, at_end), AD, 12);
    uint8_t *tag = guarded(16, gap, at_end);
    uint8_t *msg = guarded(len, gap, at_end);
    uint8_t *ct = guarded(len, gap, at_end);
    uint8_t first[TEXT_BYTES];

    for (size_t at = 0; at < len; at += TEXT_BYTES) {
        memcpy(msg + at, TEXT, TEXT_BYTES);
    }
    require(!limbsmith_chacha20poly1305_encrypt(first, tag, msg, TEXT_BYTES, ad, 12, nonce, key));
    require(memcmp(tag, TAG, 16) == 0);
    require(!limbsmith_chacha20poly1305_encrypt(ct, tag, msg, len, ad, 12, nonce, key));
    require(memcmp(ct, first, TEXT_BYTES) == 0);
    require(!limbsmith_chacha20poly1305_decrypt(ct, ct, len, tag, ad, 12, nonce, key));
    require(memcmp(ct, msg, len) == 0);
    require(!limbsmith_chacha20poly1305_encrypt(NULL, tag, NULL, 0, NULL, 0, nonce, key));
    require(!limbsmith_chacha20poly1305_decrypt(NULL, NULL, 0, tag, NULL, 0, nonce, key));
}
