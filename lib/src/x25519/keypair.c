/* X25519's key pairs. */
#include "x25519/x25519.h"

#include "any_secret.h"
