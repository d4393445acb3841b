#include "path.h"
#include "targets.h"

#if LIMBSMITH_AVX512_COMPILES
#include "r3761_avx512.h"
#include "rq761_avx512.h"
#define VECTOR_FOR_AVX512
#define RQ(name) limbsmith_rq761_avx512_##name
#define R3(name) limbsmith_r3761_avx512_##name
#include "instance.h"
#endif
