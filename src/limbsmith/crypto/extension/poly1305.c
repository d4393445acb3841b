/* Poly1305, in one call and in pieces. */
#include "module.h"

#include <time.h>
#include <unistd.h>

#include "secret.h"

enum { KEY_BYTES = LIMBSMITH_POLY1305_KEY_BYTES, TAG_BYTES = LIMBSMITH_POLY1305_TAG_BYTES };

static const failure FAILURES[] = {{LIMBSMITH_ERROR_FORGERY, "the tag is wrong"}, {0}};

LIMBSMITH_NOINLINE static PyObject *mac_of_any(PARAMETERS)
{
    static const signature s = {
        "mac", {{"message", .size = MESSAGE}, {"key", .size = KEY_BYTES}}, .outputs = {TAG_BYTES}};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    release_gil_for(&c, c.in[0].size);
    limbsmith_poly1305(c.out[0], c.in[0].data, c.in[0].size, c.in[1].data);
    return finish(&c, LIMBSMITH_OK, NULL);
}

/* A short message takes less time than the general reading of arguments, so `bytes` skip that. */
static PyObject *mac(PyObject *Py_UNUSED(self), PARAMETERS)
{
    if (nargs != 2 || keywords != NULL || !PyBytes_CheckExact(args[0]) ||
        !PyBytes_CheckExact(args[1]) || Py_SIZE(args[0]) >= LONG_MESSAGE ||
        Py_SIZE(args[1]) != KEY_BYTES) {
        return mac_of_any(ARGUMENTS);
    }
    PyObject *tag = PyBytes_FromStringAndSize(NULL, TAG_BYTES);
    if (tag != NULL) {
        limbsmith_poly1305((uint8_t *)PyBytes_AsString(tag),
                           (const uint8_t *)PyBytes_AsString(args[0]), (size_t)Py_SIZE(args[0]),
                           (const uint8_t *)PyBytes_AsString(args[1]));
    }
    return tag;
}

static PyObject *verify(PyObject *Py_UNUSED(self), PARAMETERS)
{
    static const signature s = {"verify", .inputs = {{"tag", .size = TAG_BYTES},
                                                     {"message", .size = MESSAGE},
                                                     {"key", .size = KEY_BYTES}}};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    release_gil_for(&c, c.in[1].size);
    const int code =
        limbsmith_poly1305_verify(c.in[0].data, c.in[1].data, c.in[1].size, c.in[2].data);
    return finish(&c, code, FAILURES);
}

/* The GIL guards it, but for `state` during a long update. */
typedef struct {
    PyObject head;
    /* The process that is making such an update, or 0. */
    pid_t updating;
    int finished;
    limbsmith_poly1305_state state;
} stream;

/* Waits until the stream is ours, which it stays while we keep the GIL. It polls, because a fork
 * could leave a lock held for ever. */
static int take_turn(const stream *s)
{
    while (s->updating != 0) {
        if (s->updating != getpid()) {
            PyErr_SetString(PyExc_RuntimeError, "the process forked during an update of this MAC");
            return 0;
        }
        PyThreadState *thread = PyEval_SaveThread();
        (void)nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
        PyEval_RestoreThread(thread);
    }
    if (s->finished) {
        PyErr_SetString(PyExc_ValueError, "this MAC is finished: a key is for one message only");
    }
    return !s->finished;
}

static int begin_turn(call *c, const stream *self, const signature *s, PARAMETERS)
{
    if (!begin(c, s, ARGUMENTS)) {
        return 0;
    }
    if (!take_turn(self)) {
        abandon(c);
        return 0;
    }
    return 1;
}

static PyObject *stream_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"key", NULL};
    PyObject *object = NULL;
    input key;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:Poly1305", names, &object) ||
        !borrow_exactly(&key, object, "key", KEY_BYTES)) {
        return NULL;
    }
    stream *self = allocate(type);
    if (self != NULL) {
        limbsmith_poly1305_init(&self->state, key.data);
    }
    release(&key);
    return (PyObject *)self;
}

static void stream_free(PyObject *self)
{
    wipe_and_free(self, sizeof(stream));
}

