/* The address of a kernel, which -DKERNEL names. The linker then takes it from its archive. */
void KERNEL(void);

void (*const shim_kernel)(void) = KERNEL;
