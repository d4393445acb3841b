/* The calls that bench/python.py makes from Python, with no binding in the way. */
#include <limbsmith.h>

enum { KEY_BYTES = LIMBSMITH_X25519_SECRET_BYTES };

void shim_exchanges(uint8_t *out, const uint8_t *secrets, const uint8_t *peers, size_t n)
{
    for (size_t at = 0; at < n * KEY_BYTES; at += KEY_BYTES) {
        (void)limbsmith_x25519(out + at, secrets + at, peers + at);
    }
}

void shim_batch(uint8_t *out, const uint8_t *secrets, const uint8_t *peers, size_t n)
{
    (void)limbsmith_x25519_batch(out, NULL, secrets, peers, n);
}

void shim_macs(uint8_t *tag, const uint8_t *message, size_t len, const uint8_t *key, size_t times)
{
    for (size_t i = 0; i < times; i++) {
        limbsmith_poly1305(tag, message, len, key);
    }
}
