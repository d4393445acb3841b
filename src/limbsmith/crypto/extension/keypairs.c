#include "keypairs.h"

static PyObject *keypair(PyObject *self, PARAMETERS)
{
    const keys *k = row_of(self);
    const signature s = {"keypair", .outputs = {k->pub, k->secret}, .option = "rng"};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    if (has_rng(&c)) {
        return finish(&c, k->keypair_with_rng(c.out[0], c.out[1], python_rng, &c), NULL);
    }
    release_gil(&c);
    return finish(&c, k->keypair(c.out[0], c.out[1]), NULL);
}

static PyMethodDef FUNCTIONS[] = {
    FUNCTION("keypair", keypair, "*, rng=None",
             "(public, secret), from the operating system's randomness, or from `rng(n)`."),
    {0},
};

PyObject *add_keyed_primitive(PyObject *module, const keys *row, PyMethodDef *functions,
                              constant other)
{
    const constant sizes[] = {{"PUBLIC_BYTES", row->pub},
                              {"SECRET_BYTES", row->secret},
                              {"SHARED_BYTES", row->shared},
                              other,
                              {0}};
    PyObject *added = add_primitive(module, row->name, row, functions, sizes);
    return added != NULL && PyModule_AddFunctions(added, FUNCTIONS) == 0 ? added : NULL;
}
