/* With LIMBSMITH_TRACE=1, the first use of each operation prints a line to standard error. */
#ifndef LIMBSMITH_PROVIDER_TRACE_H
#define LIMBSMITH_PROVIDER_TRACE_H

#include "provider.h"

enum event {
    X25519_KEYGEN,
    X25519_DERIVE,
    ED25519_KEYGEN,
    ED25519_SIGN,
    ED25519_VERIFY,
    SNTRUP761_KEYGEN,
    SNTRUP761_ENCAPSULATE,
    SNTRUP761_DECAPSULATE,
    POLY1305_MAC,
    AEAD_ENCRYPT,
    AEAD_DECRYPT,
};

void trace_start(struct provider *provider);
void trace_print(struct provider *provider, enum event event);

static inline void trace(struct provider *provider, enum event event)
{
    if (atomic_load_explicit(&provider->untraced, memory_order_relaxed) >> event & 1) {
        trace_print(provider, event);
    }
}

#endif
