/* The key exchange in section 6.1 of RFC 7748, with both sides in one batch:
 *
 *     cc examples/x25519.c $(pkg-config --cflags --libs limbsmith) -o x25519 && ./x25519
 */
#include <limbsmith.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTES ((size_t)32)

static void from_hex(uint8_t *bytes, const char *hex)
{
    for (size_t i = 0; i < BYTES; i++) {
        const char pair[3] = {hex[2 * i], hex[(2 * i) + 1], 0};
        bytes[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
}

static int show(const char *label, const uint8_t *bytes, const char *published)
{
    uint8_t expected[BYTES];
    from_hex(expected, published);
    const int same = memcmp(bytes, expected, BYTES) == 0;
    printf("%-22s", label);
    for (size_t i = 0; i < BYTES; i++) {
        printf("%02x", bytes[i]);
    }
    puts(same ? "  as in the RFC" : "  WRONG");
    return same;
}

int main(void)
{
    static const char SHARED[] = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742";
    uint8_t secrets[2 * BYTES];
    uint8_t pubs[2 * BYTES];
    uint8_t peers[2 * BYTES];
    uint8_t shared[2 * BYTES];

    from_hex(secrets, "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
    from_hex(secrets + BYTES, "5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb");
    limbsmith_x25519_public_batch(pubs, secrets, 2);
    memcpy(peers, pubs + BYTES, BYTES);
    memcpy(peers + BYTES, pubs, BYTES);
    int fine = limbsmith_x25519_batch(shared, NULL, secrets, peers, 2) == LIMBSMITH_OK;
    limbsmith_wipe(secrets, sizeof secrets);

    printf("limbsmith %s on %s\n", limbsmith_version(), limbsmith_target());
    fine &= show("Alice's public key", pubs,
                 "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a");
    fine &= show("Bob's public key", pubs + BYTES,
                 "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f");
    fine &= show("Alice's shared secret", shared, SHARED);
    fine &= show("Bob's shared secret", shared + BYTES, SHARED);
    return !fine;
}
