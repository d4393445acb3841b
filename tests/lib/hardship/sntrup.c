#include "hardship.h"

#define SHARED ((size_t)32)

struct version {
    size_t public_bytes, secret_bytes, ciphertext_bytes;
    int (*keypair)(uint8_t *pk, uint8_t *sk, limbsmith_rng rng, void *ctx);
    int (*batch)(uint8_t *pks, uint8_t *sks, size_t n);
    int (*encapsulate)(uint8_t *ct, uint8_t *ss, const uint8_t *pk, limbsmith_rng rng, void *ctx);
    int (*decapsulate)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
    /* From `counting`, by the specification in support/sntrup.py. */
    const char *shared;
};

#define VERSION(name, NAME, shared)                                                                \
    {LIMBSMITH_##NAME##_PUBLIC_BYTES,     LIMBSMITH_##NAME##_SECRET_BYTES,                         \
     LIMBSMITH_##NAME##_CIPHERTEXT_BYTES, limbsmith_##name##_keypair_with_rng,                     \
     limbsmith_##name##_keypair_batch,    limbsmith_##name##_encapsulate_with_rng,                 \
     limbsmith_##name##_decapsulate,      shared}

static const struct version VERSIONS[] = {
    VERSION(sntrup761, SNTRUP761, "\xa4\x1b\x73\xa4\x44\x06\x99\x9d"),
    VERSION(sntrup4591761, SNTRUP4591761, "\xcc\xb1\x45\xe7\x73\xff\xdf\xcf"),
};

static int counting(void *ctx, uint8_t *out, size_t n)
{
    uint32_t *state = ctx;
    for (size_t i = 0; i < n; i++) {
        *state = (*state * 1103515245U) + 12345U;
        out[i] = (uint8_t)(*state >> 24);
    }
    return 0;
}

static void exchange(const struct version *v, size_t keys, size_t gap, int at_end)
{
    uint8_t *pks = guarded(keys * v->public_bytes, gap, at_end);
    uint8_t *sks = guarded(keys * v->secret_bytes, gap, at_end);
    uint8_t *ct = guarded(v->ciphertext_bytes, gap, at_end);
    uint8_t *sent = guarded(SHARED, gap, at_end);
    uint8_t *received = guarded(SHARED, gap, at_end);
    uint32_t state = 1;

    require((keys == 1 ? v->keypair(pks, sks, counting, &state) : v->batch(pks, sks, keys)) == 0);
    require(v->encapsulate(ct, sent, pks + ((keys - 1) * v->public_bytes), counting, &state) == 0);
    require(v->decapsulate(received, ct, sks + ((keys - 1) * v->secret_bytes)) == 0);
    require(memcmp(sent, received, SHARED) == 0);
    require(keys > 1 || memcmp(sent, v->shared, 8) == 0);
}

EXERCISE(sntrup)
{
    /* Keys are slow to make, so most rounds take the one that has a known answer. */
    const size_t keys = n & 1 ? 1 : 2 + (n >> 4);
    exchange(&VERSIONS[0], keys, gap, at_end);
    exchange(&VERSIONS[1], keys, gap, at_end);
}
