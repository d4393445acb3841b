/* The deterministic encryption inside both versions. */
#include "bytes.h"
#include "secret.h"
#include "sntrup.h"

static uint32_t mask_if_zero(uint32_t x)
{
    return limbsmith_barrier(((x | (0 - x)) >> 31) - 1);
}

void limbsmith_sntrup_encrypt(const struct sntrup_version *version, sntrup_path path, uint8_t *out,
                              const uint8_t *pk, const uint8_t r[SMALL_BYTES])
{
    polynomial h;
    union {
        digits d;
        polynomial r;
    } by_turns;

    version->whole.decode(path, &by_turns.d, pk);
    path->centre(&h, by_turns.d.at, 1, 0);
    path->decode_small(&by_turns.r, r);
    path->mul_small(h.at, h.at, by_turns.r.at);
    path->round(&by_turns.d, &h);
    version->rounded.encode(path, out, &by_turns.d);
}

/* The ciphertext is c = h r + m for a small m. So 3 f c = g r + 3 f m, which is too small to wrap
 * modulo Q, and modulo 3 is g r. */
uint32_t limbsmith_sntrup_decrypt(const struct sntrup_version *version, sntrup_path path,
                                  uint8_t r[SMALL_BYTES], const uint8_t *in, const uint8_t *sk)
{
    polynomial e;
    union {
        digits d;
        polynomial key;
    } by_turns;

    /* A digit d stands for c = 3 d - HALF_Q, and 3 c + HALF_Q = 9 d + 1 modulo Q. */
    version->rounded.decode(path, &by_turns.d, in);
    path->centre(&e, by_turns.d.at, 9, 1);
    path->decode_small(&by_turns.key, sk + F_AT);
    path->mul_small(e.at, e.at, by_turns.key.at);
    path->mod3(&e, &e);
    /* A damaged key may hold a 2, which the product modulo 3 does not take. */
    path->decode_small(&by_turns.key, sk + V_AT);
    path->mod3(&by_turns.key, &by_turns.key);
    path->mul_mod3(&e, &e, &by_turns.key);
    path->encode_small(r, &e);
    return mask_if_zero(path->weight(&e) ^ WEIGHT);
}

uint32_t limbsmith_sntrup_equal(const uint8_t *a, const uint8_t *b, size_t n)
{
    uint64_t any = limbsmith_load64(a + n - 8) ^ limbsmith_load64(b + n - 8);
    for (size_t i = 0; i + 8 < n; i += 8) {
        any |= limbsmith_load64(a + i) ^ limbsmith_load64(b + i);
    }
    return mask_if_zero(limbsmith_barrier((uint32_t)(any | any >> 32)));
}

void limbsmith_sntrup_keep_if(uint8_t *bytes, const uint8_t *otherwise, size_t n, uint32_t mask)
{
    const uint64_t wide = (uint64_t)mask << 32 | mask;
    for (size_t i = 0; i < n; i += 8) {
        /* The last word may overlap the one before, which does no harm. */
        const size_t at = i + 8 < n ? i : n - 8;
        const uint64_t kept = limbsmith_load64(bytes + at) & wide;
        limbsmith_store64(bytes + at, kept | (limbsmith_load64(otherwise + at) & ~wide));
    }
}
