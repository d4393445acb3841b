/* Runs a batch call of the library on threads, and makes a list of its results. */
#ifndef LIMBSMITH_PYTHON_BATCHES_H
#define LIMBSMITH_PYTHON_BATCHES_H

#include "calls.h"

/* The size of a batch's only parameter, if that is the number of items. */
#define COUNT 0

/* One thread's share: n packed items of each input and output, and n codes that start at zero. */
typedef struct {
    const uint8_t *in[MOST_INPUTS];
    uint8_t *out[MOST_OUTPUTS];
    int *status;
    size_t n;
} share;

/* Runs without the GIL. Any result but LIMBSMITH_OK fails the whole batch. */
typedef int (*batch_function)(const void *row, const share *s);

/* The signature gives the sizes of one item, and its option is the number of threads. */
PyObject *run_batch(batch_function function, const void *row, const signature *s, PARAMETERS);

#endif
