#include "shim.h"

/* From the archive that ../awslc builds. */
void CRYPTO_library_init(void);
int X25519(uint8_t *out, const uint8_t *secret, const uint8_t *peer);

int shim_prepare(const uint8_t *secrets, const uint8_t *peers)
{
    (void)secrets;
    (void)peers;
    CRYPTO_library_init();
    return 1;
}

int shim_x25519(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers)
{
    int fine = 1;
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        fine &= X25519(shared + at, secrets + at, peers + at);
    }
    return fine;
}
