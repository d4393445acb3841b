#include "kernel.h"
#include "targets.h"

#if LIMBSMITH_AVX2_COMPILES
#define VECTOR_FOR_AVX2
#define KERNEL limbsmith_chacha20_avx2
#include "instance.h"
#endif
