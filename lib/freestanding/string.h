/* All that a freestanding build asks of its surroundings. gcc and clang require as much anyway. */
#ifndef LIMBSMITH_FREESTANDING_STRING_H
#define LIMBSMITH_FREESTANDING_STRING_H

#include <stddef.h>

void *memcpy(void *restrict out, const void *restrict in, size_t n);
void *memmove(void *out, const void *in, size_t n);
void *memset(void *out, int byte, size_t n);
int memcmp(const void *a, const void *b, size_t n);

/* -ffreestanding would make a call of every word that is copied. */
#if defined(__GNUC__)
#define memcpy(...) __builtin_memcpy(__VA_ARGS__)
#define memset(...) __builtin_memset(__VA_ARGS__)
#endif

#endif
