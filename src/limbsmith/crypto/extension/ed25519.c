/* Ed25519: a key that signs, and verification. */
#include "module.h"

enum {
    SEED_BYTES = LIMBSMITH_ED25519_SEED_BYTES,
    PUBLIC_BYTES = LIMBSMITH_ED25519_PUBLIC_BYTES,
    SIGNATURE_BYTES = LIMBSMITH_ED25519_SIGNATURE_BYTES,
};

/* It never changes once it is made, so any number of threads may sign with it. */
typedef struct {
    PyObject head;
    uint8_t secret[LIMBSMITH_ED25519_SECRET_BYTES];
} signing_key;

static const uint8_t *secret_of(PyObject *self)
{
    return ((const signing_key *)self)->secret;
}

static PyObject *key_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"seed", NULL};
    PyObject *object = NULL;
    input seed;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:SigningKey", names, &object) ||
        !borrow_exactly(&seed, object, "seed", SEED_BYTES) || !freeze(&seed)) {
        return NULL;
    }
    signing_key *key = allocate(type);
    if (key != NULL) {
        uint8_t pub[PUBLIC_BYTES];
        PyThreadState *thread = save_thread();
        limbsmith_ed25519_keypair_from_seed(pub, key->secret, seed.data);
        PyEval_RestoreThread(thread);
    }
    release(&seed);
    return (PyObject *)key;
}

static PyObject *key_generate(PyObject *type, PyObject *Py_UNUSED(nothing))
{
    uint8_t pub[PUBLIC_BYTES];
    signing_key *key = allocate((PyTypeObject *)type);
    if (key == NULL) {
        return NULL;
    }
    PyThreadState *thread = save_thread();
    const int code = limbsmith_ed25519_keypair(pub, key->secret);
    PyEval_RestoreThread(thread);
    if (code != LIMBSMITH_OK) {
        Py_DECREF(key);
        return raise_code(code, NULL);
    }
    return (PyObject *)key;
}

static void key_free(PyObject *self)
{
    wipe_and_free(self, sizeof(signing_key));
}

static PyObject *key_seed(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBytes_FromStringAndSize((const char *)secret_of(self), SEED_BYTES);
}

static PyObject *key_public(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBytes_FromStringAndSize((const char *)secret_of(self) + SEED_BYTES, PUBLIC_BYTES);
}

static PyObject *key_reduce(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    return Py_BuildValue("O(N)", Py_TYPE(self), key_seed(self, NULL));
}

static PyObject *key_sign(PyObject *self, PARAMETERS)
{
    /* Not a MESSAGE: one that changed between its two hashes would reveal the key. */
    static const signature s = {
        "sign", {{"message", .size = ANY_SIZE}}, .outputs = {SIGNATURE_BYTES}};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    release_gil(&c);
    limbsmith_ed25519_sign(c.out[0], c.in[0].data, c.in[0].size, secret_of(self));
    return finish(&c, LIMBSMITH_OK, NULL);
}

static PyMethodDef KEY_METHODS[] = {
    {"generate", key_generate, METH_NOARGS | METH_CLASS,
     "generate($type, /)\n--\n\nA new key, from the operating system's randomness."},
    FUNCTION("sign", key_sign, "$self, /, message",
             "The signature.\n\nA message that is not `bytes`, or a memoryview of them, is copied "
             "first: a change\nduring the call would reveal the key."),
    {"__reduce__", key_reduce, METH_NOARGS, NULL},
    {0},
};
static PyGetSetDef KEY_ATTRIBUTES[] = {
    {"seed", key_seed, .doc = "The secret from which the key can be made again."},
    {"public", key_public, .doc = "The public key, for `verify`."},
    {0},
};
static PyType_Slot KEY_SLOTS[] = {
    {Py_tp_doc, "SigningKey(seed)\n--\n\nA secret key, which is wiped when it is freed.\n\nIt is "
                "made from the seed alone: signing with a wrong public key would reveal it."},
    {Py_tp_new, (void *)key_new},
    {Py_tp_dealloc, (void *)key_free},
    {Py_tp_methods, KEY_METHODS},
    {Py_tp_getset, KEY_ATTRIBUTES},
    {0},
};
static PyType_Spec KEY = {"limbsmith.crypto.ed25519.SigningKey", sizeof(signing_key), 0,
                          Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_BASETYPE, KEY_SLOTS};

#define INVALID_SIGNATURE "InvalidSignatureError"

static PyObject *verify(PyObject *self, PARAMETERS)
{
    static const signature s = {"verify", .inputs = {{"signature", .size = SIGNATURE_BYTES},
                                                     {"message", .size = MESSAGE},
                                                     {"public", PUBLIC_BYTES, "public key"}}};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    release_gil(&c);
    const int code =
        limbsmith_ed25519_verify(c.in[0].data, c.in[1].data, c.in[1].size, c.in[2].data);
    regain_gil(&c);
    if (code == LIMBSMITH_OK) {
        return finish(&c, code, NULL);
    }
    PyObject *error = PyObject_GetAttrString(self, INVALID_SIGNATURE);
    if (error != NULL) {
        PyErr_SetString(error, "the signature is not valid for this message and key");
        Py_DECREF(error);
    }
    return abandon(&c);
}

static PyMethodDef FUNCTIONS[] = {
    FUNCTION("verify", verify, "signature, message, public",
             "Raises InvalidSignatureError unless the signature is valid."),
    {0},
};

int add_ed25519(PyObject *module)
{
    static const constant sizes[] = {{"SEED_BYTES", SEED_BYTES},
                                     {"PUBLIC_BYTES", PUBLIC_BYTES},
                                     {"SIGNATURE_BYTES", SIGNATURE_BYTES},
                                     {0}};
    PyObject *primitive = add_primitive(module, "ed25519", NULL, FUNCTIONS, sizes);
    if (primitive == NULL || !add_type(module, &KEY)) {
        return 0;
    }
    PyObject *error = PyErr_NewExceptionWithDoc(
        "limbsmith.crypto.ed25519." INVALID_SIGNATURE,
        "The signature is not that of this message under this key.", PyExc_ValueError, NULL);
    const int added = PyModule_AddObjectRef(primitive, INVALID_SIGNATURE, error) == 0 &&
                      PyModule_AddObjectRef(module, INVALID_SIGNATURE, error) == 0;
    Py_XDECREF(error);
    return added;
}
