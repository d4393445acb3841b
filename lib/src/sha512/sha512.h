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

/* The bytes that a message of n takes with its padding. */
#define LIMBSMITH_SHA512_PADDED(n) (((size_t)(n) + 144) & ~(size_t)127)

/* A message that is hashed where it lies. With AVX2, two take little longer than one. */
typedef struct {
    uint64_t words[8];
    const uint8_t *next, *end;
} limbsmith_sha512_job;

/* Writes the padding after the n bytes. A byte is not read until its block's turn, so it may be
 * filled in later. */
void limbsmith_sha512_begin(limbsmith_sha512_job *job, uint8_t *message, size_t n);

/* Hashes so many bytes more of both, in whole blocks. The two may be the same job. */
void limbsmith_sha512_advance(limbsmith_sha512_job *one, limbsmith_sha512_job *other, size_t bytes);

/* Hashes the blocks that are left. */
void limbsmith_sha512_end(limbsmith_sha512_job *job, uint8_t digest[LIMBSMITH_SHA512_BYTES]);

#endif
