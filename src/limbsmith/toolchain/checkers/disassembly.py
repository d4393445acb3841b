"""Reads the machine code of another architecture, with its objdump."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.checkers.harness import Finding
from limbsmith.toolchain.emulation import Architecture, installed

_FUNCTION = re.compile(r"[0-9a-f]+ <([^.>][^>]*)>:")
_INSTRUCTION = re.compile(r"\s*[0-9a-f]+:\s+(.*)")
# Where there is no instruction for it, the compiler calls its own library to divide.
_DIVIDING_CALL = r"R_\w+ __(aeabi_u?[il]div(mod)?|u?(div|mod|divmod)[sdt]i[34])\b"


def _disassembly(
    architecture: Architecture, path: Path, *options: str
) -> Iterator[tuple[str, str]]:
    """Each instruction or relocation, after the name of its function."""
    command = [installed(architecture.objdump), "-dr", "--no-show-raw-insn", *options, str(path)]
    function = ""
    listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    for line in listing.splitlines():
        if found := _FUNCTION.fullmatch(line):
            function = found[1]
        elif found := _INSTRUCTION.fullmatch(line):
            yield function, " ".join(found[1].split())


def instruction_at(architecture: Architecture, path: Path, address: int) -> str:
    span = f"--start-address={address}", f"--stop-address={address + 8}"
    return next((text for _, text in _disassembly(architecture, path, *span)), "?")


def divisions(architecture: Architecture, path: Path) -> list[Finding]:
    """Every division or square root in an object file or an archive, whatever its operands."""
    code = list(_disassembly(architecture, path))
    if not code:
        raise CannotCheckError(f"{path.name} holds no machine code for {architecture.name}")
    pattern = re.compile(rf"({architecture.divisions}) |{_DIVIDING_CALL}")
    return [
        Finding("any", "an instruction takes a variable time", function, text)
        for function, text in code
        if pattern.match(text)
    ]
