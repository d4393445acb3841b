#include "hardship.h"

#define BYTES ((size_t)32)

/* RFC 7748, section 6.1: Alice's keys, Bob's public key, and their shared secret. */
static const uint8_t SECRET[] = "\x77\x07\x6d\x0a\x73\x18\xa5\x7d\x3c\x16\xc1\x72\x51\xb2\x66\x45"
                                "\xdf\x4c\x2f\x87\xeb\xc0\x99\x2a\xb1\x77\xfb\xa5\x1d\xb9\x2c\x2a";
static const uint8_t PUBLIC[] = "\x85\x20\xf0\x09\x89\x30\xa7\x54\x74\x8b\x7d\xdc\xb4\x3e\xf7\x5a"
                                "\x0d\xbf\x3a\x0d\x26\x38\x1a\xf4\xeb\xa4\xa9\x8e\xaa\x9b\x4e\x6a";
static const uint8_t PEER[] = "\xde\x9e\xdb\x7d\x7b\x7d\xc1\xb4\xd3\x5b\x61\xc2\xec\xe4\x35\x37"
                              "\x3f\x83\x43\xc8\x5b\x78\x67\x4d\xad\xfc\x7e\x14\x6f\x88\x2b\x4f";
static const uint8_t SHARED[] = "\x4a\x5d\x9d\x5b\xa4\xce\x2d\xe1\x72\x8e\x3b\xf4\x80\x35\x0f\x25"
                                "\xe0\x7e\x21\xc9\x47\xd1\x9e\x33\x76\xf0\x9b\x3c\x1e\x16\x17\x42";

static void require_all(const uint8_t *packed, size_t n, const uint8_t *expected)
{
    for (size_t i = 0; i < n; i++) {
        require(memcmp(packed + (i * BYTES), expected, BYTES) == 0);
    }
}

EXERCISE(x25519)
{
    uint8_t *secrets = guarded(n * BYTES, gap, at_end);
    uint8_t *peers = guarded(n * BYTES, gap, at_end);
    uint8_t *out = guarded(n * BYTES, gap, at_end);
    int *status = guarded(n * sizeof(int), 0, at_end);
    const size_t last = (n - 1) * BYTES;

    for (size_t at = 0; at <= last; at += BYTES) {
        memcpy(secrets + at, SECRET, BYTES);
        memcpy(peers + at, PEER, BYTES);
    }
    require(limbsmith_x25519_batch(out, status, secrets, peers, n) == LIMBSMITH_OK);
    require_all(out, n, SHARED);
    limbsmith_x25519_public_batch(out, secrets, n);
    require_all(out, n, PUBLIC);
    require(limbsmith_x25519(out + last, secrets + last, peers + last) == LIMBSMITH_OK);
    require_all(out + last, 1, SHARED);
    require(limbsmith_x25519_keypair(peers + last, secrets + last) == LIMBSMITH_OK);
    limbsmith_x25519_public(out + last, secrets + last);
    require_all(out + last, 1, peers + last);
}
