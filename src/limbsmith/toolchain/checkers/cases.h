/* A harness for the constant-time checkers: a shared library with one line for each case,
 *
 *     CASE(name, statements that read `secret`)
 *
 * A checker fills `secret`, sets `items` for the cases that take a count, and calls each case. */
#ifndef CASES_H
#define CASES_H

#include <stddef.h>
#include <stdint.h>

#define SECRET_BYTES 8192

/* NOLINTBEGIN(misc-definitions-in-headers): a harness is one file. */
uint8_t secret[SECRET_BYTES];
size_t items;
/* NOLINTEND(misc-definitions-in-headers) */

#define CASE(name, ...)                                                                            \
    void case_##name(void);                                                                        \
    void case_##name(void)                                                                         \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }

#endif
