/* ECDH on P-256. */
#include "p256_curve.h"

#define CURVE(suffix) limbsmith_p256##suffix
#define KERNEL_PATHS "p256_paths.h"
#include "curve.h"
