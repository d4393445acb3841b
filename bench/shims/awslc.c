#include "shim.h"

/* From the archive that ../awslc builds. */
void CRYPTO_library_init(void);
int X25519(uint8_t *out, const uint8_t *secret, const uint8_t *peer);
void X25519_public_from_private(uint8_t *pub, const uint8_t *secret);

int shim_prepare(const uint8_t *secrets, const uint8_t *peers)
{
    (void)secrets;
    (void)peers;
    CRYPTO_library_init();
    return 1;
}

int shim_exchange(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers)
{
    int fine = 1;
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        fine &= X25519(shared + at, secrets + at, peers + at);
    }
    return fine;
}

int shim_public(uint8_t *pubs, const uint8_t *secrets)
{
    for (size_t at = 0; at < BATCH * BYTES; at += BYTES) {
        X25519_public_from_private(pubs + at, secrets + at);
    }
    return 1;
}
