/* Takes bytes into the sum of Poly1305, on the kernels that suit their number. */
#ifndef LIMBSMITH_POLY1305_ABSORB_H
#define LIMBSMITH_POLY1305_ABSORB_H

#include <stddef.h>
#include <stdint.h>

#include "stack_marks.h"

#define POLY1305_BLOCK ((size_t)16)
/* Between calls the sum is one canonical encoding, whichever kernel comes next. */
#define POLY1305_SUM_BYTES 24

/* Only the last call for a message may end in a part of a block. It leaves secrets on the stack,
 * and gives a mark below them, as in stack_marks.h. */
uintptr_t limbsmith_poly1305_absorb(uint8_t sum[POLY1305_SUM_BYTES], const uint8_t r[16],
                                    const uint8_t *msg, size_t len);

typedef void limbsmith_wiper_to_mark(uintptr_t mark);
limbsmith_wiper_to_mark *limbsmith_poly1305_wiper(void);

/* Wipes those, with the frame of a callee that absorbed. The frame of a function in between might
 * have holes that kept a secret. */
#define LIMBSMITH_POLY1305_WIPE(marking)                                                           \
    do {                                                                                           \
        const uintptr_t lowest = marking;                                                          \
        if (!LIMBSMITH_TRUSTS_MARKS || lowest != LIMBSMITH_NO_MARK) {                              \
            limbsmith_poly1305_wiper()(lowest);                                                    \
        }                                                                                          \
    } while (0)

#endif
