#include "kernel.h"

#define KERNEL limbsmith_chacha20_plain
#include "instance.h"
