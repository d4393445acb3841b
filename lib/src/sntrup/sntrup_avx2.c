#include "path.h"
#include "targets.h"

#if LIMBSMITH_AVX2_COMPILES
#include "r3761_avx2.h"
#include "rq761_avx2.h"
#define VECTOR_FOR_AVX2
#define RQ(name) limbsmith_rq761_avx2_##name
#define R3(name) limbsmith_r3761_avx2_##name
#include "instance.h"
#endif
