/* Prints 1/1, 1/4, 1/9 and so on, through the packed interface of a field named fe. */
#include <stdio.h>

#include "fe.h"

#define COUNT 11

int main(void)
{
    uint8_t zeros[COUNT][FE_BYTES] = {{0}};
    uint8_t x[COUNT][FE_BYTES] = {{0}};
    for (int i = 0; i < COUNT; i++) {
        x[i][0] = (uint8_t)(i + 1);
    }
    fe_sub_many(x[0], zeros[0], x[0], COUNT);
    fe_inv_many(x[0], x[0], COUNT);
    fe_sqr_many(x[0], x[0], COUNT);
    printf("%d %d\n", fe_supported(), FE_LANES);
    for (int i = 0; i < COUNT; i++) {
        for (int at = FE_BYTES - 1; at >= 0; at--) {
            printf("%02x", x[i][at]);
        }
        putchar('\n');
    }
    return 0;
}
