/* In a file of its own, so that a checker can replace it when it links the shipped objects. */
#include "secret.h"

void limbsmith_declassify(const void *p, size_t n)
{
    (void)p;
    (void)n;
}
