/* The emulated operations on doubles. Each element goes through the scalar form of its instruction,
 * which rounds, and chooses among NaNs, in the same way. */
#include "avx512.h"

typedef union {
    uint64_t bits;
    double value;
} real;

#define SCALAR(name, d, a, b) __asm__(name " %2, %1, %0" : "+x"(d) : "x"(a), "x"(b))
#define FUSED(operation, name)                                                                     \
    case operation##132:                                                                           \
        SCALAR(name "132sd", d, a, b);                                                             \
        break;                                                                                     \
    case operation##213:                                                                           \
        SCALAR(name "213sd", d, a, b);                                                             \
        break;                                                                                     \
    case operation##231:                                                                           \
        SCALAR(name "231sd", d, a, b);                                                             \
        break

static double whole(double x, uint64_t mode)
{
    switch (mode & 4 ? 4 : mode & 3) {
    case 0:
        SCALAR("vroundsd $8,", x, x, x);
        break;
    case 1:
        SCALAR("vroundsd $9,", x, x, x);
        break;
    case 2:
        SCALAR("vroundsd $10,", x, x, x);
        break;
    case 3:
        SCALAR("vroundsd $11,", x, x, x);
        break;
    default:
        SCALAR("vroundsd $12,", x, x, x);
    }
    return x;
}

/* The top four bits of the immediate say how many bits to keep after the point. */
static double rounded(double x, uint64_t immediate)
{
    const int may_have_fraction = x > -0x1p52 && x < 0x1p52;
    const double scale = may_have_fraction ? (double)(1U << (immediate >> 4)) : 1;
    return whole(x * scale, immediate) / scale;
}

static uint64_t truncated(double x)
{
    uint32_t result = 0;
    __asm__("vcvttsd2si %1, %0" : "=r"(result) : "x"(x));
    return result;
}

static double double_of(const vector *v, uint64_t i)
{
    return (real){.bits = v->words[i]}.value;
}

uint64_t in_doubles(const struct context *c, uint64_t i)
{
    double d = double_of(&c->x[0], i);
    const double a = double_of(&c->x[1], i);
    const double b = double_of(&c->x[2], i);
    switch (c->operation) {
    case TRUNCATE:
        return truncated(a);
    case TO_DOUBLE:
        d = (int32_t)c->x[1].halves[i];
        break;
    case ROUND:
        d = rounded(a, c->in->operands[2].number);
        break;
    case ADD_DOUBLES:
        SCALAR("vaddsd", d, a, b);
        break;
    case SUB_DOUBLES:
        SCALAR("vsubsd", d, a, b);
        break;
    case MUL_DOUBLES:
        SCALAR("vmulsd", d, a, b);
        break;
        FUSED(FMADD, "vfmadd");
        FUSED(FNMADD, "vfnmadd");
        FUSED(FMSUB, "vfmsub");
        FUSED(FNMSUB, "vfnmsub");
    default:
        break;
    }
    return (real){.value = d}.bits;
}
