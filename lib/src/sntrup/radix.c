/* Has the compiler work out the plans of radix.h. */
#include "radix.h"

#include "limbsmith.h"
#include "path.h"

/* For a radix m of up to 2^28: the bytes that it sheds, and the radix that is left. */
#define SHED(m) (((m) >= 16384) + ((m) > 16383 * 256))
#define LEFT(m) ((((m) - 1) >> (8 * SHED(m))) + 1)
/* 2^s, for a radix from 257 to 2^14. */
#define POWER(m) (128 << (((m) > 512) + ((m) > 1024) + ((m) > 2048) + ((m) > 4096) + ((m) > 8192)))

/* Level k of plan n is the constants n_COUNTk, n_Mk and n_LASTk; n_ATk bytes come before it. */
#define IS_EVEN(n, k) (1 - (n##_COUNT##k & 1))
#define SQUARE(n, k) (n##_M##k * n##_M##k)
#define LAST_JOINED(n, k) (n##_LAST##k * (IS_EVEN(n, k) ? n##_M##k : 1))
#define NEXT(n, k, next)                                                                           \
    enum {                                                                                         \
        n##_COUNT##next = (n##_COUNT##k + 1) / 2,                                                  \
        n##_LAST##next = LEFT(LAST_JOINED(n, k)),                                                  \
        n##_M##next = n##_COUNT##next > 1 ? LEFT(SQUARE(n, k)) : n##_LAST##next,                   \
        n##_AT##next = n##_AT##k + ((n##_COUNT##next - 1) * SHED(SQUARE(n, k))) +                  \
            SHED(LAST_JOINED(n, k))                                                                \
    };                                                                                             \
    _Static_assert(n##_M##next > 256 && n##_M##next < 16000 && n##_LAST##next < 16000,             \
                   "quotients stay below 2^14");
#define LEVEL(n, k, last_shed)                                                                     \
    {n##_COUNT##k,                                                                                 \
     n##_M##k,                                                                                     \
     n##_LAST##k,                                                                                  \
     SHED(SQUARE(n, k)),                                                                           \
     last_shed,                                                                                    \
     65536 / POWER(n##_M##k),                                                                      \
     131072 * POWER(n##_M##k) / n##_M##k}
#define JOINING(n, k, next) LEVEL(n, k, SHED(LAST_JOINED(n, k))),
#define EACH_LEVEL(X, n)                                                                           \
    X(n, 0, 1)                                                                                     \
    X(n, 1, 2)                                                                                     \
    X(n, 2, 3) X(n, 3, 4) X(n, 4, 5) X(n, 5, 6) X(n, 6, 7) X(n, 7, 8) X(n, 8, 9) X(n, 9, 10)

/* The digit that is left takes two bytes. */
#define PLAN(n, m, bytes)                                                                          \
    enum { n##_COUNT0 = P, n##_M0 = (m), n##_LAST0 = (m), n##_AT0 = 0 };                           \
    EACH_LEVEL(NEXT, n)                                                                            \
    _Static_assert(n##_COUNT10 == 1 && n##_AT10 + 2 == (bytes) && (bytes) <= RADIX_MOST_BYTES,     \
                   "the length is as specified");                                                  \
    const struct radix limbsmith_sntrup_##n = {bytes, {EACH_LEVEL(JOINING, n) LEVEL(n, 10, 2)}}

PLAN(whole, Q, LIMBSMITH_SNTRUP761_PUBLIC_BYTES);
PLAN(rounded, (Q + 2) / 3, LIMBSMITH_SNTRUP761_CIPHERTEXT_BYTES - 32);
