/* Seals a message in place, opens it, and sees an altered one refused:
 *
 *     cc examples/chacha20poly1305.c $(pkg-config --cflags --libs limbsmith) -o seal && ./seal
 */
#include <limbsmith.h>
#include <stdio.h>

int main(void)
{
    /* A real key is random, or derived from a key exchange. Count nonces, so that none repeats. */
    const uint8_t key[LIMBSMITH_CHACHA20POLY1305_KEY_BYTES] = {1, 2, 3};
    const uint8_t nonce[LIMBSMITH_CHACHA20POLY1305_NONCE_BYTES] = {0};
    const uint8_t header[] = "to Bob";
    uint8_t sealed[] = "Meet at noon.";
    uint8_t opened[sizeof sealed];
    uint8_t tag[LIMBSMITH_CHACHA20POLY1305_TAG_BYTES];

    if (limbsmith_chacha20poly1305_encrypt(sealed, tag, sealed, sizeof sealed, header,
                                           sizeof header, nonce, key) != LIMBSMITH_OK) {
        return 1;
    }
    for (int attempt = 0; attempt < 2; attempt++) {
        const int status = limbsmith_chacha20poly1305_decrypt(opened, sealed, sizeof sealed, tag,
                                                              header, sizeof header, nonce, key);
        puts(status == LIMBSMITH_OK ? (const char *)opened : "refused");
        sealed[0] ^= 1;
    }
    return 0;
}
