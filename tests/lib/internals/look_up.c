/* Exits with 0 if every look-up, in entries of every size, gives just what a plain copy does. */
#include "windows.h"

#define COUNT 5
#define MOST 300

int main(void)
{
    static uint8_t table[COUNT * MOST];
    for (size_t i = 0; i < sizeof table; i++) {
        table[i] = (uint8_t)(1 + (i * 37 % 251));
    }
    for (size_t bytes = 8; bytes <= MOST; bytes++) {
        for (uint32_t index = UINT32_MAX; index != COUNT + 1; index++) {
            uint8_t out[MOST + 2];
            uint8_t expected[MOST + 2];
            memset(out, 0xee, sizeof out);
            memset(expected, 0xee, sizeof expected);
            memset(expected + 1, 0, bytes);
            if (index < COUNT) {
                memcpy(expected + 1, table + (index * bytes), bytes);
            }
            limbsmith_look_up(out + 1, table, bytes, COUNT, index);
            if (memcmp(out, expected, sizeof out) != 0) {
                return 1;
            }
        }
    }
    return 0;
}
