#include "batches.h"

#include <pthread.h>
#include <string.h>

/* A batch goes in rounds, so that its scratch space is bounded and Ctrl-C is heard. In a round a
 * thread gets at most LONGEST_SHARE items, and a multiple of LANES, which fills any vector. */
enum { LANES = 8, LONGEST_SHARE = 2048, MOST_THREADS = 256 };

typedef struct {
    batch_function function;
    const void *row;
    const signature *sizes;
    input in[MOST_INPUTS];
    size_t inputs, n, threads;
} batch;

typedef struct {
    const batch *batch;
    share share;
    /* The share's codes, its outputs, and its copies of inputs that are not frozen. */
    uint8_t *scratch;
    pthread_t thread;
    int started;
    int code;
} worker;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

/* One that is out of range is clipped. */
static int read_integer(Py_ssize_t *value, PyObject *object, const char *label)
{
    if (!PyIndex_Check(object)) {
        return wrong_type(object, label, "an integer");
    }
    *value = PyNumber_AsSsize_t(object, NULL);
    return *value != -1 || !PyErr_Occurred();
}

static int read_threads(batch *b, PyObject *object)
{
    Py_ssize_t threads = 1;
    /* True would look like a request for threads, and give one. */
    if (object == Py_True) {
        return wrong_type(object, "threads", "an integer");
    }
    if (object != NULL && !read_integer(&threads, object, "threads")) {
        return 0;
    }
    if (threads < 1) {
        PyErr_Format(PyExc_ValueError, "threads must be at least 1, not %S", object);
        return 0;
    }
    b->threads = least((size_t)threads, MOST_THREADS);
    return 1;
}

static int read_count(batch *b, PyObject *object, const parameter *p)
{
    Py_ssize_t n = 0;
    if (!read_integer(&n, object, p->label)) {
        return 0;
    }
    if (n < 0) {
        PyErr_Format(PyExc_ValueError, "%s must not be negative, but is %S", p->label, object);
        return 0;
    }
    b->n = (size_t)n;
    return 1;
}

static int read_items(batch *b, const arguments *given)
{
    const parameter *first = b->sizes->inputs;
    for (size_t i = 0; i < given->count; i++) {
        const parameter *p = first + i;
        if (p->size == COUNT) {
            return read_count(b, given->inputs[i], p);
        }
        if (!borrow_items(&b->in[i], given->inputs[i], p->keyword, p->label, p->size)) {
            return 0;
        }
        b->inputs++;
        const size_t n = b->in[i].size / p->size;
        if (i > 0 && n != b->n) {
            PyErr_Format(PyExc_ValueError, "there are %zu %s but %zu %s", b->n, first->keyword, n,
                         p->keyword);
            return 0;
        }
        b->n = n;
    }
    return 1;
}

static size_t scratch_for_an_item(const batch *b)
{
    size_t size = sizeof(int) + b->sizes->outputs[0] + b->sizes->outputs[1];
    for (size_t i = 0; i < b->inputs; i++) {
        size += b->in[i].frozen ? 0 : b->sizes->inputs[i].size;
    }
    return size;
}

/* Gives the worker n items, from `start` on. */
static void assign(worker *w, size_t start, size_t n)
{
    const batch *b = w->batch;
    uint8_t *unused = w->scratch + (n * sizeof(int));
    w->share.n = n;
    w->share.status = memset(w->scratch, 0, n * sizeof(int));
    for (size_t i = 0; i < MOST_OUTPUTS; i++) {
        w->share.out[i] = unused;
        unused += n * b->sizes->outputs[i];
    }
    for (size_t i = 0; i < b->inputs; i++) {
        const size_t size = b->sizes->inputs[i].size;
        w->share.in[i] = b->in[i].data + (start * size);
        if (!b->in[i].frozen) {
            w->share.in[i] = memcpy(unused, w->share.in[i], n * size);
            unused += n * size;
        }
    }
}

static void *work(void *context)
{
    worker *w = context;
    w->code = w->batch->function(w->batch->row, &w->share);
    return NULL;
}

