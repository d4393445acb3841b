/* ECDH on c2tnb191v1. */
#include "c2tnb191v1_curve.h"

#define CURVE(suffix) limbsmith_c2tnb191v1##suffix
#define KERNEL_PATHS "c2tnb191v1_paths.h"
#include "curve.h"
