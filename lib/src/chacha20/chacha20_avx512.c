#include "kernel.h"
#include "targets.h"

#if LIMBSMITH_AVX512_COMPILES
#define VECTOR_FOR_AVX512
#define KERNEL limbsmith_chacha20_avx512
#include "instance.h"
#endif
