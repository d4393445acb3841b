"""On each other architecture, the server and the checkers catch planted faults."""

import re
from pathlib import Path

import pytest

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.checkers.disassembly import divisions
from limbsmith.toolchain.checkers.emulated_tracing import EmulatedTracer, build_emulated_harness
from limbsmith.toolchain.compiler import Compiler
from limbsmith.toolchain.emulation import ARCHITECTURES, cross_compiler
from limbsmith.toolchain.loaded import buffer
from limbsmith.toolchain.server import CrashError, Emulated
from support.guards import guarded
from support.tools import ROOT, need_emulator

pytestmark = pytest.mark.xdist_group("emulation")
PLANTED = Path(__file__).with_name("planted_portable.c")


@pytest.fixture(scope="module", params=ARCHITECTURES.values(), ids=ARCHITECTURES)
def architecture(request):
    need_emulator(request.param)
    return request.param


@pytest.fixture(scope="module")
def harness(architecture, tmp_path_factory):
    compiler = Compiler((*cross_compiler(architecture).command, "-O2"))
    return build_emulated_harness(
        compiler, tmp_path_factory.mktemp("planted") / "cases", PLANTED, []
    )


@pytest.fixture(scope="module")
def tracer(harness, architecture):
    return EmulatedTracer(harness, architecture, 0)


@pytest.mark.parametrize(
    ("case", "report"),
    [
        ("branch", r"a branch depends.* `(b|j|cb|tb).*` in case_branch\+"),
        ("conditional_store", r"depends on a secret.* in case_conditional_store\+"),
        ("table_index", r"a memory access depends.* `(l|ic).*` in case_table_index\+"),
    ],
)
def test_the_tracer_catches(tracer, case, report):
    assert re.search(report, str(tracer.leak(case)))


def test_the_tracer_passes_harmless_code_and_tells_what_ran(tracer):
    assert tracer.leak("harmless_product") is None
    assert tracer.leak("harmless_residue") is None
    assert "copy_to_the_stack" in tracer.functions_run("harmless_residue")
    assert "copy_to_the_stack" not in tracer.functions_run("harmless_product")


def test_the_stack_scan_catches_a_secret_left_behind(tracer):
    assert tracer.stack_residue("harmless_residue") >= 30
    assert tracer.stack_residue("harmless_product") == 0


def test_the_search_finds_divisions_as_instructions_and_as_calls(architecture, tmp_path):
    folder = ROOT / "src/limbsmith/toolchain/checkers"
    code = cross_compiler(architecture).run(tmp_path / "a.o", "-c", "-I", folder, PLANTED)
    found = {finding.function for finding in divisions(architecture, code)}
    assert found == {"case_division", "case_wide_remainder"}
    with pytest.raises(CannotCheckError, match="no machine code"):
        divisions(architecture, PLANTED)


def test_the_server_catches_a_write_beside_a_buffer(harness, architecture):
    server, data = Emulated(harness.path, architecture), guarded(bytes(8), at_end=True, gap=100)
    server.call("poke", data, 7)
    assert data.raw == bytes(7) + b"\1"
    for at in (-1, 8):
        with pytest.raises(CrashError, match="outside a buffer"):
            server.call("poke", data, at)
    with pytest.raises(CannotCheckError, match="too long"):
        server.call("poke", buffer(bytes(1 << 20)), 0)


@pytest.mark.parametrize(("at_end", "at"), [(True, 8), (False, -1)])
def test_a_guard_page_stays_a_guard_page(harness, architecture, at_end, at):
    with pytest.raises(CrashError, match="crashed under qemu"):
        Emulated(harness.path, architecture).call("poke", guarded(bytes(8), at_end=at_end), at)
