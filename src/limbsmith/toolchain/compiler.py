"""Runs the C compiler."""

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from limbsmith.errors import InputError, LimbsmithError


class CompileError(LimbsmithError):
    """The compiler refused. The message holds what it said."""


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    flags: tuple[str, ...] = ("-O2",)

    def run(self, output: Path, *arguments: str | Path) -> Path:
        """Compiles the sources among the arguments, and links unless they say otherwise."""
        line = [*self.command, *self.flags, *map(str, arguments), "-o", str(output)]
        done = subprocess.run(line, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode:
            raise CompileError(f"{shlex.join(self.command)} failed:\n{done.stderr.strip()[-4000:]}")
        return output

    def shared_library(self, output: Path, *arguments: str | Path) -> Path:
        return self.run(output, "-shared", "-fPIC", *arguments)

    def try_out(self, folder: Path, *options: str) -> Path:
        """Builds an empty program, so that a mistyped flag is refused ahead of the slow work."""
        (folder / "empty.c").write_text("int main(void) { return 0; }\n")
        try:
            return self.run(folder / "empty", *options, folder / "empty.c")
        except CompileError as error:
            cause = " ".join(str(error).splitlines()[:2])
            raise InputError(f"the compiler does not work with these flags: {cause}") from None


def find_compiler(command: str | None = None, flags: str = "-O2") -> Compiler:
    """The given command, or else $CC, or else `cc`. Both texts are split as a shell would."""
    try:
        words, options = shlex.split(command or os.environ.get("CC") or "cc"), shlex.split(flags)
    except ValueError as error:
        raise InputError(f"cannot read the compiler's command or flags: {error}") from None
    if not words or not shutil.which(words[0]):
        raise InputError(f"there is no C compiler {' '.join(words[:1])!r}: install one, or name it")
    return Compiler(tuple(words), tuple(options))
