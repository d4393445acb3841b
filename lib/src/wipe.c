#include "limbsmith.h"
#include "secret.h"

void limbsmith_wipe(void *p, size_t n)
{
    if (n > 0) {
        limbsmith_zero(p, n);
    }
}
