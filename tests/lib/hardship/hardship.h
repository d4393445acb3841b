/* The file of each primitive defines an EXERCISE, which calls it and requires right answers. */
#ifndef HARDSHIP_H
#define HARDSHIP_H

#include <limbsmith.h>
#include <stddef.h>
#include <string.h>

void require(int condition);

/* n bytes between two pages that fault: `gap` bytes from the one before, or from the one after. */
void *guarded(size_t n, size_t gap, int at_end);

/* n, from 1 to 1,000, stands for the items of a batch or the length of a message. */
typedef void exercise(size_t n, size_t gap, int at_end);
void enrol(exercise *each);

#define EXERCISE(name)                                                                             \
    static exercise name;                                                                          \
    __attribute__((constructor)) static void enrol_##name(void)                                    \
    {                                                                                              \
        enrol(name);                                                                               \
    }                                                                                              \
    static void name(size_t n, size_t gap, int at_end)

#endif
