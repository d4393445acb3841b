/* What the library lacks of Ed25519 is left to another provider: Ed25519ctx and Ed25519ph, which
 * OpenSSL has from 3.2 on, and the check of a public key. */
#ifndef LIMBSMITH_PROVIDER_FALLBACK_H
#define LIMBSMITH_PROVIDER_FALLBACK_H

#include "keys.h"

#define VARIANT_INSTANCE "instance"
#define VARIANT_CONTEXT "context-string"

/* All zeros is plain Ed25519. */
struct variant {
    /* The input is a hash, as for EVP_PKEY_sign_init, and not the message. */
    int is_hashed;
    char instance[16];
    uint8_t context[255];
    size_t context_bytes;
};

int fallback_check_public(const struct key *key);
int fallback_offers(const struct key *key, const struct variant *variant);
int fallback_sign(const struct key *key, const struct variant *variant, uint8_t signature[64],
                  const uint8_t *input, size_t len);
int fallback_verify(const struct key *key, const struct variant *variant,
                    const uint8_t signature[64], const uint8_t *input, size_t len);

#endif
