/* A freestanding MIPS32 program with what compilers make of ordinary C: recursion, a jump table,
 * narrow and unaligned accesses, division and long products. It prints its results. */
#include <stddef.h>
#include <stdint.h>

enum { SYSTEM_EXIT = 4001, SYSTEM_WRITE = 4004, COUNT = 40 };

long system_call(long first, const void *second, size_t third, long number);
void start(void) __asm__("__start");

__asm__(".text; .globl system_call; system_call: move $2, $7; syscall; jr $31");

static void print(uint32_t value)
{
    char text[9];
    for (int i = 0; i < 8; i++) {
        text[i] = "0123456789abcdef"[value >> (28 - (4 * i)) & 15];
    }
    text[8] = '\n';
    system_call(1, text, sizeof text, SYSTEM_WRITE);
}

static uint32_t crc32(const char *text)
{
    uint32_t crc = ~0U;
    for (; *text; text++) {
        crc ^= (uint8_t)*text;
        for (int i = 0; i < 8; i++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        }
    }
    return ~crc;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sort(int16_t *values, int count)
{
    if (count < 2) {
        return;
    }
    int below = 0;
    for (int i = 0; i < count; i++) {
        int16_t value = values[i];
        if (value <= values[count - 1]) {
            values[i] = values[below];
            values[below++] = value;
        }
    }
    sort(values, below - 1);
    sort(values + below, count - below);
}

static uint32_t mix(uint32_t state, int32_t value)
{
    switch (state % 7) {
    case 0:
        return (state / (uint32_t)(value | 1)) + 1;
    case 1:
        return (uint32_t)((int32_t)(state >> 1) % (value | 1)) ^ state << 3;
    case 2:
        return (uint32_t)((uint64_t)((int64_t)(int32_t)state * value) >> 20);
    case 3:
        return state << 9 | state >> 23;
    case 4:
        return state - (uint32_t)(int8_t)value;
    case 5:
        return state * 2654435761U;
    default:
        return ~state + (value < 0);
    }
}

static struct __attribute__((packed)) {
    uint8_t tag;
    volatile uint32_t state;
} unaligned = {1, 12345};

void start(void)
{
    static int16_t values[COUNT];
    static const char *volatile digits = "123456789";
    print(crc32(digits));
    for (int i = 0; i < COUNT; i++) {
        unaligned.state = (unaligned.state * 1103515245) + 12345;
        values[i] = (int16_t)(unaligned.state >> 16);
    }
    sort(values, COUNT);
    for (int i = 0; i < COUNT; i++) {
        unaligned.state = mix(unaligned.state, values[i]) + (uint32_t)values[i];
        print(unaligned.state);
    }
    system_call(unaligned.state & 63, NULL, 0, SYSTEM_EXIT);
}