/* No thread outlives this, so a fork finds no pool to repair. The caller does the first share, and
 * any for which the system has no thread. */
static void run_together(worker *workers, size_t count)
{
    PyThreadState *thread = save_thread();
    for (size_t i = 0; i < count; i++) {
        worker *w = &workers[i];
        w->started = i > 0 && pthread_create(&w->thread, NULL, work, w) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (workers[i].started) {
            (void)pthread_join(workers[i].thread, NULL);
        } else {
            work(&workers[i]);
        }
    }
    PyEval_RestoreThread(thread);
}

static PyObject *output(const worker *w, size_t which, size_t item)
{
    const size_t size = w->batch->sizes->outputs[which];
    return PyBytes_FromStringAndSize((const char *)w->share.out[which] + (item * size),
                                     (Py_ssize_t)size);
}

static PyObject *result(const worker *w, size_t item)
{
    if (w->share.status[item] != LIMBSMITH_OK) {
        return Py_NewRef(Py_None);
    }
    PyObject *first = output(w, 0, item);
    if (first == NULL || w->batch->sizes->outputs[1] == 0) {
        return first;
    }
    return Py_BuildValue("NN", first, output(w, 1, item));
}

static int collect(PyObject *list, size_t start, const worker *w)
{
    if (w->code != LIMBSMITH_OK) {
        raise_code(w->code, NULL);
        return 0;
    }
    for (size_t i = 0; i < w->share.n; i++) {
        PyObject *item = result(w, i);
        if (item == NULL || PyList_SetItem(list, (Py_ssize_t)(start + i), item) < 0) {
            return 0;
        }
    }
    return 1;
}

static int run_rounds(PyObject *list, const batch *b, worker *workers, size_t length)
{
    for (size_t done = 0; done < b->n;) {
        size_t count = 0;
        for (size_t start = done; count < b->threads && start < b->n; start += length) {
            assign(&workers[count++], start, least(length, b->n - start));
        }
        run_together(workers, count);
        for (size_t i = 0; i < count; done += workers[i++].share.n) {
            if (!collect(list, done, &workers[i])) {
                return 0;
            }
        }
        if (PyErr_CheckSignals() < 0) {
            return 0;
        }
    }
    return 1;
}

static int fill(PyObject *list, batch *b)
{
    const size_t rounds = divide_up(b->n, b->threads * LONGEST_SHARE);
    const size_t length = LANES * divide_up(b->n, rounds * b->threads * LANES);
    const size_t room = length * scratch_for_an_item(b);
    b->threads = least(b->threads, divide_up(b->n, length));
    worker *workers = PyMem_Malloc(b->threads * (sizeof(worker) + room));
    if (workers == NULL) {
        PyErr_NoMemory();
        return 0;
    }
    uint8_t *scratch = (uint8_t *)(workers + b->threads);
    for (size_t i = 0; i < b->threads; i++) {
        workers[i] = (worker){.batch = b, .scratch = scratch + (i * room)};
    }
    const int filled = run_rounds(list, b, workers, length);
    limbsmith_wipe(scratch, b->threads * room);
    PyMem_Free(workers);
    return filled;
}

static PyObject *results(batch *b)
{
    PyObject *list = PyList_New((Py_ssize_t)b->n);
    if (list == NULL || b->n == 0) {
        return list;
    }
    /* Another thread could find the list through the collector while it has holes. */
    PyObject_GC_UnTrack(list);
    const int filled = fill(list, b);
    PyObject_GC_Track(list);
    if (!filled) {
        Py_DECREF(list);
        return NULL;
    }
    return list;
}

PyObject *run_batch(batch_function function, const void *row, const signature *s, PARAMETERS)
{
    arguments given;
    batch b = {.function = function, .row = row, .sizes = s};
    const int valid =
        parse(&given, s, ARGUMENTS) && read_threads(&b, given.option) && read_items(&b, &given);
    PyObject *list = valid ? results(&b) : NULL;
    for (size_t i = 0; i < b.inputs; i++) {
        release(&b.in[i]);
    }
    return list;
}
