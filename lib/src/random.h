/* Randomness from the operating system. */
#ifndef LIMBSMITH_RANDOM_H
#define LIMBSMITH_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* A limbsmith_rng that ignores `ctx`. It always fails on a system that has no known source. */
int limbsmith_system_rng(void *ctx, uint8_t *out, size_t n);

#endif
