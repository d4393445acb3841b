#include "inputs.h"

#include <string.h>

#include "limbsmith.h"

bool wrong_type(PyObject *object, const char *label, const char *expected)
{
    PyObject *name = PyType_GetName(Py_TYPE(object));
    if (name != NULL) {
        PyErr_Format(PyExc_TypeError, "%s must be %s, not %U", label, expected, name);
        Py_DECREF(name);
    }
    return false;
}

/* NumPy's strings are both. */
static bool is_buffer(PyObject *object)
{
    return PyObject_CheckBuffer(object) && !PyUnicode_Check(object);
}

static bool get_view(Py_buffer *view, PyObject *object)
{
    if (PyObject_GetBuffer(object, view, PyBUF_RECORDS_RO) == 0) {
        return true;
    }
    /* NumPy has no format for its dates and times. */
    PyErr_Clear();
    return PyObject_GetBuffer(object, view, PyBUF_STRIDED_RO) == 0;
}

/* The bytes of such an array are addresses. In a format, the names of fields lie between colons. */
static bool holds_objects(const Py_buffer *view)
{
    bool in_name = false;
    for (const char *at = view->format; at != NULL && *at != '\0'; at++) {
        in_name = in_name != (*at == ':');
        if (*at == 'O' && !in_name) {
            return true;
        }
    }
    return false;
}

/* A read-only view is not enough: what lies under it may have a writable one too. */
static bool is_view_of_bytes(PyObject *object)
{
    if (!PyMemoryView_Check(object)) {
        return false;
    }
    PyObject *base = PyObject_GetAttrString(object, "obj");
    if (base == NULL) {
        PyErr_Clear();
        return false;
    }
    const bool is_bytes = PyBytes_CheckExact(base);
    Py_DECREF(base);
    return is_bytes;
}

static bool borrow_view(input *in, PyObject *object, const char *label)
{
    if (!is_buffer(object)) {
        return wrong_type(object, label, "a bytes-like object");
    }
    if (!get_view(&in->view, object)) {
        return false;
    }
    if (holds_objects(&in->view)) {
        PyErr_Format(PyExc_TypeError, "%s must hold bytes or numbers, not Python objects", label);
    } else if (!PyBuffer_IsContiguous(&in->view, 'C')) {
        PyErr_Format(PyExc_ValueError, "%s must be contiguous, in C order: tobytes() makes it so",
                     label);
    } else {
        in->data = in->view.buf;
        in->size = (size_t)in->view.len;
        in->frozen = in->view.readonly && is_view_of_bytes(object);
        return true;
    }
    PyBuffer_Release(&in->view);
    return false;
}

bool borrow(input *in, PyObject *object, const char *label)
{
    in->copy = NULL;
    in->view.obj = NULL;
    if (!PyBytes_CheckExact(object)) {
        return borrow_view(in, object, label);
    }
    in->data = (const uint8_t *)PyBytes_AsString(object);
    in->size = (size_t)Py_SIZE(object);
    in->frozen = true;
    return true;
}

bool borrow_exactly(input *in, PyObject *object, const char *label, size_t size)
{
    if (!borrow(in, object, label)) {
        return false;
    }
    if (in->size != size) {
        release(in);
        PyErr_Format(PyExc_ValueError, "%s must be %zu bytes, not %zu", label, size, in->size);
        return false;
    }
    return true;
}

void release(input *in)
{
    if (in->copy != NULL) {
        limbsmith_wipe(in->copy, in->size);
        PyMem_Free(in->copy);
        in->copy = NULL;
    } else if (in->view.obj != NULL) {
        PyBuffer_Release(&in->view);
    }
}

/* Moves the bytes to a copy that has room for `capacity`. On failure the input is released. */
static bool move(input *in, size_t capacity)
{
    uint8_t *copy = PyMem_Malloc(capacity);
    if (copy != NULL && in->size > 0) {
        memcpy(copy, in->data, in->size);
    }
    release(in);
    if (copy == NULL) {
        PyErr_NoMemory();
        return false;
    }
    in->data = in->copy = copy;
    in->frozen = true;
    return true;
}

bool freeze(input *in)
{
    return in->frozen || move(in, in->size);
}

/* Only a bad item is worth the time that it takes to write its number. */
static bool borrow_item(input *item, PyObject *object, const char *singular, size_t index,
                        size_t size)
{
    if (borrow_exactly(item, object, singular, size)) {
        return true;
    }
    char label[64];
    PyErr_Clear();
    (void)PyOS_snprintf(label, sizeof label, "%s %zu", singular, index);
    return borrow_exactly(item, object, label, size);
}

/* Each item is copied as it comes, since a generator may fill one buffer again and again. */
static bool gather(input *in, PyObject *iterator, const char *singular, size_t size)
{
    *in = (input){.frozen = true};
    size_t capacity = 0;
    for (size_t index = 0;; index++) {
        if (in->size == capacity) {
            capacity = (2 * capacity) + (64 * size);
            if (!move(in, capacity)) {
                return false;
            }
        }
        input item;
        PyObject *object = PyIter_Next(iterator);
        if (object == NULL || !borrow_item(&item, object, singular, index, size)) {
            Py_XDECREF(object);
            break;
        }
        memcpy(in->copy + in->size, item.data, size);
        in->size += size;
        release(&item);
        Py_DECREF(object);
    }
    if (PyErr_Occurred()) {
        release(in);
        return false;
    }
    return true;
}

/* An array of Python objects is a sequence like any other. */
static bool is_packed(PyObject *object)
{
    Py_buffer view;
    if (!is_buffer(object)) {
        return false;
    }
    if (!get_view(&view, object)) {
        PyErr_Clear();
        return true;
    }
    const bool packed = !holds_objects(&view);
    PyBuffer_Release(&view);
    return packed;
}

static bool borrow_packed(input *in, PyObject *object, const char *plural, size_t size)
{
    if (!borrow(in, object, plural)) {
        return false;
    }
    if (in->size % size != 0) {
        release(in);
        PyErr_Format(PyExc_ValueError, "packed %s must be a multiple of %zu bytes, not %zu", plural,
                     size, in->size);
        return false;
    }
    return true;
}

bool borrow_items(input *in, PyObject *object, const char *plural, const char *singular,
                  size_t size)
{
    if (is_packed(object)) {
        return borrow_packed(in, object, plural, size);
    }
    const bool iterable =
        PyType_GetSlot(Py_TYPE(object), Py_tp_iter) != NULL || PySequence_Check(object);
    if (!iterable || PyUnicode_Check(object)) {
        return wrong_type(object, plural, "a bytes-like object or an iterable of them");
    }
    PyObject *iterator = PyObject_GetIter(object);
    if (iterator == NULL) {
        return false;
    }
    const bool gathered = gather(in, iterator, singular, size);
    Py_DECREF(iterator);
    return gathered;
}
