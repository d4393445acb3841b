"""Each constant-time checker catches planted faults, and names the function and the instruction."""

import re
import shlex
from pathlib import Path

import pytest

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.checkers.harness import build_harness
from limbsmith.toolchain.checkers.memcheck import memcheck
from limbsmith.toolchain.checkers.tracing import Tracer
from limbsmith.toolchain.compiler import find_compiler
from support.tools import need_stepper, tool

pytestmark = pytest.mark.xdist_group("checkers")
BRANCH, ACCESS, TIME = "a branch depends", "a memory access depends", "takes a variable time"
SCALAR = {
    "branch": rf"{BRANCH}.* `j\w+ .*` in case_branch\+",
    "table_index": rf"{ACCESS}.* `movzx .*\[.*\]` in case_table_index\+",
    "division": rf"{TIME}.* `div \w+` in case_division\+",
}
VECTOR = {
    "copy_length": "depends on a secret.* in (the C library|case_copy_length)",
    "avx2_gather": rf"{ACCESS}.* `vpgatherqq .*` in avx2_gather",
    "avx2_masked_load": rf"{ACCESS}.* `vpmaskmovq .*` in avx2_masked_load",
    "avx512_gather": rf"{ACCESS}.* `vpgatherqq zmm.*` in avx512_gather",
    "avx512_masked_load": rf"{ACCESS}.* `vmovdqu64 zmm\d+{{k\d}}{{z}},\[.*` in avx512_masked_load",
    "avx512_masked_store": rf"{ACCESS}.* `vmovdqu64 \[.*\]{{k\d}},zmm.*` in avx512_masked_store",
    "avx512_high_mask_bits": rf"{ACCESS}.* `vmovdqu32 .*` in sixteen_lanes",
    "avx512_branch": rf"{BRANCH}.* in avx512_branch",
}


def planted(folder, *flags):
    need_stepper()
    compiler = find_compiler(shlex.join([tool("gcc"), *flags]))
    return build_harness(compiler, folder / "planted.so", Path(__file__).with_name("planted.c"), [])


@pytest.fixture(scope="module")
def tracer(tmp_path_factory):
    return Tracer(planted(tmp_path_factory.mktemp("planted"), "-DWITH_AVX512"), 0)


@pytest.mark.parametrize(("case", "report"), (SCALAR | VECTOR).items(), ids=SCALAR | VECTOR)
def test_the_tracer_catches(tracer, case, report):
    assert re.search(report, str(tracer.leak(case)))


@pytest.mark.parametrize("case", [case for case in SCALAR | VECTOR if case != "division"])
def test_the_taint_catches(tracer, case):
    assert re.search((SCALAR | VECTOR)[case], str(tracer.steering(case)))


@pytest.mark.parametrize(
    "case",
    [
        "rare_branch",
        "rare_low_byte",
        "rare_second_byte",
        "rare_after_copies",
        "avx512_rare_branch",
        "avx512_rare_element",
    ],
)
def test_the_taint_catches_a_branch_that_none_of_the_traced_secrets_takes(tracer, case):
    assert tracer.leak(case) is None
    assert BRANCH in str(tracer.steering(case))


@pytest.mark.parametrize(
    "case",
    [
        "harmless_element",
        "harmless_high_mask_bits",
        "harmless_low_byte",
        "harmless_overwritten",
        "harmless_product",
        "harmless_residue",
        "harmless_avx512",
    ],
)
def test_the_tracer_passes(tracer, case):
    assert tracer.leak(case) is None
    assert tracer.steering(case) is None


def test_the_stack_scan_catches_a_secret_left_behind(tracer):
    assert tracer.stack_residue("harmless_residue") >= 30
    assert tracer.stack_residue("harmless_product") == 0


def test_memcheck_catches_a_branch_an_index_and_a_division(tmp_path):
    tool("valgrind")
    findings = memcheck(planted(tmp_path), 0)
    for report in SCALAR.values():
        assert any(re.search(report, str(finding)) for finding in findings), report
    assert not any("harmless" in str(finding) for finding in findings)


def test_memcheck_does_not_pass_code_that_it_cannot_run(tmp_path):
    tool("valgrind")
    with pytest.raises(CannotCheckError, match="cannot run this code"):
        memcheck(planted(tmp_path, "-DWITH_AVX512"), 0)
