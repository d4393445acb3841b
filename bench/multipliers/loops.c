/* The timed loops. Every contestant is called out of line, by the same machine code. */
#include <stddef.h>
#include <stdint.h>

typedef void multiply(void *r, const void *a, const void *b);

/* c = a b, n times: no call waits for another. */
void throughput(multiply *mul, void *a, void *b, void *c, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        mul(c, a, b);
    }
}

/* a = a^(2^n) for an even n: both factors of each call come from the call before. */
void latency(multiply *mul, void *a, void *b, void *c, size_t n)
{
    (void)b;
    for (size_t i = 0; i < n; i += 2) {
        mul(c, a, a);
        mul(a, c, c);
    }
}

/* The loop of Sanal and Hisil (2017): c = a b, then six word moves in memory among a, b and c.
 * The choice of moves is ours. They swap two words of a and b by way of c, so no call waits for
 * a product, and the words keep their places and hence their bounds.
 */
void shuffled(multiply *mul, void *a, void *b, void *c, size_t n)
{
    volatile uint64_t *x = a;
    volatile uint64_t *y = b;
    volatile uint64_t *z = c;
    for (size_t i = 0; i < n; i++) {
        mul(c, a, b);
        z[0] = x[0];
        z[1] = x[1];
        x[0] = y[0];
        x[1] = y[1];
        y[0] = z[0];
        y[1] = z[1];
    }
}

void dummy(void *r, const void *a, const void *b)
{
    (void)r;
    (void)a;
    (void)b;
}
