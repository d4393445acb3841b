/* What lies on either side of a call of the library: arguments, the GIL, results and errors. */
#ifndef LIMBSMITH_PYTHON_CALLS_H
#define LIMBSMITH_PYTHON_CALLS_H

#include "inputs.h"

#include "limbsmith.h"

enum { MOST_INPUTS = 4, MOST_OUTPUTS = 2 };

/* Sizes that admit any length. A MESSAGE is read where it lies; every other input is frozen. */
#define MESSAGE SIZE_MAX
#define ANY_SIZE (SIZE_MAX - 1)

typedef struct {
    const char *keyword;
    size_t size;
    /* What errors call it, if not by its keyword. In a batch, what they call one item. */
    const char *label;
} parameter;

/* Each list ends at its first zero. */
typedef struct {
    const char *function;
    parameter inputs[MOST_INPUTS + 1];
    size_t outputs[MOST_OUTPUTS + 1];
    /* The name of an optional argument that is given by keyword only. */
    const char *option;
} signature;

/* What METH_FASTCALL | METH_KEYWORDS passes after `self`. */
#define PARAMETERS PyObject *const *args, Py_ssize_t nargs, PyObject *keywords
#define ARGUMENTS args, nargs, keywords

/* A row of a table of functions. The parameters are written for `inspect.signature`. */
#define FUNCTION(name, function, parameters, doc)                                                  \
    {name, (PyCFunction)(void (*)(void))(function), METH_FASTCALL | METH_KEYWORDS,                 \
     name "(" parameters ")\n--\n\n" doc}

typedef struct {
    PyObject *inputs[MOST_INPUTS];
    size_t count;
    /* NULL if it was left out. */
    PyObject *option;
} arguments;

int parse(arguments *given, const signature *s, PARAMETERS);

typedef struct {
    arguments given;
    input in[MOST_INPUTS];
    uint8_t *out[MOST_OUTPUTS];
    PyObject *results[MOST_OUTPUTS];
    size_t outputs;
    PyThreadState *thread;
} call;

/* The message of the ValueError for each code. A list ends with LIMBSMITH_OK. */
typedef struct {
    int code;
    const char *message;
} failure;

/* Takes the inputs and makes the outputs. If it succeeds, `finish` or `abandon` must follow. */
int begin(call *c, const signature *s, PARAMETERS);

/* Adds an output whose size the signature cannot give. On failure the call is abandoned. */
int add_output(call *c, size_t size);

/* Lets other threads run until `regain_gil` or `finish`. */
void release_gil(call *c);
void regain_gil(call *c);

/* So many bytes take long enough to be worth a change of threads. */
enum { LONG_MESSAGE = 16384 };

static inline void release_gil_for(call *c, size_t bytes)
{
    if (bytes >= LONG_MESSAGE) {
        release_gil(c);
    }
}

/* Gives None, the output, or a pair of them; or raises what the library's code stands for. */
PyObject *finish(call *c, int code, const failure *failures);

/* Gives NULL. */
PyObject *abandon(call *c);

/* Gives NULL. `failures` may be NULL. */
PyObject *raise_code(int code, const failure *failures);

/* Whether the option `rng` was given. If so, the GIL must be kept, for `python_rng`. */
int has_rng(const call *c);

/* A limbsmith_rng whose context is such a call. */
int python_rng(void *context, uint8_t *out, size_t n);

/* PyEval_SaveThread, for a call of the library. */
PyThreadState *save_thread(void);

#endif
