/* What the protocols need of edwards25519 and of the integers modulo the order l of its base point
 * B. Numbers are 32 bytes, little-endian. Points pass between targets as encodings.
 */
#ifndef LIMBSMITH_ED25519_GROUP_H
#define LIMBSMITH_ED25519_GROUP_H

#include <stddef.h>
#include <stdint.h>

#define BYTES ((size_t)32)

/* Makes a secret key's scalar a multiple of 8, with bit 254 as its highest. */
static inline void limbsmith_clamp25519(uint8_t *scalar)
{
    scalar[0] &= 0xf8;
    scalar[BYTES - 1] = (scalar[BYTES - 1] & 0x3f) | 0x40;
}

/* The encoding of scalar B. */
void limbsmith_edwards25519_base(uint8_t *point, const uint8_t *scalar);

/* For n packed scalars, which it clamps, the u of scalar B on the Montgomery curve. */
void limbsmith_edwards25519_base_u(uint8_t *us, const uint8_t *scalars, size_t n);

/* Whether a and r are canonical encodings of points that lack small order, and r = s B - h a.
 * s and h are below l. */
int limbsmith_edwards25519_equation_var(const uint8_t *r, const uint8_t *s, const uint8_t *h,
                                        const uint8_t *a);

/* r = a b + c modulo l, for any a, b and c. The caller wipes the stack below it. */
void limbsmith_sc25519_mul_add(uint8_t *r, const uint8_t *a, const uint8_t *b, const uint8_t *c);

/* r = a number of 64 bytes modulo l. The caller wipes the stack below it. */
void limbsmith_sc25519_reduce(uint8_t *r, const uint8_t *wide);

int limbsmith_sc25519_is_canonical(const uint8_t *a);

/* For h below l, finds u and v with u = sign v h modulo 8 l, where v is odd and below l. Nearly
 * always, both have about half the bits of l. Returns the sign, which is 1 or -1. */
int limbsmith_sc25519_fraction_var(uint8_t *u, uint8_t *v, const uint8_t *h);

#endif
