/* The address of a kernel, which the library does not export. -DKERNEL names it. */
void KERNEL(void);

void (*const shim_kernel)(void) = KERNEL;
