/* Every function of a generated field named fe, with all its operands secret. */
#include <string.h>

#include "cases.h"
#include "fe.h"

#define GROUP ((size_t)FE_LANES * FE_BYTES)
_Static_assert(GROUP + 64 <= SECRET_BYTES, "two different operands");

static fe_t a, b, r;
static uint32_t word;
static uint8_t x[2 * GROUP], y[2 * GROUP], out[2 * GROUP];
static volatile unsigned sink;

/* Four groups, from four places in the secret, which overlap if they must. */
static void pack(void)
{
    const size_t apart = 4 * GROUP <= SECRET_BYTES ? GROUP : (SECRET_BYTES - GROUP) / 3;
    memcpy(x, secret, GROUP);
    memcpy(x + GROUP, secret + apart, GROUP);
    memcpy(y, secret + (2 * apart), GROUP);
    memcpy(y + GROUP, secret + (3 * apart), GROUP);
}

static void load(void)
{
    pack();
    sink = (unsigned)fe_from_bytes(&a, x);
    sink = (unsigned)fe_from_bytes(&b, x + GROUP);
    memcpy(&word, secret, sizeof word);
}

CASE(from_bytes, load())
CASE(to_bytes, load(), fe_to_bytes(out, &a))
CASE(set_u32, load(), fe_set_u32(&r, word))
CASE(mul_u32, load(), fe_mul_u32(&r, &a, word))
CASE(add, load(), fe_add(&r, &a, &b))
CASE(sub, load(), fe_sub(&r, &a, &b))
CASE(mul, load(), fe_mul(&r, &a, &b))
CASE(neg, load(), fe_neg(&r, &a))
CASE(sqr, load(), fe_sqr(&r, &a))
CASE(inv, load(), fe_inv(&r, &a))
#ifndef FE_DEGREE
CASE(sqrt, load(), sink = fe_sqrt(&r, &a))
#endif
CASE(is_zero, load(), sink = fe_is_zero(&a))
CASE(equal, load(), sink = fe_equal(&a, &b))
CASE(select, load(), fe_select(&r, &a, &b, word))
CASE(cswap, load(), fe_cswap(&a, &b, word))
CASE(add_many, pack(), fe_add_many(out, x, y, items))
CASE(sub_many, pack(), fe_sub_many(out, x, y, items))
CASE(mul_many, pack(), fe_mul_many(out, x, y, items))
CASE(sqr_many, pack(), fe_sqr_many(out, x, items))
CASE(inv_many, pack(), fe_inv_many(out, x, items))
