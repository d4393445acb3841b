/* The context of an operation with a key: an exchange, a signature or an encapsulation. */
#ifndef LIMBSMITH_PROVIDER_OPERATION_H
#define LIMBSMITH_PROVIDER_OPERATION_H

#include "keys.h"

/* It may be the first member of a larger context, whose other members are copied as bytes. */
struct operation {
    struct provider *provider;
    size_t bytes;
    struct key *key, *peer;
};

void *operation_of_size(struct provider *provider, size_t bytes);
void *operation_new(void *provider);
void *operation_dup(void *context);
void operation_free(void *context);

/* Whether there is a key, with the selected half. Raises an error if not. */
int operation_can_use(const struct operation *operation, const struct key *key, int half);

/* Puts such a key in `slot`, in place of the one there. */
int operation_take(struct operation *operation, struct key **slot, struct key *key, int half);

#endif
