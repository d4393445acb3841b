/* Runs the cases of a harness under valgrind, with the secret marked as undefined:
 *
 *     valgrind ./memcheck HARNESS ITEMS CASE...
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

#include "cases.h"

int main(int argc, char **argv)
{
    /* NOLINTNEXTLINE(*.GenericTaint): loading what it is told to is this program's job. */
    void *harness = argc > 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (harness == NULL) {
        return 2;
    }
    uint8_t *their_secret = dlsym(harness, "secret");
    *(size_t *)dlsym(harness, "items") = strtoul(argv[2], NULL, 10);
    for (int i = 3; i < argc; i++) {
        void (*run)(void) = (void (*)(void))dlsym(harness, argv[i]);
        if (run == NULL) {
            return 2;
        }
        for (size_t at = 0; at < SECRET_BYTES; at++) {
            their_secret[at] = (uint8_t)((at * 167) + 13);
        }
        VALGRIND_PRINTF("%s %p\n", argv[i], (void *)run);
        VALGRIND_MAKE_MEM_UNDEFINED(their_secret, SECRET_BYTES);
        run();
    }
    return 0;
}
