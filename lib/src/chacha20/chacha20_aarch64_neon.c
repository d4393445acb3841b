#include "kernel.h"
#include "targets.h"

#if LIMBSMITH_AARCH64_NEON_COMPILES
#define VECTOR_FOR_NEON
#define KERNEL limbsmith_chacha20_aarch64_neon
#include "instance.h"
#endif
