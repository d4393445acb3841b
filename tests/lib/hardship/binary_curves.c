#include "hardship.h"

/* With answers from OpenSSL. */
static const struct curve {
    size_t bytes;
    int (*exchange)(uint8_t *, const uint8_t *, const uint8_t *, size_t);
    int (*public_key)(uint8_t *, const uint8_t *);
    int (*keypair)(uint8_t *, uint8_t *);
    const char *secret, *peer, *shared;
} CURVES[] = {
    {30, limbsmith_b233, limbsmith_b233_public, limbsmith_b233_keypair,
     "\x00\xad\xc8\x5e\xde\xe0\x63\xd5\x58\x7f\xf3\x04\x33\x45\x39\xc9\x9e\xec\x12\x76"
     "\x1e\xe8\xac\xec\x15\x4c\x57\x25\x00\x59",
     "\x04\x00\xfa\xb5\xd1\xf9\x04\x22\xfe\xf4\x22\xf9\xf9\x8b\x08\xd0\xc2\x36\x3e\xc2"
     "\xb2\xa8\x65\xe0\x63\xd8\x77\xab\xa1\xc7\x78\x00\x29\xbd\x4e\x7e\x02\x32\x3d\x89"
     "\x7f\xef\x1d\xe1\x3d\xc7\xa1\x54\xee\xf1\x8b\xcc\xea\x59\xd9\x93\x85\xb0\x80\x0e"
     "\x70",
     "\x00\xa9\x19\x32\x84\x00\x00\x34\x98\xff\xa4\x66\xb2\x88\xbb\x46\xd6\x7b\x05\x1f"
     "\x4c\x39\xc7\x21\xad\xc3\x57\x43\x0d\xcc"},
    {24, limbsmith_c2tnb191v1, limbsmith_c2tnb191v1_public, limbsmith_c2tnb191v1_keypair,
     "\x23\xf8\x19\x49\x22\xd6\x9b\xba\x64\xeb\x20\xbe\x6f\x8e\x76\x4f\xb7\xf4\x44\x24"
     "\x91\xba\x5d\x66",
     "\x04\x6b\x13\x3e\xf2\x11\x0a\xa0\xf9\xf2\x84\x3a\xaa\xba\x0d\xab\x3c\x8e\x7c\x27"
     "\x03\x53\x90\x2f\x05\x50\xa6\x38\xe7\x2b\x15\x24\x56\xb3\x9e\x1e\x12\x59\xc1\x82"
     "\x2f\xce\x97\x25\x42\x73\xc4\xdb\x8a",
     "\x33\x73\x56\xdb\x35\x2c\xe8\xcc\x86\xf5\x22\x83\x75\x61\xcd\xaf\xaa\x7f\x30\x59"
     "\x14\x30\x57\x45"},
};

static void exercise_curve(const struct curve *curve, int compressed, size_t gap, int at_end)
{
    const size_t bytes = curve->bytes;
    const size_t whole = 1 + (2 * bytes);
    const size_t length = compressed ? 1 + bytes : whole;
    uint8_t *secret = guarded(bytes, gap, at_end);
    uint8_t *peer = guarded(length, gap, at_end);
    uint8_t *pub = guarded(whole, gap, at_end);
    uint8_t *again = guarded(whole, gap, at_end);

    memcpy(secret, curve->secret, bytes);
    memcpy(peer, curve->peer, length);
    peer[0] = compressed ? 3 : 4;
    require(curve->exchange(secret, secret, peer, length) == LIMBSMITH_OK);
    require(memcmp(secret, curve->shared, bytes) == 0);
    require(curve->keypair(pub, secret) == LIMBSMITH_OK);
    require(curve->public_key(again, secret) == LIMBSMITH_OK);
    require(memcmp(pub, again, whole) == 0);
}

EXERCISE(binary_curves)
{
    for (size_t i = 0; i < sizeof CURVES / sizeof CURVES[0]; i++) {
        exercise_curve(&CURVES[i], (int)(n % 2), gap, at_end);
    }
}
