/* Every function of a generated field named fe, with all its operands secret. */
#include <string.h>

#include "cases.h"
#include "fe.h"

#define GROUP ((size_t)FE_LANES * FE_BYTES)
_Static_assert(4 * GROUP <= SECRET_BYTES, "two operands of two groups each");

static fe_t a, b, r;
static uint32_t word;
static uint8_t out[2 * GROUP];
static volatile unsigned sink;

static void load(void)
{
    sink = (unsigned)fe_from_bytes(&a, secret);
    sink = (unsigned)fe_from_bytes(&b, secret + GROUP);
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
CASE(sqrt, load(), sink = fe_sqrt(&r, &a))
CASE(is_zero, load(), sink = fe_is_zero(&a))
CASE(equal, load(), sink = fe_equal(&a, &b))
CASE(select, load(), fe_select(&r, &a, &b, word))
CASE(cswap, load(), fe_cswap(&a, &b, word))
CASE(add_many, fe_add_many(out, secret, secret + (2 * GROUP), items))
CASE(sub_many, fe_sub_many(out, secret, secret + (2 * GROUP), items))
CASE(mul_many, fe_mul_many(out, secret, secret + (2 * GROUP), items))
CASE(sqr_many, fe_sqr_many(out, secret, items))
CASE(inv_many, fe_inv_many(out, secret, items))
