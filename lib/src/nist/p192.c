/* ECDH on P-192. */
#include "p192_curve.h"

#define CURVE(suffix) limbsmith_p192##suffix
#define KERNEL_PATHS "p192_paths.h"
#include "curve.h"
