#include "operation.h"

void *operation_of_size(struct provider *provider, size_t bytes)
{
    struct operation *operation = provider_allocate(provider, bytes);
    if (operation != NULL) {
        operation->provider = provider;
        operation->bytes = bytes;
    }
    return operation;
}

void *operation_new(void *provider)
{
    return operation_of_size(provider, sizeof(struct operation));
}

void *operation_dup(void *context)
{
    const struct operation *from = context;
    struct operation *operation = provider_duplicate(from->provider, from, from->bytes);
    if (operation != NULL) {
        key_share(operation->key);
        key_share(operation->peer);
    }
    return operation;
}

void operation_free(void *context)
{
    struct operation *operation = context;
    if (operation != NULL) {
        key_free(operation->key);
        key_free(operation->peer);
        OPENSSL_free(operation);
    }
}

int operation_can_use(const struct operation *operation, const struct key *key, int half)
{
    if (key == NULL) {
        return FAIL(operation->provider, NO_KEY);
    }
    return key_has(key, half) ||
           FAIL(operation->provider,
                half == OSSL_KEYMGMT_SELECT_PRIVATE_KEY ? NO_PRIVATE_KEY : NO_PUBLIC_KEY);
}

int operation_take(struct operation *operation, struct key **slot, struct key *key, int half)
{
    if (!operation_can_use(operation, key, half)) {
        return 0;
    }
    struct key *old = *slot;
    *slot = key_share(key);
    key_free(old);
    return 1;
}
