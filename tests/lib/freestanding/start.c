/* All that stands in for a system and a C library, under qemu-arm. It runs the exercises of
 * ../hardship, which hold the known answers, and exits with 0 if all were right.
 *
 * Link with --wrap=limbsmith_system_rng: the exercises draw keys, once that has been seen to fail.
 */
#include "../hardship/hardship.h"

#undef memcpy
#undef memset

#define ARENA_BYTES ((size_t)1 << 20)

static _Alignas(8) uint8_t arena[ARENA_BYTES];
static size_t used;
static size_t exercises;
static int has_randomness;

static void leave(int status)
{
#if defined(__arm__)
    __asm__ volatile("mov r0, %0\n\tmovs r7, #1\n\tsvc 0" : : "r"(status) : "r0", "memory");
#endif
    (void)status;
    __builtin_trap();
}

/* The volatile pointers keep each loop from becoming a call to its own function. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the host's header is linted. */
void *memmove(void *out, const void *in, size_t n)
{
    volatile uint8_t *to = out;
    const int is_upward = (uintptr_t)out < (uintptr_t)in;
    for (size_t i = 0; i < n; i++) {
        const size_t at = is_upward ? i : n - 1 - i;
        to[at] = ((const uint8_t *)in)[at];
    }
    return out;
}

void *memcpy(void *restrict out, const void *restrict in, size_t n)
{
    return memmove(out, in, n);
}

void *memset(void *out, int byte, size_t n)
{
    volatile uint8_t *to = out;
    for (size_t i = 0; i < n; i++) {
        to[i] = (uint8_t)byte;
    }
    return out;
}

int memcmp(const void *a, const void *b, size_t n)
{
    const volatile uint8_t *one = a;
    const volatile uint8_t *other = b;
    for (size_t i = 0; i < n; i++) {
        if (one[i] != other[i]) {
            return one[i] - other[i];
        }
    }
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void require(int condition)
{
    if (!condition) {
        leave(1);
    }
}

void *guarded(size_t n, size_t gap, int at_end)
{
    (void)at_end;
    uint8_t *start = arena + used + gap;
    used += (n + gap + 7) & ~(size_t)7;
    require(used <= ARENA_BYTES);
    return start;
}

void enrol(exercise *each)
{
    each(1, 1, 0);
    each(6, 0, 0);
    exercises++;
}

static int counting(void *ctx, uint8_t *out, size_t n)
{
    static uint32_t state;
    (void)ctx;
    for (size_t i = 0; i < n; i++) {
        state = (state * 1103515245U) + 12345U;
        out[i] = (uint8_t)(state >> 24);
    }
    return 0;
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker's names. */
extern void (*const __init_array_start[])(void);
extern void (*const __init_array_end[])(void);
int __real_limbsmith_system_rng(void *ctx, uint8_t *out, size_t n);

int __wrap_limbsmith_system_rng(void *ctx, uint8_t *out, size_t n)
{
    return (has_randomness ? counting : __real_limbsmith_system_rng)(ctx, out, n);
}

void _start(void)
{
    static const uint8_t ZEROS[LIMBSMITH_X25519_PUBLIC_BYTES];
    static uint8_t pub[LIMBSMITH_X25519_PUBLIC_BYTES];
    static uint8_t secret[LIMBSMITH_X25519_SECRET_BYTES];

    require(memcmp(limbsmith_target(), "portable32", sizeof "portable32") == 0);
    require(limbsmith_x25519_keypair_with_rng(pub, secret, counting, NULL) == LIMBSMITH_OK);
    require(memcmp(pub, ZEROS, sizeof pub) != 0);
    require(limbsmith_x25519_keypair(pub, secret) == LIMBSMITH_ERROR_RANDOM);
    require(memcmp(pub, ZEROS, sizeof pub) == 0 && memcmp(secret, ZEROS, sizeof secret) == 0);
    has_randomness = 1;
    for (void (*const *each)(void) = __init_array_start; each != __init_array_end; each++) {
        (*each)();
    }
    leave(exercises > 0 ? 0 : 2);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */
