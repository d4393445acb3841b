/* What comes before and after the ladders of a chunk. path.h includes this. */

_Static_assert(FE_MACRO(LANES) == 1, "the ends take one item at a time");

#include "sec1/coordinates.h"

/* Tells whether an encoding is a point of the curve. If it is compressed, `base` may be that
 * point's negative, whose multiples have the same x. */
static int PATH(decode_var)(FE(ends_t) *base, const uint8_t *peer, size_t length)
{
    const int whole = sec1_is_whole_var(peer, length, BYTES);
    const int compressed = sec1_is_compressed_var(peer, length, BYTES);
    FE(t) x;
    FE(t) y;
    FE(t) square;

    if (!(whole || compressed) || !PATH(read)(&x, peer + 1)) {
        return 0;
    }
    FE(ends_enter)(base, &x, &x);
    FE(ends_cubic)(base, &square);
    if (whole ? !PATH(read)(&y, peer + 1 + BYTES) : !FE(sqrt)(&y, &square)) {
        return 0;
    }
    FE(ends_enter)(base, &x, &y);
    FE(sqr)(&y, &y);
    return FE(equal)(&y, &square) != 0;
}

/* The point (u / w, v / w). */
struct PATH(point) {
    FE(t) u, v, w;
};

/* Multiplies the items from `first` on, as many as one ladder takes, and returns how many. One that
 * is refused goes on with the base point or the scalar 1, so that w is never zero. */
static size_t PATH(group)(struct PATH(point) * points, int *codes, const struct nist_items *items,
                          size_t first, size_t n)
{
    const struct nist_curve *const curve = items->curve;
    const struct path *const path = limbsmith_nist_ladder_for(curve, n - first);
    const size_t count = n - first < path->lanes ? n - first : path->lanes;
    struct nist_group group = {0};
    FE(ends_t) bases[NIST_MAX_LANES];
    FE(t) ports[NIST_PORTS];

    for (size_t lane = 0, at = first; lane < count; lane++, at++) {
        FE(ends_t) *const base = &bases[lane];
        codes[at] = limbsmith_nist_add_scalar(&group, curve, items->secrets + (at * BYTES));
        if (!PATH(decode_var)(base, items->peers + (at * items->peer_len), items->peer_len)) {
            codes[at] = LIMBSMITH_ERROR_INVALID_POINT;
            (void)PATH(decode_var)(base, curve->keys->base, 1 + (2 * BYTES));
        }
        FE(ends_tangent)(base, &ports[0], &ports[1], &ports[2], &ports[3]);
        for (size_t i = 0; i < NIST_PORTS; i++) {
            FE(to_bytes)(group.ports[i] + (lane * BYTES), &ports[i]);
        }
    }
    path->ladder(&group);
    for (size_t lane = 0; lane < count; lane++) {
        struct PATH(point) *const point = &points[first + lane];
        for (size_t i = 0; i < NIST_PORTS; i++) {
            (void)FE(from_bytes)(&ports[i], group.ports[i] + (lane * BYTES));
        }
        FE(ends_point)(&bases[lane], &point->u, &point->v, &point->w, &ports[0], &ports[1],
                       &ports[2], &ports[3], (unsigned)group.take_second >> lane & 1,
                       (unsigned)group.negate >> lane & 1);
    }
    return count;
}

LIMBSMITH_NOINLINE static void PATH(ends)(const struct nist_items *items, int *codes, size_t n)
{
    struct PATH(point) points[NIST_CHUNK];
    FE(t) product;
    size_t first = 0;

    do {
        first += PATH(group)(points, codes, items, first, n);
    } while (first < n);
    /* Montgomery's trick: a point is scaled by all the w before it, so that the inverse of the
     * product up to its own w normalises it. */
    product = points[0].w;
    for (size_t i = 1; i < n; i++) {
        FE(mul)(&points[i].u, &points[i].u, &product);
        FE(mul)(&product, &product, &points[i].w);
    }
    FE(inv)(&product, &product);
    for (size_t i = n; i-- > 1;) {
        FE(mul)(&points[i].u, &points[i].u, &product);
        FE(mul)(&product, &product, &points[i].w);
        PATH(write)(items->out + (i * BYTES), &points[i].u);
    }
    FE(mul)(&points[0].u, &points[0].u, &product);
    if (items->whole) {
        FE(mul)(&points[0].v, &points[0].v, &product);
        items->out[0] = SEC1_UNCOMPRESSED;
        PATH(write)(items->out + 1 + BYTES, &points[0].v);
    }
    PATH(write)(items->out + (items->whole ? 1 : 0), &points[0].u);
}
