"""What is particular to the x86-64 back end."""

import re

import pytest

from limbsmith.plan.choices import Choices
from limbsmith.targets import TARGETS
from limbsmith.toolchain.compiler import CompileError, Compiler
from limbsmith.toolchain.host import runs_here
from limbsmith.toolchain.loaded import LoadedField
from limbsmith.workflows.check.comparison import compare
from limbsmith.workflows.generate import generate
from support.primes import PRIMES
from support.tools import missing, run, tool


@pytest.fixture(params=[name for name, target in TARGETS.items() if target.back_end == "x86"])
def target(request):
    if not runs_here(TARGETS[request.param]):
        missing(f"a CPU for {request.param}")
    return TARGETS[request.param]


@pytest.mark.longer
def test_the_assembly_survives_every_way_of_compiling(target, tmp_path):
    """Six words need every register and the stack; a frame pointer must still be possible."""
    done = generate(hex(PRIMES["P-384"]), [target.name], tmp_path, "fe", Choices(product="comba"))
    source = (tmp_path / "fe.c").read_text()
    assert "%%r15" in source
    assert "%%rsp" in source
    assert "rbp" not in source
    for compiler in ("gcc", "clang"):
        for flags in ("-O0", "-O2 -fno-omit-frame-pointer", "-O3 -flto"):
            strict = (*flags.split(), "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
            if (compiler, flags) == ("clang", "-O3 -flto"):
                strict = (*strict, "-fno-lto")
            library = tmp_path / f"{compiler}{flags[:3]}.so"
            Compiler((tool(compiler),), strict).shared_library(library, tmp_path / "fe.c")
            assert compare(LoadedField(library, "fe", done.plans[0].module.scheme), 10)
        with pytest.raises(CompileError, match=r"error|Error"):
            Compiler((tool(compiler),), ("-masm=intel", "-c")).run(
                tmp_path / "a.o", tmp_path / "fe.c"
            )
        sanitized = ("-O0", "-fsanitize=address,undefined", "-c")
        Compiler((tool(compiler),), sanitized).run(tmp_path / "fe.o", tmp_path / "fe.c")


def test_a_product_modulo_a_mersenne_prime_takes_at_most_the_published_33_instructions(tmp_path):
    if not runs_here(TARGETS["x86-64"]):
        missing("x86-64")
    generate("2^127 - 1", ["x86-64"], tmp_path, "fe", Choices())
    Compiler((tool("gcc"),)).run(tmp_path / "fe.o", "-c", tmp_path / "fe.c")
    listing = run(tool("objdump"), "--disassemble=fe_mul", "--no-show-raw-insn", tmp_path / "fe.o")
    mnemonics = re.findall(r"^ +[0-9a-f]+:\s+(\w+)", listing, re.MULTILINE)
    assert "btr" in mnemonics
    assert 20 < mnemonics.index("ret") <= 33
