/* Arithmetic modulo the order of the base point. */
#include "edwards25519.h"
#include "group.h"
#include "paths.h"

struct path {
    int exists;
    void (*mul_add)(uint8_t *, const uint8_t *, const uint8_t *, const uint8_t *);
    int (*is_canonical)(const uint8_t *);
};

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "ed25519/scalars_path.h"
#include "sc25519_paths.h"

static const struct path *best_path(void)
{
    const struct path *path = NULL;
    LIMBSMITH_CHOOSE_PATH(path, 1)
    return path;
}

void limbsmith_sc25519_mul_add(uint8_t *r, const uint8_t *a, const uint8_t *b, const uint8_t *c)
{
    best_path()->mul_add(r, a, b, c);
}

void limbsmith_sc25519_reduce(uint8_t *r, const uint8_t *wide)
{
    limbsmith_sc25519_mul_add(r, wide + BYTES, limbsmith_edwards25519_radix, wide);
}

int limbsmith_sc25519_is_canonical(const uint8_t *a)
{
    return best_path()->is_canonical(a);
}
