"""What this machine's CPU is, and which targets it runs."""

import ctypes
import platform
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

from limbsmith.targets import TARGETS
from limbsmith.targets.features import prime_target
from limbsmith.targets.hwcap import CAPABILITIES
from limbsmith.targets.target import Target

_OTHER_NAMES = {"arm64": "aarch64", "amd64": "x86_64"}
_POINTER_BITS = sys.maxsize.bit_length() + 1
_AT_HWCAP, _AT_HWCAP2 = 16, 26


def architecture() -> str:
    """This process's, as `Target.architecture` has it. A 64-bit Arm kernel may run 32-bit code."""
    machine = platform.machine().lower()
    machine = _OTHER_NAMES.get(machine, machine)
    is_arm = machine.startswith("arm") or (machine == "aarch64" and _POINTER_BITS == 32)
    return "arm" if is_arm else machine


@cache
def _description() -> str:
    """The system's account of the CPU. It leaves out features whose registers it does not save."""
    try:
        if sys.platform == "darwin":
            return subprocess.check_output(["/usr/sbin/sysctl", "machdep.cpu"], text=True)
        return Path("/proc/cpuinfo").read_text(errors="replace")
    except (OSError, subprocess.CalledProcessError):
        return ""


def _capabilities() -> tuple[int, int]:
    """The two words in which Linux tells a process what the CPU has."""
    if sys.platform != "linux":
        return 0, 0
    getauxval = ctypes.CFUNCTYPE(ctypes.c_ulong, ctypes.c_ulong)(("getauxval", ctypes.CDLL(None)))
    return getauxval(_AT_HWCAP), getauxval(_AT_HWCAP2)


def _entries(pattern: str) -> list[str]:
    return re.findall(rf"^(?:{pattern})[ \t]*: *(.*)$", _description(), re.MULTILINE)


def cpu_name() -> str:
    """With whichever numbers tell the core: many machines give no name."""
    names = _entries(r"model name|machdep\.cpu\.brand_string|cpu|vendor_id(?=.*IBM)")
    name = names[0] if names else architecture()
    for keys in (("cpu family", "model"), ("CPU implementer", "CPU part")):
        if all(map(_entries, keys)):
            # An Arm chip may have cores of several kinds.
            values = ("/".join(dict.fromkeys(_entries(key))) for key in keys)
            numbers = (f"{key.split()[-1]} {x}" for key, x in zip(keys, values, strict=True))
            return f"{name} ({', '.join(numbers)})"
    found = re.search(r"^processor \d+:.*machine = (\w+)", _description(), re.MULTILINE)
    return f"{name} (machine {found[1]})" if found else name


def cpu_flags() -> frozenset[str]:
    """From the bits that generated code tests, where there are such: POWER lists no flags."""
    if bits := CAPABILITIES.get(architecture()):
        words = _capabilities()
        return frozenset(name for name, (word, bit) in bits.items() if words[word] >> bit & 1)
    return _listed_flags(_description())


@cache
def _listed_flags(description: str) -> frozenset[str]:
    pattern = r"^(?:flags|Features|machdep\.cpu\.\w*features)\s*:(.*)$"
    return frozenset(" ".join(re.findall(pattern, description, re.MULTILINE)).lower().split())


def is_of_this_machine(target: Target) -> bool:
    """Whether the target is portable or of this architecture, even if this CPU lacks it."""
    return target.architecture in ("", architecture())


def local_targets() -> dict[str, Target]:
    """The targets that some CPU of this architecture runs, from the lowest level up."""
    return {name: target for name, target in TARGETS.items() if is_of_this_machine(target)}


def runs_here(target: Target) -> bool:
    wide_enough = target.cell_bits <= _POINTER_BITS
    is_real = is_of_this_machine(target) and not target.extensions
    return wide_enough and is_real and cpu_flags().issuperset(target.cpu_flags)


def can_step() -> bool:
    """Whether the stepper works here. It can then run the AVX-512 targets too."""
    return sys.platform == "linux" and architecture() == "x86_64" and "avx2" in cpu_flags()


def native_target() -> Target:
    return max(filter(runs_here, TARGETS.values()), key=lambda target: target.level)


def resolve_target(name: str) -> Target:
    return native_target() if name.strip().lower() == "native" else prime_target(name)
