/* Key pairs, with one inversion in each ring for a whole batch (Montgomery's trick).
 *
 * There are three passes. Between them, what a key needs waits in its own secret key, so a batch of
 * any size takes the same stack, and no secret passes through a public key's buffer:
 *
 *     after pass    in place of 1/g    in place of the public key
 *     1, upward     g                  the product of the g's before it, modulo 3
 *     2, downward   1/g                g times the product of the f's after it, modulo Q
 *     3, upward     1/g                g / (3f)
 */
#include <string.h>

#include "cofactors.h"
#include "secret.h"
#include "sntrup.h"

/* Of random polynomials, about one in 3^19 has no inverse. So many in a row mean a stuck source. */
#define MAX_DRAWS 64

struct batch {
    /* The running products, or their inverses. */
    polynomial of_g, of_f;
    polynomial a, b;
    const struct sntrup_version *version;
    sntrup_path path;
    struct sntrup_source *source;
};

/* Draws g into `a`. */
LIMBSMITH_NOINLINE static int draw_g(struct batch *batch)
{
    sample random;
    if (limbsmith_sntrup_draw(batch->source, &random, SAMPLE_BYTES)) {
        return -1;
    }
    batch->path->sample_small(&batch->a, &random);
    return 0;
}

LIMBSMITH_NOINLINE static int draw_the_rest(struct batch *batch, uint8_t *sk)
{
    const struct sntrup_version *const version = batch->version;
    sample random;
    if (limbsmith_sntrup_draw(batch->source, &random, SAMPLE_BYTES)) {
        return -1;
    }
    batch->path->sample_short(sk + F_AT, &random, version->order);
    if (version->rejection_bytes > 0) {
        if (limbsmith_sntrup_draw(batch->source, &random, version->rejection_bytes)) {
            return -1;
        }
        memcpy(sk + PUBLIC_AT + version->public_bytes, random.at, version->rejection_bytes);
    }
    return 0;
}

/* 1 if `a` has an inverse modulo 3. */
static uint32_t is_unit(struct batch *batch)
{
    const sntrup_path path = batch->path;
    uint32_t all = 1;
    for (size_t i = 0; i < FACTORS; i++) {
        path->decode_small(&batch->b, COFACTORS[i]);
        path->mul_mod3(&batch->b, &batch->b, &batch->a);
        all &= limbsmith_barrier(0 - path->weight(&batch->b)) >> 31;
    }
    return all;
}

/* Pass 1. What to ask of the source next depends on whether g has an inverse, so each g is tested
 * at once. The last one's test is the inversion of the whole product. */
static int draw_key(struct batch *batch, uint8_t *sk, int is_first, int is_last)
{
    const sntrup_path path = batch->path;
    if (!is_first) {
        path->encode_small(sk + PUBLIC_AT, &batch->of_g);
    }
    for (int draw = 0; draw < MAX_DRAWS && draw_g(batch) == 0; draw++) {
        path->encode_small(sk + V_AT, &batch->a);
        if (!is_first) {
            path->mul_mod3(&batch->a, &batch->a, &batch->of_g);
        }
        /* That a draw was thrown away says nothing about the one that is kept. */
        uint8_t keep =
            (uint8_t)(is_last ? path->invert_mod3(batch->a.at, batch->a.at) : is_unit(batch));
        limbsmith_declassify(&keep, sizeof keep);
        if (keep) {
            batch->of_g = batch->a;
            return draw_the_rest(batch, sk);
        }
    }
    return -1;
}

/* Puts `a` in place of the public key. */
LIMBSMITH_NOINLINE static void put(struct batch *batch, uint8_t *sk)
{
    digits d;
    batch->path->lift(&d, &batch->a);
    batch->version->whole.encode(batch->path, sk + PUBLIC_AT, &d);
}

LIMBSMITH_NOINLINE static void take(struct batch *batch, const uint8_t *sk)
{
    digits d;
    batch->version->whole.decode(batch->path, &d, sk + PUBLIC_AT);
    batch->path->centre(&batch->a, d.at, 1, 0);
}

/* Pass 2. `of_g` inverts the g's up to this key's, and `of_f` is the product of the f's after it.
 */
static void invert_g(struct batch *batch, uint8_t *sk, int is_first, int is_last)
{
    const sntrup_path path = batch->path;
    path->decode_small(&batch->a, sk + V_AT);
    if (is_first) {
        path->encode_small(sk + V_AT, &batch->of_g);
    } else {
        path->decode_small(&batch->b, sk + PUBLIC_AT);
        path->mul_mod3(&batch->b, &batch->b, &batch->of_g);
        path->encode_small(sk + V_AT, &batch->b);
        path->mul_mod3(&batch->of_g, &batch->of_g, &batch->a);
    }
    if (is_last) {
        path->decode_small(&batch->of_f, sk + F_AT);
    } else {
        path->mul_small(batch->a.at, batch->of_f.at, batch->a.at);
        path->decode_small(&batch->b, sk + F_AT);
        path->mul_small(batch->of_f.at, batch->of_f.at, batch->b.at);
    }
    put(batch, sk);
}

/* Pass 3. `of_f` inverts 3 times the f's from this key's on. */
static void divide_by_f(struct batch *batch, uint8_t *sk, int is_last)
{
    const sntrup_path path = batch->path;
    take(batch, sk);
    (is_last ? path->mul_small : path->mul)(batch->a.at, batch->of_f.at, batch->a.at);
    put(batch, sk);
    if (!is_last) {
        path->decode_small(&batch->b, sk + F_AT);
        path->mul_small(batch->of_f.at, batch->of_f.at, batch->b.at);
    }
}

LIMBSMITH_NOINLINE int limbsmith_sntrup_make_keys(const struct sntrup_version *version,
                                                  sntrup_path path, uint8_t *pks, uint8_t *sks,
                                                  size_t n, struct sntrup_source *source)
{
    const size_t size = version->secret_bytes;
    struct batch batch;
    batch.version = version;
    batch.path = path;
    batch.source = source;

    for (size_t i = 0; i < n; i++) {
        if (draw_key(&batch, sks + (i * size), i == 0, i == n - 1)) {
            return -1;
        }
    }
    for (size_t i = n; i-- > 0;) {
        invert_g(&batch, sks + (i * size), i == 0, i == n - 1);
    }
    /* Modulo Q the ring is a field, and no f is zero. */
    path->centre(&batch.of_f, batch.of_f.at, 3, HALF_Q + Q);
    (void)path->invert(batch.of_f.at, batch.of_f.at);
    for (size_t i = 0; i < n; i++) {
        uint8_t *const sk = sks + (i * size);
        divide_by_f(&batch, sk, i == n - 1);
        memcpy(pks + (i * version->public_bytes), sk + PUBLIC_AT, version->public_bytes);
    }
    if (version->complete != NULL) {
        version->complete(sks, n);
    }
    return 0;
}
