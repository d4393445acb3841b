/* Secret keys of SEC 1: their range, and how they are drawn. */
#include "sec1.h"

#include "secret.h"

/* A working source is given up on less often than once in 2^128 calls. Where the order fills its
 * bytes, one draw in 2^32 is out of range. Elsewhere, up to half of them are. */
#define FEW_DRAWS 8
#define MANY_DRAWS 128

uint32_t limbsmith_sec1_subtract(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t bytes)
{
    uint32_t borrow = 0;
    for (size_t i = bytes; i-- > 0;) {
        const uint32_t difference = (uint32_t)a[i] - b[i] - borrow;
        out[i] = (uint8_t)difference;
        borrow = difference >> 31;
    }
    return borrow;
}

uint32_t limbsmith_sec1_in_range(const struct sec1_curve *curve, const uint8_t *secret)
{
    uint8_t junk[SEC1_MAX_BYTES];
    const uint32_t below = limbsmith_sec1_subtract(junk, secret, curve->order, curve->bytes);
    limbsmith_wipe(junk, sizeof junk);
    return below & ~(uint32_t)limbsmith_code_if_zero(secret, curve->bytes, 1);
}

int limbsmith_sec1_zero_if_failed(uint8_t *out, size_t length, int code)
{
    const int failed = -(int)limbsmith_barrier((uint32_t)code >> 31);
    for (size_t at = 0; at < length; at++) {
        out[at] &= (uint8_t)~failed;
    }
    return failed;
}

int limbsmith_sec1_draw(const struct sec1_curve *curve, uint8_t *pub, uint8_t *secret,
                        limbsmith_rng rng, void *ctx)
{
    const int draws = memcmp(curve->order, "\xff\xff\xff\xff", 4) == 0 ? FEW_DRAWS : MANY_DRAWS;
    uint8_t top_bits = 0xff;
    while (top_bits >> 1 >= curve->order[0]) {
        top_bits >>= 1;
    }
    for (int draw = 0; draw < draws && rng(ctx, secret, curve->bytes) == 0; draw++) {
        secret[0] &= top_bits;
        /* That a draw was thrown away says nothing about the one that is kept. */
        uint8_t keep = (uint8_t)limbsmith_sec1_in_range(curve, secret);
        limbsmith_declassify(&keep, sizeof keep);
        if (keep) {
            return LIMBSMITH_OK;
        }
    }
    limbsmith_wipe(secret, curve->bytes);
    limbsmith_wipe(pub, 1 + (2 * curve->bytes));
    return LIMBSMITH_ERROR_RANDOM;
}