static PyObject *stream_update(PyObject *object, PARAMETERS)
{
    static const signature s = {"update", .inputs = {{"message", .size = MESSAGE}}};
    stream *self = (stream *)object;
    call c;
    if (!begin_turn(&c, self, &s, ARGUMENTS)) {
        return NULL;
    }
    self->updating = c.in[0].size >= LONG_MESSAGE ? getpid() : 0;
    release_gil_for(&c, c.in[0].size);
    limbsmith_poly1305_update(&self->state, c.in[0].data, c.in[0].size);
    regain_gil(&c);
    self->updating = 0;
    return finish(&c, LIMBSMITH_OK, NULL);
}

static void end_stream(stream *self, uint8_t tag[TAG_BYTES])
{
    limbsmith_poly1305_final(&self->state, tag);
    self->finished = 1;
}

static PyObject *stream_finalize(PyObject *self, PARAMETERS)
{
    static const signature s = {"finalize", .outputs = {TAG_BYTES}};
    call c;
    if (!begin_turn(&c, (stream *)self, &s, ARGUMENTS)) {
        return NULL;
    }
    end_stream((stream *)self, c.out[0]);
    return finish(&c, LIMBSMITH_OK, NULL);
}

static PyObject *stream_verify(PyObject *self, PARAMETERS)
{
    static const signature s = {"verify", .inputs = {{"tag", .size = TAG_BYTES}}};
    uint8_t tag[TAG_BYTES];
    call c;
    if (!begin_turn(&c, (stream *)self, &s, ARGUMENTS)) {
        return NULL;
    }
    end_stream((stream *)self, tag);
    const int code =
        limbsmith_code_if_unequal(tag, c.in[0].data, TAG_BYTES, LIMBSMITH_ERROR_FORGERY);
    limbsmith_wipe(tag, sizeof tag);
    return finish(&c, code, FAILURES);
}

static PyObject *stream_copy(PyObject *object, PyObject *Py_UNUSED(memo))
{
    const stream *self = (const stream *)object;
    stream *copy = allocate(Py_TYPE(object));
    if (copy == NULL || !take_turn(self)) {
        Py_XDECREF((PyObject *)copy);
        return NULL;
    }
    copy->state = self->state;
    return (PyObject *)copy;
}

static PyMethodDef STREAM_METHODS[] = {
    FUNCTION("update", stream_update, "$self, /, message", "Adds the next piece of the message."),
    FUNCTION("finalize", stream_finalize, "$self, /",
             "The tag. It wipes the key, and any later call raises ValueError."),
    FUNCTION("verify", stream_verify, "$self, /, tag",
             "Finalizes, and compares in constant time. Raises ValueError if the tag is wrong."),
    {"copy", stream_copy, METH_NOARGS,
     "copy($self, /)\n--\n\nAn independent copy. It has the same key: reveal only ONE of the "
     "tags."},
    {"__copy__", stream_copy, METH_NOARGS, NULL},
    {"__deepcopy__", stream_copy, METH_O, NULL},
    {0},
};
static PyType_Slot STREAM_SLOTS[] = {
    {Py_tp_doc, "Poly1305(key)\n--\n\nThe tag of a message that comes in pieces.\n\nThreads that "
                "share it take turns. It is wiped when it is finalized or freed."},
    {Py_tp_new, (void *)stream_new},
    {Py_tp_dealloc, (void *)stream_free},
    {Py_tp_methods, STREAM_METHODS},
    {0},
};
static PyType_Spec STREAM = {"limbsmith.crypto.poly1305.Poly1305", sizeof(stream), 0,
                             Py_TPFLAGS_IMMUTABLETYPE, STREAM_SLOTS};

static PyMethodDef FUNCTIONS[] = {
    FUNCTION("mac", mac, "message, key", "The tag. A key authenticates ONE message."),
    FUNCTION("verify", verify, "tag, message, key",
             "Compares in constant time. Raises ValueError if the tag is wrong."),
    {0},
};

int add_poly1305(PyObject *module)
{
    static const constant sizes[] = {{"KEY_BYTES", KEY_BYTES}, {"TAG_BYTES", TAG_BYTES}, {0}};
    return add_primitive(module, "poly1305", NULL, FUNCTIONS, sizes) != NULL &&
           add_type(module, &STREAM);
}
