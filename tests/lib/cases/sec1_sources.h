#ifndef SEC1_SOURCES_H
#define SEC1_SOURCES_H

#include "harness.h"

/* The cases with the system's source take the other way out of the same loop. */
static inline int sec1_failing(void *ctx, uint8_t *bytes, size_t n)
{
    return secret_rng(ctx, bytes, n) + 1;
}

#endif
