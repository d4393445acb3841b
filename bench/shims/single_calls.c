/* Our single calls in a loop of C, as the peers' are. */
#include "shim.h"

typedef int exchange_function(uint8_t *, const uint8_t *, const uint8_t *);
typedef void public_function(uint8_t *, const uint8_t *);

void shim_each_exchange(exchange_function *exchange, size_t bytes, uint8_t *shared,
                        const uint8_t *secrets, const uint8_t *peers)
{
    for (size_t at = 0; at < BATCH * bytes; at += bytes) {
        (void)exchange(shared + at, secrets + at, peers + at);
    }
}

void shim_each_public(public_function *public_key, size_t bytes, uint8_t *pubs,
                      const uint8_t *secrets)
{
    for (size_t at = 0; at < BATCH * bytes; at += bytes) {
        public_key(pubs + at, secrets + at);
    }
}
