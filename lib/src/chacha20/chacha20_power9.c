#include "kernel.h"
#include "targets.h"

#if LIMBSMITH_POWER9_COMPILES
#define VECTOR_FOR_POWER9
#define KERNEL limbsmith_chacha20_power9
#include "instance.h"
#endif
