/* X25519 (RFC 7748), as a Montgomery curve. */
#define CURVE(suffix) limbsmith_x25519##suffix
#define BYTES ((size_t)32)
#define TOP_BIT 254
#define COFACTOR_BITS 3
#include "montgomery/curve.h"
