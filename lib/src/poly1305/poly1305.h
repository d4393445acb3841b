/* Poly1305 within the library. */
#ifndef LIMBSMITH_POLY1305_H
#define LIMBSMITH_POLY1305_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t len;
} limbsmith_piece;

/* The tag of the pieces, each padded with zeros to whole blocks. It gives a mark for
 * LIMBSMITH_POLY1305_WIPE. */
uintptr_t limbsmith_poly1305_padded(uint8_t tag[16], const limbsmith_piece *pieces, size_t count,
                                    const uint8_t key[32]);

/* The tag of a message whose earlier blocks have been absorbed into `sum`. */
void limbsmith_poly1305_end(uint8_t tag[16], const uint8_t *sum, const uint8_t *msg, size_t len,
                            const uint8_t key[32]);

#endif
