/* One X25519. */
#include "x25519/x25519.h"

#include "montgomery/single.h"

#include "fe25519_paths.h"
#include "roomy25519_paths.h"
