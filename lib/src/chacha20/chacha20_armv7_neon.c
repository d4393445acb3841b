#include "kernel.h"
#include "targets.h"

#if LIMBSMITH_ARMV7_NEON_COMPILES
#define VECTOR_FOR_NEON
#define KERNEL limbsmith_chacha20_armv7_neon
#include "instance.h"
#endif
