#include "ed25519.h"

/* From the archive that ../awslc builds. */
void CRYPTO_library_init(void);
int ED25519_sign(uint8_t *sig, const uint8_t *msg, size_t len, const uint8_t *secret);
int ED25519_verify(const uint8_t *msg, size_t len, const uint8_t *sig, const uint8_t *pub);

int shim_prepare(const uint8_t *secrets)
{
    (void)secrets;
    CRYPTO_library_init();
    return 1;
}

static int sign(size_t i, uint8_t *sig, const uint8_t *msg, const uint8_t *secret)
{
    (void)i;
    return ED25519_sign(sig, msg, MESSAGE_BYTES, secret);
}

static int verify(size_t i, const uint8_t *sig, const uint8_t *msg, const uint8_t *pub)
{
    (void)i;
    return ED25519_verify(msg, MESSAGE_BYTES, sig, pub);
}
