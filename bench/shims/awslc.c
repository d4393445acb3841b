#include "shim.h"

/* From the Rust library in ../awslc, which passes them straight on. */
void peer_awslc_init(void);
int peer_awslc_x25519(uint8_t *out, const uint8_t *secret, const uint8_t *peer);

int shim_prepare(const uint8_t *secrets, const uint8_t *peers)
{
    (void)secrets;
    (void)peers;
    peer_awslc_init();
    return 1;
}

int shim_x25519(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers)
{
    int fine = 1;
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        fine &= peer_awslc_x25519(shared + at, secrets + at, peers + at);
    }
    return fine;
}
