/* ECDH on B-233. */
#include "b233_curve.h"

#define CURVE(suffix) limbsmith_b233##suffix
#define KERNEL_PATHS "b233_paths.h"
#include "curve.h"
