#include "hardship.h"

/* With count 0 of NIST's test of the ECC CDH primitive. */
static const struct curve {
    size_t bytes;
    int (*exchange)(uint8_t *, const uint8_t *, const uint8_t *, size_t);
    int (*batch)(uint8_t *, int *, const uint8_t *, const uint8_t *, size_t);
    int (*public_key)(uint8_t *, const uint8_t *);
    int (*keypair)(uint8_t *, uint8_t *);
    const char *secret, *peer, *shared;
} CURVES[] = {
    {32, limbsmith_p256, limbsmith_p256_batch, limbsmith_p256_public, limbsmith_p256_keypair,
     "\x7d\x7d\xc5\xf7\x1e\xb2\x9d\xda\xf8\x0d\x62\x14\x63\x2e\xea\xe0\x3d\x90\x58\xaf"
     "\x1f\xb6\xd2\x2e\xd8\x0b\xad\xb6\x2b\xc1\xa5\x34",
     "\x04\x70\x0c\x48\xf7\x7f\x56\x58\x4c\x5c\xc6\x32\xca\x65\x64\x0d\xb9\x1b\x6b\xac"
     "\xce\x3a\x4d\xf6\xb4\x2c\xe7\xcc\x83\x88\x33\xd2\x87\xdb\x71\xe5\x09\xe3\xfd\x9b"
     "\x06\x0d\xdb\x20\xba\x5c\x51\xdc\xc5\x94\x8d\x46\xfb\xf6\x40\xdf\xe0\x44\x17\x82"
     "\xca\xb8\x5f\xa4\xac",
     "\x46\xfc\x62\x10\x64\x20\xff\x01\x2e\x54\xa4\x34\xfb\xdd\x2d\x25\xcc\xc5\x85\x20"
     "\x60\x56\x1e\x68\x04\x0d\xd7\x77\x89\x97\xbd\x7b"},
    {24, limbsmith_p192, limbsmith_p192_batch, limbsmith_p192_public, limbsmith_p192_keypair,
     "\xf1\x7d\x3f\xea\x36\x7b\x74\xd3\x40\x85\x1c\xa4\x27\x0d\xcb\x24\xc2\x71\xf4\x45"
     "\xbe\xd9\xd5\x27",
     "\x04\x42\xea\x6d\xd9\x96\x9d\xd2\xa6\x1f\xea\x1a\xac\x7f\x8e\x98\xed\xcc\x89\x6c"
     "\x6e\x55\x85\x7c\xc0\xdf\xbe\x5d\x7c\x61\xfa\xc8\x8b\x11\x81\x1b\xde\x32\x8e\x8a"
     "\x0d\x12\xbf\x01\xa9\xd2\x04\xb5\x23",
     "\x80\x3d\x8a\xb2\xe5\xb6\xe6\xfc\xa7\x15\x73\x7c\x3a\x82\xf7\xce\x3c\x78\x31\x24"
     "\xf6\xd5\x1c\xd0"},
};

/* Enough to run past one shared inversion. */
#define MOST_ITEMS 41

static void exercise_curve(const struct curve *curve, size_t n, size_t gap, int at_end)
{
    const size_t bytes = curve->bytes;
    const size_t length = 1 + (2 * bytes);
    uint8_t *secrets = guarded(n * bytes, gap, at_end);
    uint8_t *peers = guarded(n * length, gap, at_end);
    uint8_t *out = guarded(n * bytes, gap, at_end);
    uint8_t *compressed = guarded(1 + bytes, gap, at_end);
    uint8_t *pub = guarded(length, gap, at_end);
    int *status = guarded(n * sizeof(int), 0, at_end);
    uint8_t *last = secrets + ((n - 1) * bytes);

    for (size_t i = 0; i < n; i++) {
        memcpy(secrets + (i * bytes), curve->secret, bytes);
        memcpy(peers + (i * length), curve->peer, length);
    }
    require(curve->batch(out, status, secrets, peers, n) == LIMBSMITH_OK);
    for (size_t i = 0; i < n; i++) {
        require(memcmp(out + (i * bytes), curve->shared, bytes) == 0);
    }
    memcpy(compressed, curve->peer, 1 + bytes);
    compressed[0] = 2 + (curve->peer[length - 1] & 1);
    require(curve->exchange(last, last, compressed, 1 + bytes) == LIMBSMITH_OK);
    require(memcmp(last, curve->shared, bytes) == 0);
    require(curve->keypair(peers, last) == LIMBSMITH_OK);
    require(curve->public_key(pub, last) == LIMBSMITH_OK);
    require(memcmp(pub, peers, length) == 0);
}

EXERCISE(nist)
{
    for (size_t i = 0; i < sizeof CURVES / sizeof CURVES[0]; i++) {
        exercise_curve(&CURVES[i], n < MOST_ITEMS ? n : MOST_ITEMS, gap, at_end);
    }
}
