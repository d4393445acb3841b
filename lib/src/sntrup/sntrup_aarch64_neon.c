#include "path.h"
#include "targets.h"

#if LIMBSMITH_AARCH64_NEON_COMPILES
#include "r3761_aarch64_neon.h"
#include "rq761_aarch64_neon.h"
#define VECTOR_FOR_NEON
#define RQ(name) limbsmith_rq761_aarch64_neon_##name
#define R3(name) limbsmith_r3761_aarch64_neon_##name
#include "instance.h"
#endif
