/* SHA-512 (FIPS 180-4). Only lengths steer it. A caller that hashes a secret must wipe the state,
 * and the stack below it. */
#ifndef LIMBSMITH_SHA512_H
#define LIMBSMITH_SHA512_H

#include <stddef.h>
#include <stdint.h>

#define LIMBSMITH_SHA512_BYTES 64
#define LIMBSMITH_SHA512_BLOCK_BYTES 128

typedef struct {
    uint64_t words[8];
    uint64_t length;
    uint8_t block[LIMBSMITH_SHA512_BLOCK_BYTES];
} limbsmith_sha512_state;

void limbsmith_sha512_init(limbsmith_sha512_state *state);
void limbsmith_sha512_update(limbsmith_sha512_state *state, const uint8_t *bytes, size_t n);
void limbsmith_sha512_final(limbsmith_sha512_state *state, uint8_t digest[LIMBSMITH_SHA512_BYTES]);

#endif
