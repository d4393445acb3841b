/* Linked with --wrap, this has the library choose as it would on a CPU that lacks ADX. */
#include "dispatch.h"

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker's names. */
int __real_limbsmith_may_run(limbsmith_level level);

int __wrap_limbsmith_may_run(limbsmith_level level)
{
    return level != LIMBSMITH_LEVEL_X86_ADX && __real_limbsmith_may_run(level);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */
