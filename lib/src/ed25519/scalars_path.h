/* The path of scalars.c on one target. */

static void PATH(mul_add)(uint8_t *r, const uint8_t *a, const uint8_t *b, const uint8_t *c)
{
    FE(t) x;
    FE(t) y;
    FE(t) z;
    (void)FE(from_bytes)(&x, a);
    (void)FE(from_bytes)(&y, b);
    (void)FE(from_bytes)(&z, c);
    FE(mul)(&x, &x, &y);
    FE(add)(&x, &x, &z);
    FE(to_bytes)(r, &x);
}

static int PATH(is_canonical)(const uint8_t *a)
{
    FE(t) x;
    return FE(from_bytes)(&x, a) == 0;
}

static const struct path PATH(path) = {1, PATH(mul_add), PATH(is_canonical)};
