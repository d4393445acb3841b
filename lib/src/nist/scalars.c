/* Turns a secret into the swaps of a ladder that meets no exceptional case.
 *
 * With n the order, let k be the secret or n minus it, whichever is below n/2. The ladder runs on
 * k + 3n, which always has two bits more than an encoding. It holds jP and -(j + 1)P for each
 * leading part j of that number, and fails only if one of them is zero. But the whole lies between
 * 3n and 3.5n, its half between 1.5n and 1.75n, and the other parts between 1 and 0.875n.
 */
#include "nist.h"
#include "secret.h"

/* Moves bit i of the low byte to the foot of byte i. */
static uint64_t spread(uint32_t bits)
{
    uint64_t x = bits & 0xff;
    x = (x | x << 28) & 0x0000000f0000000f;
    x = (x | x << 14) & 0x0003000300030003;
    return (x | x << 7) & 0x0101010101010101;
}

int limbsmith_nist_add_scalar(struct nist_group *group, const struct nist_curve *curve,
                              const uint8_t *secret)
{
    const size_t bytes = curve->keys->bytes;
    const size_t lane = group->count++;
    const uint32_t valid = limbsmith_barrier(0 - limbsmith_sec1_in_range(curve->keys, secret));
    uint8_t scratch[2][SEC1_MAX_BYTES];
    uint8_t *const negated = scratch[0];

    (void)limbsmith_sec1_subtract(negated, curve->keys->order, secret, bytes);
    const uint32_t negate =
        limbsmith_barrier(0 - limbsmith_sec1_subtract(scratch[1], negated, secret, bytes));

    /* A step swaps where its bit differs from the one above. So the low byte of `sum` is the one
     * before the byte that is being added. */
    uint32_t sum = 0;
    for (size_t i = 0; i < bytes; i++) {
        const size_t at = bytes - 1 - i;
        const uint32_t k = secret[at] ^ ((secret[at] ^ negated[at]) & negate);
        sum += ((k & valid) + ((uint32_t)(i == 0) & ~valid) + (3U * curve->keys->order[at])) << 8;
        if (i == 0) {
            group->take_second |= (uint8_t)((~sum >> 8 & 1) << lane);
        } else {
            group->swaps[i - 1] |= spread(sum ^ sum >> 1) << lane;
        }
        sum >>= 8;
    }
    sum ^= sum >> 1;
    group->swaps[bytes - 1] |= spread(sum) << lane;
    group->swaps[bytes] |= spread(sum >> 8) << lane;
    group->negate |= (uint8_t)((negate & 1) << lane);
    return -(int)limbsmith_barrier(~valid & 1) & LIMBSMITH_ERROR_INVALID_SECRET;
}
