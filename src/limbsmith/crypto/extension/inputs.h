/* Reads Python's buffers. Here and in the other headers, a function that fails gives 0 or NULL,
 * and has raised an exception. */
#ifndef LIMBSMITH_PYTHON_INPUTS_H
#define LIMBSMITH_PYTHON_INPUTS_H

#include <Python.h>

#include <stdint.h>

/* Bytes that stay where they are until `release`, with or without the GIL. */
typedef struct {
    const uint8_t *data;
    size_t size;
    /* Whether no other thread or process can change them. */
    int frozen;
    /* What holds them, unless the caller's `bytes` does: a copy of ours, or else a view. */
    uint8_t *copy;
    Py_buffer view;
} input;

/* Any C-contiguous buffer, without a copy. Errors call it `label`. */
int borrow(input *in, PyObject *object, const char *label);

/* The same, and it must have `size` bytes. */
int borrow_exactly(input *in, PyObject *object, const char *label, size_t size);

/* Items of `size` bytes, end to end: one packed buffer is borrowed, and an iterable is gathered.
 * Errors call the whole `plural`, and an item `singular`. */
int borrow_items(input *in, PyObject *object, const char *plural, const char *singular,
                 size_t size);

/* Copies bytes that are not frozen. The library may read an input twice, to check it and to use it,
 * and a change in between could reveal a key. On failure the input is released. */
int freeze(input *in);

/* Wipes a copy. */
void release(input *in);

/* Raises TypeError, and gives 0. */
int wrong_type(PyObject *object, const char *label, const char *expected);

#endif
