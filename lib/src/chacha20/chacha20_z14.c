#include "kernel.h"
#include "targets.h"

#if LIMBSMITH_Z14_COMPILES
#define VECTOR_FOR_Z14
#define KERNEL limbsmith_chacha20_z14
#include "instance.h"
#endif
