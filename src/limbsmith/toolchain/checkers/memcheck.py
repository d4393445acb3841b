"""Constant time by valgrind's memcheck, which follows an undefined secret bit by bit.

It reports every branch and address that the secret can reach, whatever its value. It takes no
notice of a division, so the machine code is searched for variable-time instructions as well. It
cannot run AVX-512.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

import iced_x86

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.checkers.harness import Finding, Harness
from limbsmith.toolchain.compiler import CompileError, find_compiler
from limbsmith.toolchain.stepper.decoder import is_variable_time

_PROBLEMS = {
    "UninitCondition": "a branch depends on a secret",
    "UninitValue": "a memory access depends on a secret",
}


def memcheck(
    harness: Harness,
    items: int,
    environment: Mapping[str, str] | None = None,
    only: Sequence[str] = (),
) -> list[Finding]:
    """Runs all the cases, or `only` some."""
    valgrind = shutil.which("valgrind")
    if not valgrind:
        raise CannotCheckError("valgrind is not installed")
    with tempfile.TemporaryDirectory() as name:
        driver, report = Path(name, "memcheck"), Path(name, "report.xml")
        try:
            find_compiler().run(driver, Path(__file__).with_suffix(".c"), "-ldl")
        except CompileError:
            raise CannotCheckError("valgrind's headers are not installed") from None
        options = ["-q", "--leak-check=no", "--xml=yes", f"--xml-file={report}"]
        cases = [f"case_{case}" for case in only or harness.cases]
        done = subprocess.run(
            [valgrind, *options, str(driver), str(harness.path), str(items), *cases],
            env={**os.environ, **(environment or {})},
            capture_output=True,
            check=False,
        )
        if done.returncode:
            raise CannotCheckError(f"valgrind cannot run this code (exit status {done.returncode})")
        return [*_reported(harness, ElementTree.parse(report).getroot()), *variable_time(harness)]


def _reported(harness: Harness, root: ElementTree.Element) -> Iterator[Finding]:
    case, base = "", 0
    for entry in root:
        if entry.tag == "clientmsg":
            case, address = entry.findtext("text", "").strip().removeprefix("case_").split()
            base = int(address, 16) - harness.cases[case]
        elif entry.tag == "error" and case and not entry.findtext("kind", "").startswith("Leak"):
            offset = int(entry.findtext("stack/frame/ip", "0"), 16) - base
            function = harness.function_at(offset)
            code = harness.code(range(offset, offset + 15)) if "+" in function else b""
            instruction = str(iced_x86.Decoder(64, code, ip=offset).decode()) if code else "?"
            problem = _PROBLEMS.get(entry.findtext("kind", "")) or entry.findtext("what", "")
            yield Finding(case, problem, function, instruction)


def variable_time(harness: Harness) -> Iterator[Finding]:
    """Such instructions anywhere in the code, whether or not a case reaches them."""
    for _, span in harness.functions:
        for instruction in iced_x86.Decoder(64, harness.code(span), ip=span.start):
            if is_variable_time(instruction, exact_doubles=harness.exact_doubles):
                function = harness.function_at(instruction.ip)
                problem = "an instruction takes a variable time"
                yield Finding("any", problem, function, str(instruction))
