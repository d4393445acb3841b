/* sntrup4591761: its encodings, its hashing, and explicit rejection. */
#include <string.h>

#include "bytes.h"
#include "secret.h"
#include "sha512/sha512.h"
#include "sntrup.h"
#include "vector.h"

#define PUBLIC_BYTES ((size_t)LIMBSMITH_SNTRUP4591761_PUBLIC_BYTES)
#define CIPHERTEXT_BYTES ((size_t)LIMBSMITH_SNTRUP4591761_CIPHERTEXT_BYTES)
#define CONFIRMATION_BYTES ((size_t)32)
#define ROUNDED_BYTES (CIPHERTEXT_BYTES - CONFIRMATION_BYTES)

static const struct sntrup_version VERSION;

/* A group is a little-endian number of `count` digits in base 3 * 2^bits. The last is cut short,
 * as if zeros filled it up. */
struct grouping {
    size_t count, bits, group_bytes, bytes;
};
static const struct grouping WHOLE = {5, 11, 8, PUBLIC_BYTES}, ROUNDED = {3, 9, 4, ROUNDED_BYTES};

VECTOR_INLINE void encode_groups(uint8_t *out, digits *d, const struct grouping *g)
{
    uint8_t bytes[PUBLIC_BYTES + 8];
    memset(&d->at[P], 0, sizeof d->at[0] * (PADDED - P));
    for (size_t first = 0, at = 0; first < P; first += g->count, at += g->group_bytes) {
        uint64_t group = 0;
        VECTOR_UNROLL
        for (size_t i = 1; i <= g->count; i++) {
            group = (group * 3 << g->bits) + d->at[first + g->count - i];
        }
        limbsmith_store64(bytes + at, group);
    }
    memcpy(out, bytes, g->bytes);
}

/* The digits from i up are the group's bits from i * bits up, over 3^i. So long division needs only
 * numbers of 20 bits, for which these reciprocals are exact. */
#define THIRDS(power) {power, (uint32_t)((((uint64_t)1 << 32) / (power)) + 1)}
static const struct {
    uint32_t power, reciprocal;
} POWERS_OF_3[] = {THIRDS(3), THIRDS(9), THIRDS(27), THIRDS(81)};

VECTOR_INLINE void decode_groups(digits *d, const uint8_t *in, const struct grouping *g)
{
    uint8_t bytes[PUBLIC_BYTES + 8];
    memcpy(bytes, in, g->bytes);
    memset(bytes + g->bytes, 0, 8);
    memset(&d->at[P], 0, sizeof d->at[0] * (PADDED - P));
    for (size_t first = 0, at = 0; first < P; first += g->count, at += g->group_bytes) {
        uint64_t group = limbsmith_load64(bytes + at) & UINT64_MAX >> (64 - (8 * g->group_bytes));
        VECTOR_UNROLL
        for (size_t done = 1; done < g->count; done++) {
            const size_t i = g->count - done;
            const uint32_t top = (uint32_t)(group >> (i * g->bits));
            const uint32_t digit = (uint32_t)((uint64_t)top * POWERS_OF_3[i - 1].reciprocal >> 32);
            group -= (uint64_t)(digit * POWERS_OF_3[i - 1].power) << (i * g->bits);
            d->at[first + i] = (uint16_t)digit;
        }
        d->at[first] = (uint16_t)group;
    }
}

#define CODEC(name, grouping)                                                                      \
    static void encode_##name(sntrup_path path, uint8_t *out, digits *d)                           \
    {                                                                                              \
        (void)path;                                                                                \
        encode_groups(out, d, grouping);                                                           \
    }                                                                                              \
    static void decode_##name(sntrup_path path, digits *d, const uint8_t *in)                      \
    {                                                                                              \
        (void)path;                                                                                \
        decode_groups(d, in, grouping);                                                            \
    }
CODEC(whole, &WHOLE)
CODEC(rounded, &ROUNDED)

/* The hash of r is the confirmation, and then the shared secret. */
static void encapsulate(sntrup_path path, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                        const uint8_t r[SMALL_BYTES])
{
    uint8_t room[LIMBSMITH_SHA512_PADDED(SMALL_BYTES)];
    uint8_t digest[LIMBSMITH_SHA512_BYTES];
    limbsmith_sha512_job job;

    limbsmith_sntrup_encrypt(&VERSION, path, ct + CONFIRMATION_BYTES, pk, r);
    memcpy(room, r, SMALL_BYTES);
    limbsmith_sha512_begin(&job, room, SMALL_BYTES);
    limbsmith_sha512_end(&job, digest);
    memcpy(ct, digest, CONFIRMATION_BYTES);
    memcpy(ss, digest + CONFIRMATION_BYTES, SHARED_BYTES);
}

static int decapsulate(sntrup_path path, uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    static const uint8_t ZEROS[SHARED_BYTES];
    uint8_t r[SMALL_BYTES];
    uint8_t again[CIPHERTEXT_BYTES];
    uint8_t shared[SHARED_BYTES];

    uint32_t accepted = limbsmith_sntrup_decrypt(&VERSION, path, r, ct + CONFIRMATION_BYTES, sk);
    encapsulate(path, again, shared, sk + PUBLIC_AT, r);
    accepted &= limbsmith_sntrup_equal(again, ct, CIPHERTEXT_BYTES);
    limbsmith_sntrup_keep_if(shared, ZEROS, SHARED_BYTES, accepted);
    memcpy(ss, shared, SHARED_BYTES);
    return -(int)limbsmith_barrier(~accepted & 1) & LIMBSMITH_ERROR_FORGERY;
}

static const struct sntrup_version VERSION = {
    .public_bytes = PUBLIC_BYTES,
    .secret_bytes = LIMBSMITH_SNTRUP4591761_SECRET_BYTES,
    .ciphertext_bytes = CIPHERTEXT_BYTES,
    /* It sorts its words as signed numbers. */
    .order = 0x80000000,
    .whole = {encode_whole, decode_whole},
    .rounded = {encode_rounded, decode_rounded},
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};

SNTRUP_FUNCTIONS(sntrup4591761, &VERSION)
