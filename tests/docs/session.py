"""`python -m docs.session PAGE` runs a page's blocks in order, in the current folder.

Python blocks and doctests share one namespace. Each shell block starts in this folder, with the
variables that the earlier ones exported.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from docs.pages import PageError, blocks
from docs.stand_ins import STAND_INS

# -e passes over a failure after ! or on the left of &&, so each such line gets a test of its own.
_UNGUARDED = re.compile(r"(^ *! |&&)(.*(\\|\||&&)\n|\n)*.*\n", re.MULTILINE)


class Session:
    def __init__(self, page, exports):
        self.page = page
        self.exports = shlex.quote(str(exports))
        self.names = {"__name__": "__main__"}

    def run(self, block):
        """Whether the block succeeded. If not, it has said why."""
        if block.title:
            Path(block.title).parent.mkdir(parents=True, exist_ok=True)
            Path(block.title).write_text(block.text)
            return True
        ways = {
            "sh": self._shell,
            "python": self._script,
            "pycon": self._doctest,
            "c": self._header,
        }
        return block.language == "text" or ways[block.language](block)

    def _shell(self, block):
        stand_in = f"command {shlex.quote(sys.executable)} -m docs.stand_ins"
        lines = [
            *(f'{name}() {{ {stand_in} {name} "$@"; }}' for name in STAND_INS),
            f". {self.exports}",
            _UNGUARDED.sub(r"\g<0>(exit $?)\n", block.text),
            f"(export -n PWD; export -p) >{self.exports}",
        ]
        command = ["bash", "-e", "-c", "\n".join(lines)]
        return subprocess.run(command, stdin=subprocess.DEVNULL, check=False).returncode == 0

    def _script(self, block):
        try:
            exec(compile("\n" * block.line + block.text, self.page, "exec"), self.names)
        except Exception:
            traceback.print_exc()
            return False
        return True

    def _doctest(self, block):
        test = doctest.DocTestParser().get_doctest(block.text, {}, "", str(self.page), block.line)
        test.globs = self.names
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        result = doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False)
        return result.attempted and not result.failed

    def _header(self, block):
        """Declarations must agree with the library's header, or that of a field made here."""
        headers = [Path(os.environ["PREFIX"], "include/limbsmith.h"), *Path().glob("fe.h")]
        known = "".join(header.read_text() for header in headers)
        for name in re.findall(r"\b((?:limbsmith|fe)_\w+)\(", block.text):
            if f"{name}(" not in known:
                print(f"no header declares {name}", file=sys.stderr)
                return False
        included = [f"-include{header}" for header in headers]
        command = ["cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", *included, "-xc", "-"]
        return subprocess.run(command, input=block.text, text=True, check=False).returncode == 0


def main(page):
    with tempfile.NamedTemporaryFile() as exports:
        session = Session(page, exports.name)
        for block in blocks(page):
            if not session.run(block):
                raise PageError(page, block.line, "this example failed")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except PageError as error:
        sys.exit(str(error))
