/* The module limbsmith.crypto._native. It has a namespace for each primitive, which the public
 * module of that name exports. _native.pyi gives the types. */
#ifndef LIMBSMITH_PYTHON_MODULE_H
#define LIMBSMITH_PYTHON_MODULE_H

#include "calls.h"

/* One of size 0 is left out. A list ends with a NULL name. */
typedef struct {
    const char *name;
    unsigned long long size;
} constant;

/* Gives a borrowed reference. Each function gets the namespace as `self`. */
PyObject *add_primitive(PyObject *module, const char *name, const void *row, PyMethodDef *functions,
                        const constant *constants);

/* The row of a table that the namespace was made with. */
const void *row_of(PyObject *primitive);

int add_type(PyObject *module, PyType_Spec *spec);

/* A new object, all zero after its head. */
void *allocate(PyTypeObject *type);

/* Wipes an object of `size` bytes, and frees it. */
void wipe_and_free(PyObject *self, size_t size);

int add_curves(PyObject *module);
int add_kems(PyObject *module);
int add_ed25519(PyObject *module);
int add_poly1305(PyObject *module);
int add_chacha20poly1305(PyObject *module);

#endif
