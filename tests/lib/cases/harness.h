/* For the constant-time checkers, every public function that takes a secret has a CASE in the file
 * of its primitive. The files of this folder are built as one, and linked with --wrap for
 * limbsmith_declassify, limbsmith_can_run, limbsmith_may_run and getrandom. */
#ifndef HARNESS_H
#define HARNESS_H

#include <limbsmith.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "cases.h"

#define MOST_ITEMS 33

extern uint8_t out[SECRET_BYTES];
extern int status[MOST_ITEMS];
extern volatile int sink;
/* Rejection sampling branches on a declassified verdict. Set this, and the next so many values to
 * be declassified are replaced by a public yes, so that all secrets take the same way from there.
 */
extern volatile int keep_next_draw;

int secret_rng(void *ctx, uint8_t *bytes, size_t n);

/* A caller may branch on these, so memcheck must find them declassified. */
#define PUBLIC(p, n) (void)VALGRIND_CHECK_MEM_IS_DEFINED(p, n)
#define STATUS(call)                                                                               \
    sink = (call);                                                                                 \
    PUBLIC(&sink, sizeof sink)

#endif
