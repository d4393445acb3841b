/* What the exchanges on a Montgomery curve (RFC 7748) share. Before this file, define CURVE(suffix)
 * as limbsmith_NAME followed by the suffix; BYTES; TOP_BIT, which clamping sets and above which
 * nothing counts; and COFACTOR_BITS, which it clears. */
#include "limbsmith.h"
#include "secret.h"

/* More stack than an exchange uses on the target of FE(t), given the KiB if it is optimised. */
#define EXCHANGE_STACK(kib)                                                                        \
    LIMBSMITH_STACK_KIB(kib, FE_MACRO(LANES) > 2 ? 60 * FE_MACRO(LANES) : 112)

/* The bits of a coordinate's last byte that count. */
#define LAST_BYTE (0xff >> (7 - (TOP_BIT & 7)))

/* The status of an exchange, which is public. */
static inline int status_of(const uint8_t shared[BYTES])
{
    int code = limbsmith_code_if_zero(shared, BYTES, LIMBSMITH_ERROR_ZERO_RESULT);
    limbsmith_declassify(&code, sizeof code);
    return code;
}
