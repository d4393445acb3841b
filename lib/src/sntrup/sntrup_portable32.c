#include "path.h"
#include "targets.h"

#if LIMBSMITH_PORTABLE32_COMPILES
#include "r3761_portable32.h"
#include "rq761_portable32.h"
#define RQ(name) limbsmith_rq761_portable32_##name
#define R3(name) limbsmith_r3761_portable32_##name
#include "instance.h"
#endif
