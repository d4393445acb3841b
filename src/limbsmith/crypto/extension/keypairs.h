/* The function `keypair`, which curves and key encapsulations share. */
#ifndef LIMBSMITH_PYTHON_KEYPAIRS_H
#define LIMBSMITH_PYTHON_KEYPAIRS_H

#include "module.h"

/* The first member of a row. */
typedef struct {
    const char *name;
    size_t pub, secret, shared;
    int (*keypair)(uint8_t *, uint8_t *);
    int (*keypair_with_rng)(uint8_t *, uint8_t *, limbsmith_rng, void *);
} keys;

#define KEYS(id, ID)                                                                               \
    .keys = {#id,                                                                                  \
             LIMBSMITH_##ID##_PUBLIC_BYTES,                                                        \
             LIMBSMITH_##ID##_SECRET_BYTES,                                                        \
             LIMBSMITH_##ID##_SHARED_BYTES,                                                        \
             limbsmith_##id##_keypair,                                                             \
             limbsmith_##id##_keypair_with_rng}

/* `add_primitive` for such a row. It adds `keypair` and the sizes of the keys. */
PyObject *add_keyed_primitive(PyObject *module, const keys *row, PyMethodDef *functions,
                              constant other);

#endif
