/* Makes an ELF file of the study a whole program, for `limbsmith ise run` or qemu. It calls each
 * function that is timed, and exits with 0 if `SCALAR` times (`X`, `Y`) is (`KX`, `KY`). */

void fe_mul_wide(uint32_t *wide, const uint32_t *a, const uint32_t *b);
void fe_sqr_wide(uint32_t *wide, const uint32_t *a);
void fe_reduce(uint32_t *r, const uint32_t *wide);

enum { LINUX_EXIT = 4001 };

fe_t element;
uint32_t wide[2 * WORDS];

/* NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*): the linker's name. */
void __start(void)
{
    fe_add(&element, &element, &element);
    fe_mul(&element, &element, &element);
    fe_sqr(&element, &element);
#if HAS_PARTS
    fe_mul_wide(wide, element.opaque, element.opaque);
    fe_sqr_wide(wide, element.opaque);
    fe_reduce(element.opaque, wide);
#endif
    scalarmult((uint8_t *)X, (uint8_t *)Y, SCALAR);

    uint32_t differences = 0;
    for (int i = 0; i < WORDS; i++) {
        differences |= (X[i] ^ KX[i]) | (Y[i] ^ KY[i]);
    }
    register uint32_t status __asm__("$4") = differences != 0;
    register uint32_t number __asm__("$2") = LINUX_EXIT;
    __asm__ volatile("syscall" : : "r"(status), "r"(number));
}
