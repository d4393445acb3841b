/* Exports functions that the library hides, for tests that need inputs which no caller can cause.
 */
#include "ed25519/group.h"
#include "sha512/sha512.h"
#include "windows.h"

void look_up(void *out, const void *table, size_t bytes, uint32_t count, uint32_t index)
{
    limbsmith_look_up(out, table, bytes, count, index);
}

/* Gives the hash the first `cut` bytes, and then the rest. */
void sha512(uint8_t *digest, const uint8_t *bytes, size_t n, size_t cut)
{
    limbsmith_sha512_state state;
    limbsmith_sha512_init(&state);
    limbsmith_sha512_update(&state, bytes, cut);
    limbsmith_sha512_update(&state, bytes + cut, n - cut);
    limbsmith_sha512_final(&state, digest);
}

void base(uint8_t *point, const uint8_t *scalar)
{
    limbsmith_edwards25519_base(point, scalar);
}

int equation(const uint8_t *r, const uint8_t *s, const uint8_t *h, const uint8_t *a)
{
    return limbsmith_edwards25519_equation_var(r, s, h, a);
}

void reduce(uint8_t *r, const uint8_t *wide)
{
    limbsmith_sc25519_reduce(r, wide);
}

int is_canonical(const uint8_t *a)
{
    return limbsmith_sc25519_is_canonical(a);
}

int fraction(uint8_t *u, uint8_t *v, const uint8_t *h)
{
    return limbsmith_sc25519_fraction_var(u, v, h);
}
