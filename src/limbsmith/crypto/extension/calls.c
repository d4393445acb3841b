#include "calls.h"

#include <string.h>

static int is_named(PyObject *keyword, const char *name)
{
    return name != NULL && PyUnicode_CompareWithASCIIString(keyword, name) == 0;
}

static int place(arguments *given, const signature *s, PyObject *keyword, PyObject *value)
{
    PyObject **slot = is_named(keyword, s->option) ? &given->option : NULL;
    for (size_t i = 0; slot == NULL && i < given->count; i++) {
        slot = is_named(keyword, s->inputs[i].keyword) ? &given->inputs[i] : NULL;
    }
    if (slot == NULL || *slot != NULL) {
        PyErr_Format(PyExc_TypeError, "%s() got %s argument '%U'", s->function,
                     slot == NULL ? "an unexpected keyword" : "multiple values for", keyword);
        return 0;
    }
    *slot = value;
    return 1;
}

/* For any call that does not give just its inputs, by position. */
static int parse_keywords(arguments *given, const signature *s, PARAMETERS)
{
    if ((size_t)nargs > given->count) {
        PyErr_Format(PyExc_TypeError, "%s() takes %zu positional argument%s, not %zd", s->function,
                     given->count, given->count == 1 ? "" : "s", nargs);
        return 0;
    }
    for (Py_ssize_t i = 0; keywords != NULL && i < PyTuple_Size(keywords); i++) {
        if (!place(given, s, PyTuple_GetItem(keywords, i), args[nargs + i])) {
            return 0;
        }
    }
    for (size_t i = 0; i < given->count; i++) {
        if (given->inputs[i] == NULL) {
            PyErr_Format(PyExc_TypeError, "%s() is missing the argument '%s'", s->function,
                         s->inputs[i].keyword);
            return 0;
        }
    }
    return 1;
}

int parse(arguments *given, const signature *s, PARAMETERS)
{
    size_t count = 0;
    for (; count < MOST_INPUTS && s->inputs[count].keyword != NULL; count++) {
        given->inputs[count] = count < (size_t)nargs ? args[count] : NULL;
    }
    given->count = count;
    given->option = NULL;
    return (keywords == NULL && (size_t)nargs == count) || parse_keywords(given, s, ARGUMENTS);
}

static int take(input *in, const parameter *p, PyObject *object)
{
    const char *label = p->label != NULL ? p->label : p->keyword;
    if (p->size == MESSAGE) {
        return borrow(in, object, label);
    }
    return (p->size == ANY_SIZE ? borrow(in, object, label)
                                : borrow_exactly(in, object, label, p->size)) &&
           freeze(in);
}

int begin(call *c, const signature *s, PARAMETERS)
{
    c->outputs = 0;
    c->thread = NULL;
    if (!parse(&c->given, s, ARGUMENTS)) {
        return 0;
    }
    for (size_t i = 0; i < c->given.count; i++) {
        if (!take(&c->in[i], &s->inputs[i], c->given.inputs[i])) {
            c->given.count = i;
            abandon(c);
            return 0;
        }
    }
    for (const size_t *size = s->outputs; *size != 0; size++) {
        if (!add_output(c, *size)) {
            return 0;
        }
    }
    return 1;
}

/* The library writes straight into the result, so no other copy of a secret is made. */
int add_output(call *c, size_t size)
{
    PyObject *result = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (result == NULL) {
        abandon(c);
        return 0;
    }
    c->out[c->outputs] = (uint8_t *)PyBytes_AsString(result);
    c->results[c->outputs++] = result;
    return 1;
}

PyThreadState *save_thread(void)
{
    /* The first call reads the environment, which another thread may change once it has the GIL. */
    (void)limbsmith_target();
    return PyEval_SaveThread();
}

void release_gil(call *c)
{
    c->thread = save_thread();
}

void regain_gil(call *c)
{
    if (c->thread != NULL) {
        PyEval_RestoreThread(c->thread);
        c->thread = NULL;
    }
}

static void release_inputs(call *c)
{
    for (size_t i = 0; i < c->given.count; i++) {
        release(&c->in[i]);
    }
}

PyObject *abandon(call *c)
{
    release_inputs(c);
    for (size_t i = 0; i < c->outputs; i++) {
        Py_DECREF(c->results[i]);
    }
    return NULL;
}

PyObject *raise_code(int code, const failure *failures)
{
    for (const failure *f = failures; f != NULL && f->code != LIMBSMITH_OK; f++) {
        if (f->code == code) {
            PyErr_SetString(PyExc_ValueError, f->message);
            return NULL;
        }
    }
    if (code == LIMBSMITH_ERROR_RANDOM) {
        PyErr_SetString(PyExc_OSError, "the operating system gave no randomness");
        return NULL;
    }
    return PyErr_Format(PyExc_SystemError, "the library gave the unexpected code %d", code);
}

PyObject *finish(call *c, int code, const failure *failures)
{
    static const failure USELESS_RNG[] = {
        {LIMBSMITH_ERROR_RANDOM, "rng gave nothing that makes a key, time after time"}, {0}};
    regain_gil(c);
    if (code != LIMBSMITH_OK) {
        abandon(c);
        return PyErr_Occurred() ? NULL : raise_code(code, has_rng(c) ? USELESS_RNG : failures);
    }
    release_inputs(c);
    if (c->outputs == 2) {
        return Py_BuildValue("NN", c->results[0], c->results[1]);
    }
    return c->outputs == 1 ? c->results[0] : Py_NewRef(Py_None);
}

int has_rng(const call *c)
{
    return c->given.option != NULL && c->given.option != Py_None;
}

int python_rng(void *context, uint8_t *out, size_t n)
{
    PyObject *rng = ((const call *)context)->given.option;
    if (PyErr_Occurred() || !(PyCallable_Check(rng) || wrong_type(rng, "rng", "callable"))) {
        return -1;
    }
    input in;
    PyObject *drawn = PyObject_CallFunction(rng, "n", (Py_ssize_t)n);
    const int good = drawn != NULL && borrow_exactly(&in, drawn, "what rng gives", n);
    if (good) {
        memcpy(out, in.data, n);
        release(&in);
    }
    Py_XDECREF(drawn);
    return good ? 0 : -1;
}
