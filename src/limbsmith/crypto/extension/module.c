#include "module.h"

static int add_constant(PyObject *primitive, const constant *c)
{
    PyObject *size = PyLong_FromUnsignedLongLong(c->size);
    const int added = PyModule_AddObjectRef(primitive, c->name, size) == 0;
    Py_XDECREF(size);
    return added;
}

/* A namespace is a module that bears the public one's name, so that `help` and `pickle` take its
 * functions to be that one's. */
PyObject *add_primitive(PyObject *module, const char *name, const void *row, PyMethodDef *functions,
                        const constant *constants)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "primitive",
                                     .m_size = sizeof row};
    PyObject *primitive = PyModule_Create(&definition);
    PyObject *public_name = PyUnicode_FromFormat("limbsmith.crypto.%s", name);
    int good = primitive != NULL && public_name != NULL &&
               PyObject_SetAttrString(primitive, "__name__", public_name) == 0 &&
               PyModule_AddFunctions(primitive, functions) == 0;
    for (const constant *c = constants; good && c->name != NULL; c++) {
        good = c->size == 0 || add_constant(primitive, c);
    }
    if (good) {
        *(const void **)PyModule_GetState(primitive) = row;
        good = PyModule_AddObjectRef(module, name, primitive) == 0;
    }
    Py_XDECREF(public_name);
    Py_XDECREF(primitive);
    return good ? primitive : NULL;
}

const void *row_of(PyObject *primitive)
{
    return *(const void **)PyModule_GetState(primitive);
}

int add_type(PyObject *module, PyType_Spec *spec)
{
    PyObject *type = PyType_FromSpec(spec);
    const int added = type != NULL && PyModule_AddType(module, (PyTypeObject *)type) == 0;
    Py_XDECREF(type);
    return added;
}

void *allocate(PyTypeObject *type)
{
    return ((allocfunc)PyType_GetSlot(type, Py_tp_alloc))(type, 0);
}

void wipe_and_free(PyObject *self, size_t size)
{
    PyTypeObject *type = Py_TYPE(self);
    limbsmith_wipe(self + 1, size - sizeof *self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static PyObject *target(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    return PyUnicode_FromString(limbsmith_target());
}

static PyObject *version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    return PyUnicode_FromString(limbsmith_version());
}

static PyObject *wipe(PyObject *Py_UNUSED(module), PARAMETERS)
{
    static const signature s = {"wipe", .inputs = {{"buffer", .size = MESSAGE}}};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    if (c.in[0].frozen || c.in[0].view.readonly) {
        wrong_type(c.given.inputs[0], "buffer", "writable");
        return abandon(&c);
    }
    release_gil_for(&c, c.in[0].size);
    limbsmith_wipe(c.in[0].view.buf, c.in[0].size);
    return finish(&c, LIMBSMITH_OK, NULL);
}

static PyMethodDef FUNCTIONS[] = {
    {"target", target, METH_NOARGS,
     "target()\n--\n\nThe highest target in use, such as \"avx2\". LIMBSMITH_TARGET caps it."},
    {"version", version, METH_NOARGS, "version()\n--\n\nThe version of the C library."},
    FUNCTION("wipe", wipe, "buffer", "Zeroes a writable buffer, such as a bytearray with a key."),
    {0},
};

static int execute(PyObject *module)
{
    const int added = add_curves(module) && add_kems(module) && add_ed25519(module) &&
                      add_poly1305(module) && add_chacha20poly1305(module);
    return added ? 0 : -1;
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)execute}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "limbsmith.crypto._native",
                                     .m_methods = FUNCTIONS, .m_slots = slots};
    return PyModuleDef_Init(&definition);
}
