#include "kernel.h"
#include "targets.h"

#if LIMBSMITH_X86_64_COMPILES
#define VECTOR_FOR_SSE2
#define KERNEL limbsmith_chacha20_sse2
#include "instance.h"
#endif
