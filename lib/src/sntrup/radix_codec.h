/* The encoding of radix.h, over vector_halves.h. A joined pair is a high and a low half.
 *
 * Loops run in whole vectors, past the end of their data. Each level's last digit is done apart,
 * and written afterwards.
 */
#include "path.h"
#include "vector_halves.h"

/* Writes the low bytes of even + m odd, and returns the rest. */
VECTOR_INLINE halves join(uint8_t *out, halves even, halves odd, halves m, size_t shed)
{
    const halves product = odd * m;
    const halves low = product + even;
    const halves high = halves_high(odd, m) + ((product & ~low) >> 15);
    if (shed == 2) {
        HALVES_WRITE(out, low);
        return high;
    }
    VECTOR_HALF_NARROW(out, low & 255);
    return high << 8 | low >> 8;
}

VECTOR_FUNCTION static void encode(uint8_t *out, digits *d, const struct radix *radix)
{
    uint8_t bytes[RADIX_MOST_BYTES + RADIX_SLACK];
    uint8_t *at = bytes;
    uint32_t last = d->at[P - 1];

    for (size_t k = 0; k < RADIX_LEVELS; k++) {
        const struct radix_level level = radix->levels[k];
        const size_t pairs = (size_t)(level.count - 1) >> 1;
        if ((level.count & 1) == 0) {
            last = d->at[2 * pairs] + (last * level.m);
        }
        for (size_t i = 0; i < pairs; i += HALVES) {
            const halves a = halves_load(&d->at[2 * i]);
            const halves b = halves_load(&d->at[(2 * i) + HALVES]);
            halves_store(&d->at[i], join(at + (i * level.shed), HALVES_UNZIP(a, b, 0),
                                         HALVES_UNZIP(a, b, 1), HALVES_SPLAT(level.m), level.shed));
        }
        at += pairs * level.shed;
        at[0] = (uint8_t)last;
        at[1] = (uint8_t)(last >> 8);
        at += level.last_shed;
        last >>= 8 * level.last_shed;
    }
    memcpy(out, bytes, radix->bytes);
}

/* Puts the shed bytes back under `rest`, and stores remainder and quotient by turns. The quotient
 * is reduced, for bytes that no encoder writes.
 *
 * The top of the number, above bit s, is below 2^16. Cutting it there and rounding the reciprocal
 * each lose less than a half, so the estimate is the quotient or one less.
 */
VECTOR_INLINE void split(uint16_t *out, const uint8_t *in, halves rest,
                         const struct radix_level *level)
{
    const halves m = HALVES_SPLAT(level->m);
    const halves scale = HALVES_SPLAT(level->scale);
    const halves high = level->shed == 2 ? rest : rest >> 8;
    const halves low =
        level->shed == 2 ? HALVES_READ(in) : rest << 8 | (halves)VECTOR_HALF_WIDEN(in);
    const halves top = (high * scale) + halves_high(low, scale);
    const halves estimate = halves_high(top, HALVES_SPLAT(level->reciprocal)) >> 1;
    const halves remainder = low - (estimate * m);
    const halves room = m - 1 - remainder;
    const halves quotient = estimate + (room >> 15);
    halves_store_zipped(out, halves_reduce_once(remainder, m), halves_reduce_once(quotient, m));
}

/* x - m if that is not negative, and otherwise x. */
static inline uint32_t reduce_once(uint32_t x, uint32_t m)
{
    return x - (m & limbsmith_barrier(((x - m) >> 31) - 1));
}

/* Undoes a level for its last digit, and returns that. Its partner, if any, goes to *partner. */
static inline uint32_t split_last(uint16_t *partner, const uint8_t *in, uint32_t rest,
                                  const struct radix_level *level)
{
    const uint32_t shed_bits = 8U * level->last_shed;
    const uint32_t x =
        rest << shed_bits | ((in[0] | (uint32_t)in[1] << 8) & ((1U << shed_bits) - 1));
    const uint32_t estimate =
        (uint32_t)((uint64_t)x * level->scale >> 16) * level->reciprocal >> 17;
    const uint32_t remainder = x - (estimate * level->m);
    *partner = (uint16_t)reduce_once(remainder, level->m);
    return reduce_once(estimate + ((level->m - 1 - remainder) >> 31), level->last_m);
}

VECTOR_FUNCTION static void decode(digits *d, const uint8_t *in, const struct radix *radix)
{
    uint8_t bytes[RADIX_MOST_BYTES + RADIX_SLACK];
    const uint8_t *at = bytes + radix->bytes - 2;
    uint16_t partner;

    memcpy(bytes, in, radix->bytes);
    memset(bytes + radix->bytes, 0, RADIX_SLACK);
    memset(d->at, 0, 2 * (size_t)RADIX_SLACK);
    memset(&d->at[P - 1], 0, 2 * (size_t)(PADDED - P + 1));
    /* The last two bytes give a digit as their remainder. */
    (void)split_last(&partner, at, 0, &radix->levels[RADIX_LEVELS - 1]);
    uint32_t last = partner;
    for (size_t k = RADIX_LEVELS - 1; k-- > 0;) {
        const struct radix_level level = radix->levels[k];
        const size_t pairs = (size_t)(level.count - 1) >> 1;
        const uint8_t *const last_at = at - level.last_shed;
        at = last_at - (pairs * level.shed);
        /* From the top down, so that no digit is overwritten before it is read. */
        for (size_t i = (pairs + HALVES - 1) & ~(HALVES - 1); i > 0;) {
            i -= HALVES;
            split(&d->at[2 * i], at + (i * level.shed), halves_load(&d->at[i]), &level);
        }
        if ((level.count & 1) == 0) {
            last = split_last(&d->at[2 * pairs], last_at, last, &level);
        }
    }
    d->at[P - 1] = (uint16_t)last;
}
