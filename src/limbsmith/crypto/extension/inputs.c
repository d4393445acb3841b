#include "inputs.h"

#include <string.h>

#include "limbsmith.h"

int wrong_type(PyObject *object, const char *label, const char *expected)
{
    PyObject *name = PyType_GetName(Py_TYPE(object));
    if (name != NULL) {
        PyErr_Format(PyExc_TypeError, "%s must be %s, not %U", label, expected, name);
        Py_DECREF(name);
    }
    return 0;
}

/* NumPy's strings are both. */
static int is_buffer(PyObject *object)
{
    return PyObject_CheckBuffer(object) && !PyUnicode_Check(object);
}

static int get_view(Py_buffer *view, PyObject *object)
{
    if (PyObject_GetBuffer(object, view, PyBUF_RECORDS_RO) == 0) {
        return 1;
    }
    /* NumPy has no format for its dates and times. */
    PyErr_Clear();
    return PyObject_GetBuffer(object, view, PyBUF_STRIDED_RO) == 0;
}

/* NumPy gives no format for its strings of any length either, but its dtype tells. */
static int dtype_has_objects(PyObject *array)
{
    PyObject *dtype = PyObject_GetAttrString(array, "dtype");
    PyObject *answer = dtype == NULL ? NULL : PyObject_GetAttrString(dtype, "hasobject");
    const int has_objects = answer == Py_True;
    PyErr_Clear();
    Py_XDECREF(answer);
    Py_XDECREF(dtype);
    return has_objects;
}

/* The bytes of such an array are addresses. In a format, the names of fields lie between colons. */
static int holds_objects(const Py_buffer *view)
{
    if (view->format == NULL) {
        return view->obj != NULL && dtype_has_objects(view->obj);
    }
    int in_name = 0;
    for (const char *at = view->format; *at != '\0'; at++) {
        in_name = in_name != (*at == ':');
        if (*at == 'O' && !in_name) {
            return 1;
        }
    }
    return 0;
}

/* A read-only view is not enough: what lies under it may have a writable one too. */
static int is_view_of_bytes(PyObject *object)
{
    if (!PyMemoryView_Check(object)) {
        return 0;
    }
    PyObject *base = PyObject_GetAttrString(object, "obj");
    if (base == NULL) {
        PyErr_Clear();
        return 0;
    }
    const int is_bytes = PyBytes_CheckExact(base);
    Py_DECREF(base);
    return is_bytes;
}

static int borrow_view(input *in, PyObject *object, const char *label)
{
    if (!is_buffer(object)) {
        return wrong_type(object, label, "a bytes-like object");
    }
    if (!get_view(&in->view, object)) {
        return 0;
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
        return 1;
    }
    PyBuffer_Release(&in->view);
    return 0;
}

int borrow(input *in, PyObject *object, const char *label)
{
    in->copy = NULL;
    in->view.obj = NULL;
    if (!PyBytes_CheckExact(object)) {
        return borrow_view(in, object, label);
    }
    in->data = (const uint8_t *)PyBytes_AsString(object);
    in->size = (size_t)Py_SIZE(object);
    in->frozen = 1;
    return 1;
}

int borrow_exactly(input *in, PyObject *object, const char *label, size_t size)
{
    if (!borrow(in, object, label)) {
        return 0;
    }
    if (in->size != size) {
        release(in);
        PyErr_Format(PyExc_ValueError, "%s must be %zu bytes, not %zu", label, size, in->size);
        return 0;
    }
    return 1;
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
static int move(input *in, size_t capacity)
{
    uint8_t *copy = PyMem_Malloc(capacity);
    if (copy != NULL && in->size > 0) {
        memcpy(copy, in->data, in->size);
    }
    release(in);
    if (copy == NULL) {
        PyErr_NoMemory();
        return 0;
    }
    in->data = in->copy = copy;
    in->frozen = 1;
    return 1;
}

int freeze(input *in)
{
    return in->frozen || move(in, in->size);
}

/* Only a bad item is worth the time that it takes to write its number. */
static int borrow_item(input *item, PyObject *object, const char *singular, size_t index,
                       size_t size)
{
    if (borrow_exactly(item, object, singular, size)) {
        return 1;
    }
    char label[64];
    PyErr_Clear();
    (void)PyOS_snprintf(label, sizeof label, "%s %zu", singular, index);
    return borrow_exactly(item, object, label, size);
}

/* Each item is copied as it comes, since a generator may fill one buffer again and again. */
static int gather(input *in, PyObject *iterator, const char *singular, size_t size)
{
    *in = (input){.frozen = 1};
    size_t capacity = 0;
    for (size_t index = 0;; index++) {
        if (in->size == capacity) {
            capacity = (2 * capacity) + (64 * size);
            if (!move(in, capacity)) {
                return 0;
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
        return 0;
    }
    return 1;
}

/* An array of Python objects is a sequence like any other. */
static int is_packed(PyObject *object)
{
    Py_buffer view;
    if (!is_buffer(object)) {
        return 0;
    }
    if (!get_view(&view, object)) {
        PyErr_Clear();
        return 1;
    }
    const int packed = !holds_objects(&view);
    PyBuffer_Release(&view);
    return packed;
}

static int borrow_packed(input *in, PyObject *object, const char *plural, size_t size)
{
    if (!borrow(in, object, plural)) {
        return 0;
    }
    if (in->size % size != 0) {
        release(in);
        PyErr_Format(PyExc_ValueError, "packed %s must be a multiple of %zu bytes, not %zu", plural,
                     size, in->size);
        return 0;
    }
    return 1;
}

int borrow_items(input *in, PyObject *object, const char *plural, const char *singular, size_t size)
{
    if (is_packed(object)) {
        return borrow_packed(in, object, plural, size);
    }
    const int iterable =
        PyType_GetSlot(Py_TYPE(object), Py_tp_iter) != NULL || PySequence_Check(object);
    if (!iterable || PyUnicode_Check(object)) {
        return wrong_type(object, plural, "a bytes-like object or an iterable of them");
    }
    PyObject *iterator = PyObject_GetIter(object);
    if (iterator == NULL) {
        return 0;
    }
    const int gathered = gather(in, iterator, singular, size);
    Py_DECREF(iterator);
    return gathered;
}
