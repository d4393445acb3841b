/* Our single calls in a loop of C, as the peers' are. Each makes n, on packed keys. */
#include <stddef.h>
#include <stdint.h>

typedef void public_function(uint8_t *, const uint8_t *);
typedef int exchange_function(uint8_t *, const uint8_t *, const uint8_t *);
typedef int sec1_function(uint8_t *, const uint8_t *, const uint8_t *, size_t);

void shim_each_public(public_function *public_key, size_t n, size_t bytes, uint8_t *pubs,
                      const uint8_t *secrets)
{
    for (size_t at = 0; at < n * bytes; at += bytes) {
        public_key(pubs + at, secrets + at);
    }
}

void shim_each_exchange(exchange_function *exchange, size_t n, size_t bytes, uint8_t *shared,
                        const uint8_t *secrets, const uint8_t *peers)
{
    for (size_t at = 0; at < n * bytes; at += bytes) {
        (void)exchange(shared + at, secrets + at, peers + at);
    }
}

void shim_each_sec1(sec1_function *exchange, size_t n, size_t bytes, uint8_t *shared,
                    const uint8_t *secrets, const uint8_t *peers, size_t peer_bytes)
{
    for (size_t i = 0; i < n; i++) {
        (void)exchange(shared + (i * bytes), secrets + (i * bytes), peers + (i * peer_bytes),
                       peer_bytes);
    }
}
