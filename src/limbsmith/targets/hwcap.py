"""CPU detection where the system reports the hardware's capabilities as bits."""

HELPERS = {
    "@_hwcap_has": """\
#if defined(__linux__) || defined(__FreeBSD__)
#include <sys/auxv.h>
#endif

/* Whether the system reports all these bits, in its first and second word of capabilities. */
static inline int @_hwcap_has(unsigned long first, unsigned long second)
{
    unsigned long words[2] = {0, 0};
#if defined(__linux__)
    words[0] = getauxval(AT_HWCAP);
    words[1] = getauxval(AT_HWCAP2);
#elif defined(__FreeBSD__)
    (void)elf_aux_info(AT_HWCAP, &words[0], sizeof words[0]);
    (void)elf_aux_info(AT_HWCAP2, &words[1], sizeof words[1]);
#endif
    return (words[0] & first) == first && (words[1] & second) == second;
}
"""
}

# For each architecture, the word and the bit of each name that may be among `Target.cpu_flags`.
CAPABILITIES = {
    "arm": {"neon": (0, 12)},
    "aarch64": {"pmull": (0, 4), "lrcpc": (0, 15), "ilrcpc": (0, 26)},
    "ppc64le": {"vsx": (0, 7), "arch_3_00": (1, 23)},
    "s390x": {"vx": (0, 11), "vxe": (0, 13)},
}


def supported(architecture: str, flags: tuple[str, ...]) -> str:
    """On a system that reports nothing, the answer is no."""
    words = [0, 0]
    for word, bit in (CAPABILITIES[architecture][flag] for flag in flags):
        words[word] |= 1 << bit
    return f"@_hwcap_has({words[0]:#x}, {words[1]:#x})"
