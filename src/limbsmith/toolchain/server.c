/* Calls the functions that it is linked with, on behalf of another process. See server.py.
 *
 * Every number is a uintptr_t. The server opens with the address of each slot. After that, a
 * request is three numbers: a command, an address and a count.
 *
 *     WRITE   that many bytes follow, and are stored at the address
 *     READ    that many bytes at the address are sent back
 *     CALL    that many arguments follow; the function's result is sent back
 *     FLUSH   what was held back is sent
 */
/* NOLINTNEXTLINE(*reserved-identifier,cert-dcl*): the C library's switch for MAP_ANONYMOUS. */
#define _DEFAULT_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

enum { WRITE, READ, CALL, FLUSH };
enum { ARGUMENTS = 8, SLOTS = 6, SLOT_BYTES = 1 << 20, GUARD_BYTES = 1 << 16 };

typedef uintptr_t word;
typedef word function(word, word, word, word, word, word, word, word);

/* Memory for one argument, between pages that fault. */
static word new_slot(void)
{
    uint8_t *start =
        mmap(NULL, SLOT_BYTES + (2 * GUARD_BYTES), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + GUARD_BYTES, SLOT_BYTES, PROT_READ | PROT_WRITE)) {
        return 0;
    }
    return (word)(start + GUARD_BYTES);
}

static int receive(void *data, size_t size)
{
    return fread(data, 1, size, stdin) == size;
}

static int reply(const void *data, size_t size)
{
    return fwrite(data, 1, size, stdout) == size;
}

static int call(function *callee, size_t count)
{
    word x[ARGUMENTS] = {0};
    if (count > ARGUMENTS || !receive(x, count * sizeof *x)) {
        return 0;
    }
    word result = callee(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]);
    return reply(&result, sizeof result);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): addresses arrive as numbers. */
static int serve(word command, word address, size_t count)
{
    switch (command) {
    case WRITE:
        return receive((void *)address, count);
    case READ:
        return reply((const void *)address, count);
    case CALL:
        return call((function *)address, count);
    default:
        return fflush(stdout) == 0;
    }
}
/* NOLINTEND(performance-no-int-to-ptr) */

int main(void)
{
    word slots[SLOTS];
    for (int i = 0; i < SLOTS; i++) {
        slots[i] = new_slot();
    }
    int alive = reply(slots, sizeof slots) && fflush(stdout) == 0;
    word request[3];
    while (alive && receive(request, sizeof request)) {
        alive = serve(request[0], request[1], request[2]);
    }
    return !alive;
}
