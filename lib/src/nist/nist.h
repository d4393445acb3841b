/* ECDH on y^2 = x^3 - 3x + b: what the curves and their targets share.
 *
 * The work is split in two, and encodings pass between the halves. The ends check and normalise
 * points, one at a time. The ladder multiplies, with an item in each lane. So a target needs only
 * the half at which it gains.
 */
#ifndef LIMBSMITH_NIST_H
#define LIMBSMITH_NIST_H

#include <stddef.h>
#include <stdint.h>

#include "sec1/sec1.h"
#include "secret.h"

#define NIST_MAX_LANES ((size_t)LIMBSMITH_IF_SMALL(1, 8))
/* This many items share an inversion. */
#define NIST_CHUNK ((size_t)LIMBSMITH_IF_SMALL(4, 32))
/* How many elements enter a ladder, and how many leave it. */
#define NIST_PORTS 4

/* Items that go through a ladder together. Bit i of a mask speaks for lane i. */
struct nist_group {
    /* Packed little-endian encodings. */
    uint8_t ports[NIST_PORTS][NIST_MAX_LANES * SEC1_MAX_BYTES];
    /* The mask of each step, from the last to the first: eight to a word, from its low byte. */
    uint64_t swaps[SEC1_MAX_BYTES + 1];
    /* Where the result is the second point, and where it is still to be negated. */
    uint8_t take_second, negate;
    size_t count;
};

/* The mask of the step that has so many after it. */
static inline uint8_t nist_swap(const struct nist_group *group, size_t step)
{
    return (uint8_t)(group->swaps[step >> 3] >> (8 * (step & 7)));
}

/* Packed items, of which a chunk's are all read before any output is written. */
struct nist_items {
    const struct nist_curve *curve;
    const uint8_t *secrets;
    const uint8_t *peers;
    size_t peer_len;
    uint8_t *out;
    /* Whether an output is a whole uncompressed point, and not just x. Then there is one item. */
    int whole;
};

/* One target's halves; `ends` may be NULL. `fewest` is the least number of items for which the
 * ladder, with its other lanes idle, still beats the ones below it. */
struct path {
    int exists;
    size_t lanes;
    size_t fewest;
    void (*ladder)(struct nist_group *group);
    /* Does 1 to NIST_CHUNK items, and leaves secrets on the stack. Each item gets a code, and an
     * output that is junk unless that is 0. */
    void (*ends)(const struct nist_items *items, int *codes, size_t n);
    /* Covers any ends with this ladder or a lower one. */
    void (*wipe_stack)(void);
};

struct nist_curve {
    const struct sec1_curve *keys;
    const struct path *const *paths;
};

/* The path whose ladder takes the next of `count` items. */
const struct path *limbsmith_nist_ladder_for(const struct nist_curve *curve, size_t count);

/* Adds a lane with this secret to a group that started as zeros. Returns LIMBSMITH_OK; or
 * LIMBSMITH_ERROR_INVALID_SECRET, without a branch, and then the lane multiplies by 1. */
int limbsmith_nist_add_scalar(struct nist_group *group, const struct nist_curve *curve,
                              const uint8_t *secret);

int limbsmith_nist_exchange(const struct nist_curve *curve, uint8_t *shared, int *status,
                            const uint8_t *secrets, const uint8_t *peers, size_t peer_len,
                            size_t n);
int limbsmith_nist_public(const struct nist_curve *curve, uint8_t *pub, const uint8_t *secret);

#endif
