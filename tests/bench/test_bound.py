"""The port bound is what counting by hand gives."""

import ctypes
from functools import partial

import pytest

from bench.bound.counts import by_function, visits_of, work_in
from bench.bound.ports import limits, model_of
from bench.bound.work import SLOT, Work, works_of
from bench.figures.results import Absent
from bench.racing import contest
from limbsmith.crypto._timing import Timing
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import can_step
from limbsmith.toolchain.stepper.decoder import instruction_at

stepped = pytest.mark.skipif(not can_step(), reason="the stepper needs Linux and AVX2")

PASSES = 100
# A pass has three multiplications, a shift, an addition, a load and a store; then `dec` and `jnz`.
LOOP = """
    1: vpmuludq (%rsi), %ymm0, %ymm1
    vpmuludq %ymm0, %ymm0, %ymm2
    vpmuludq %ymm0, %ymm0, %ymm3
    vpsrlq $26, %ymm1, %ymm1
    vpaddq %ymm1, %ymm2, %ymm2
    vmovdqu %ymm2, (%rsi)
    {planted}
    dec %rdi
    jnz 1b
    ret"""
FUNCTIONS = {
    "plain": LOOP.format(planted=""),
    "planted": LOOP.format(planted="vpmuludq %ymm0, %ymm0, %ymm4"),
    "copies": LOOP.format(planted="vmovdqa %ymm0, %ymm4;" * 10),
    "caller": "call .Lplain; ret",
}
# What each takes beside its slot.
SORTED = {
    "vpmadd52luq (%rsi), %zmm1, %zmm2": "zmm load, zmm multiply",
    "vpaddq (%rsi){1to8}, %zmm1, %zmm2": "ymm load, zmm alu",
    "vpbroadcastq (%rsi), %zmm2": "ymm load",
    "vmovdqa64 %zmm1, (%rsi)": "zmm store",
    "vpermq %zmm1, %zmm2, %zmm3": "zmm shuffle",
    "vprold $7, %zmm1, %zmm2": "zmm alu",
    "vpxor %xmm1, %xmm1, %xmm2": "",
    "vpxor %xmm1, %xmm2, %xmm2": "ymm alu",
    "pclmulqdq $0, %xmm1, %xmm2": "pclmul multiply",
    "mulx (%rsi), %rax, %rbx": "scalar load, scalar bare multiply",
    "adox %rax, %rbx": "scalar flagged",
    "shld $13, %rax, %rbx": "scalar wide shift",
    "add %rax, (%rsi)": "scalar load, scalar store, scalar alu",
    "lea 8(%rsi), %rax": "scalar alu",
    "mov %rax, %rbx": "",
    "push %rax": "scalar store",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bound")
    bodies = FUNCTIONS | {f"sorted{i}": text for i, text in enumerate(SORTED)}
    (folder / "code.s").write_text(
        "".join(
            f".globl {name}; .type {name}, @function\n{name}: .L{name}: {body}\n"
            f".size {name}, . - {name}\n"
            for name, body in bodies.items()
        )
    )
    built = folder / "code.so"
    find_compiler().shared_library(built, folder / "code.s", "-Wl,-z,noexecstack")
    return ctypes.CDLL(str(built))


def call_of(function):
    return partial(function, ctypes.c_size_t(PASSES), ctypes.create_string_buffer(32))


def bound(function, model):
    return limits(work_in(visits_of(call_of(function))), model)[0]


@stepped
def test_every_pass_of_a_loop_is_counted(library):
    assert work_in(visits_of(call_of(library.plain))) == {
        SLOT: 7 * PASSES + 1,
        Work("ymm", "multiply"): 3 * PASSES,
        **{Work("ymm", kind): PASSES for kind in ("shift", "alu", "load", "store")},
        Work("scalar", "alu"): PASSES,
        Work("scalar", "load"): 1,
    }


@stepped
@pytest.mark.parametrize(
    ("function", "model", "cycles", "kinds"),
    [
        # Zen has two ports that multiply. Ice Lake's two must also do the shift.
        ("plain", "zen3", PASSES * 3 / 2, ("multiply",)),
        ("plain", "icelake", PASSES * 4 / 2, ("multiply", "shift")),
        ("planted", "zen3", PASSES * 4 / 2, ("multiply",)),
        ("planted", "icelake", PASSES * 5 / 2, ("multiply", "shift")),
        # A copy needs no port, but Zen 3 issues only six instructions a cycle.
        ("copies", "zen3", (PASSES * 17 + 1) / 6, ("slot",)),
    ],
)
def test_the_bound_is_that_of_the_busiest_ports(library, function, model, cycles, kinds):
    found = bound(library[function], model)
    assert (found.cycles, found.kinds) == (cycles, kinds)


@stepped
def test_instructions_are_sorted_by_their_work(library):
    def text(index):
        address = ctypes.cast(library[f"sorted{index}"], ctypes.c_void_p).value
        slot, *works = works_of(instruction_at(address))
        assert slot == SLOT
        return ", ".join(map(" ".join, works))

    assert {instruction: text(i) for i, instruction in enumerate(SORTED)} == SORTED


@stepped
def test_a_profile_gives_each_function_its_own_instructions(library):
    parts = by_function(visits_of(call_of(library.caller)))
    assert {name: sum(x.values()) for name, x in parts.items()} == {
        "plain": 8 * PASSES + 1,
        "caller": 2,
    }


@stepped
@pytest.mark.parametrize(
    ("cpu", "expected"),
    [
        # 150 cycles of two or three seconds, for ten items.
        ("EPYC (family 25, model 1)", {"(port bound, zen3 model)": Timing(30, 45)}),
        ("Xeon (family 6, model 85)", {"(port bound)": Absent("no model")}),
    ],
)
def test_a_row_has_the_bound_at_the_clock_of_its_run(library, monkeypatch, capsys, cpu, expected):
    monkeypatch.setattr(contest, "cpu_name", lambda: cpu)
    monkeypatch.setattr(contest, "clocked", lambda *_: ({}, Timing(2, 3)))
    row = contest.Contest(0, profiles=True).row("lap", {"limbsmith": call_of(library.plain)}, 10)
    assert row == expected
    assert ("30.0 multiply*, 10.0" in capsys.readouterr().out) == ("EPYC" in cpu)


@pytest.mark.parametrize(
    ("cpu", "model"),
    [
        ("Xeon (family 6, model 106)", "icelake"),
        ("EPYC (family 25, model 17)", "zen4"),
        ("EPYC (family 26, model 2)", "zen5"),
        ("aarch64 (implementer 0x41, part 0xd0c)", None),
    ],
)
def test_a_cpu_is_known_by_its_numbers(cpu, model):
    assert model_of(cpu) == model


@pytest.mark.parametrize("model", ["icelake", "zen3", "zen4", "zen5"])
def test_each_model_has_ports_for_every_kind_of_work(model):
    scalar = ("bare multiply", "low multiply", "flagged", "wide shift")
    units = ("ymm",) if model == "zen3" else ("ymm", "zmm")
    works = [Work("pclmul", "multiply"), *(Work("scalar", kind) for kind in scalar)]
    works += [Work(unit, kind) for unit in units for kind in ("multiply", "shuffle")]
    works += [Work(u, k) for u in ("scalar", *units) for k in ("alu", "shift", "load", "store")]
    assert all(limits({work: 1}, model)[0].cycles > 0 for work in works)
