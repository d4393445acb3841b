/* HPKE's DeriveKeyPair for X25519 (RFC 9180, section 7.1.3). */
#ifndef LIMBSMITH_PROVIDER_HPKE_H
#define LIMBSMITH_PROVIDER_HPKE_H

#include "provider.h"

int hpke_x25519_secret(const struct provider *provider, uint8_t secret[32], const uint8_t *material,
                       size_t len);

#endif
