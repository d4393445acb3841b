#include "trace.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

void trace_start(struct provider *provider)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): OpenSSL reads the environment here too. */
    const char *asked = OPENSSL_issetugid() ? NULL : getenv("LIMBSMITH_TRACE");
    atomic_init(&provider->untraced, asked != NULL && strcmp(asked, "1") == 0 ? UINT_MAX : 0);
}

void trace_print(struct provider *provider, enum event event)
{
    static const char *const names[] = {
        [X25519_KEYGEN] = "X25519 keygen",
        [X25519_DERIVE] = "X25519 derive",
        [ED25519_KEYGEN] = "ED25519 keygen",
        [ED25519_SIGN] = "ED25519 sign",
        [ED25519_VERIFY] = "ED25519 verify",
        [SNTRUP761_KEYGEN] = "sntrup761 keygen",
        [SNTRUP761_ENCAPSULATE] = "sntrup761 encapsulate",
        [SNTRUP761_DECAPSULATE] = "sntrup761 decapsulate",
        [POLY1305_MAC] = "POLY1305 mac",
        [AEAD_ENCRYPT] = "ChaCha20-Poly1305 encrypt",
        [AEAD_DECRYPT] = "ChaCha20-Poly1305 decrypt",
    };
    const unsigned bit = 1U << event;
    if (atomic_fetch_and(&provider->untraced, ~bit) & bit) {
        (void)fprintf(stderr, "limbsmith: %s (%s)\n", names[event], limbsmith_target());
    }
}
