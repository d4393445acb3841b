"""SSE code stalls while the upper half of a vector register is in use, in our callers too."""

import platform
import re

import pytest

from support.tools import run, tool

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 has such halves")

WRITES_WIDE = re.compile(r"%[yz]mm(\d|1[0-5])(\{.*\})?$")


def returns_dirty(code):
    """Whether some way through the instructions, by address, returns with no vzeroupper."""
    following = dict(zip(code, list(code)[1:], strict=False))
    pending = [at for at, text in code.items() if WRITES_WIDE.search(text)]
    reached = set()
    while pending:
        at = pending.pop()
        if at in reached or at not in code or code[at] == "vzeroupper":
            continue
        reached.add(at)
        name, *operands = code[at].split()
        if name == "ret":
            return True
        pending += operands[:1] * name.startswith("j") + [following.get(at)] * (name != "jmp")
    return False


def dirty_functions(objects):
    listing = run(tool("objdump"), "--disassemble", "--no-show-raw-insn", objects)
    return [
        name
        for name, body in re.findall(r"<(\S+)>:\n((?:.+\n)+)", listing)
        if returns_dirty(dict(re.findall(r"(\w+):\t(.*?) *(?:#.*)?\n", body)))
    ]


@pytest.mark.xdist_group("library")
def test_every_function_clears_the_upper_halves(prefix):
    assert dirty_functions(prefix / "lib/liblimbsmith.a") == []


def test_one_way_out_without_clearing_is_caught(tmp_path):
    source = """
        clean: vpaddd %ymm0, %ymm0, %ymm1; vzeroupper; ret
        high: vpaddd %ymm0, %ymm0, %ymm17; ret
        dirty: vpaddd %ymm0, %ymm0, %ymm1; jz 1f; vzeroupper; 1: ret
    """
    (tmp_path / "a.s").write_text(source + "\n")
    run(tool("cc"), "-c", tmp_path / "a.s", "-o", tmp_path / "a.o")
    assert dirty_functions(tmp_path / "a.o") == ["dirty"]
