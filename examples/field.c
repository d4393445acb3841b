/* Uses a generated field, in every lane:
 *
 *     limbsmith gen 2^255-19 -t native -o out
 *     cc -O2 -I out examples/field.c out/fe.c -o field && ./field
 */
#include <stdio.h>

#include "fe.h"

int main(void)
{
    uint8_t bytes[FE_LANES][FE_BYTES] = {{0}};
    fe_t x;
    fe_t inverse;
    fe_t one;

    if (!fe_supported()) {
        puts("This CPU cannot run the target that the field was generated for.");
        return 1;
    }
    for (int lane = 0; lane < FE_LANES; lane++) {
        bytes[lane][0] = (uint8_t)(lane + 2);
    }
    (void)fe_from_bytes(&x, bytes[0]);
    fe_inv(&inverse, &x);
    fe_to_bytes(bytes[0], &inverse);
    for (int lane = 0; lane < FE_LANES; lane++) {
        printf("1/%d = 0x", lane + 2);
        for (int i = FE_BYTES - 1; i >= 0; i--) {
            printf("%02x", bytes[lane][i]);
        }
        putchar('\n');
    }

    fe_mul(&x, &x, &inverse);
    fe_set_u32(&one, 1);
    return fe_equal(&x, &one) == (1U << FE_LANES) - 1 ? 0 : 1;
}
