"""Our instruction selection and register allocation, compiled, against the interpreter."""

import random
import sys
from dataclasses import replace

import pytest

from limbsmith.emit import assembly
from limbsmith.emit.functions import NO_STATE, Function, definition, signature
from limbsmith.emit.programs import program_body
from limbsmith.emit.sections import with_helpers
from limbsmith.ir.interpreter import run_program
from limbsmith.ir.ops import Op
from limbsmith.ir.program import Port, Program, first_malformed, needed_for
from limbsmith.schedule.back_ends import assemble
from limbsmith.targets import TARGETS
from limbsmith.toolchain.emulation import foreign_architecture
from limbsmith.toolchain.host import runs_here
from limbsmith.toolchain.loaded import buffer, load
from support.schemes import CLASSICS
from support.tools import loadable, missing

WORDS = 12
CONSTANTS = (0, 1, 38, 2**31, 2**32 - 1, 2**63 - 1, 2**64 - 1, 0x9E3779B97F4A7C15)
# At the edges of what one instruction can hold.
CONSTANTS += (4095, 4096, 2**64 - 19, 0x5555555555555555, 0xFFFF1234FFFF5678, 2**63 + 1)
FAULTS = {
    "x86": [("adc", "add"), ("cmovc", "cmovnc")],
    "a64": [("adcs", "adds"), ("csel", "csinc")],
}


@pytest.fixture(params=[name for name, target in TARGETS.items() if target.carry_flags])
def target(request):
    target = TARGETS[request.param]
    if not runs_here(target) and not foreign_architecture(target):
        missing(f"a CPU for {target.name}")
    return target


def random_program(rng, name, target):
    """Flags that outlive their chains, chains that break off, and more values than registers."""
    ops, words, flags = [], [], []

    def op(kind, width, *args, imm=0):
        ops.append(Op(len(ops), kind, width, args, imm))
        (words if width > 1 else flags).append(len(ops) - 1)
        return len(ops) - 1

    def pick(pool):
        return rng.choice(pool[-rng.choice((1, 2, 6, 200)) :])

    inputs = [Port(x, "limbs", tuple(op("input", 64) for _ in range(WORDS))) for x in "ab"]
    inputs.append(Port("lanes", "lanes", (op("input", 1),)))
    constants = [op("const", 64, imm=k) for k in CONSTANTS]
    for _ in range(rng.choice((10, 60, 150))):
        x, y, flag, k = pick(words), pick(words), pick(flags), rng.choice((1, 32, 63))
        y = rng.choice((y, y, rng.choice(constants)))
        args = (x, y, flag)[: rng.choice((2, 3, 3))]
        chain = rng.randrange(3) * (target.carry_flags > 1)
        match rng.randrange(12):
            case 0 | 1 | 2 | 3:
                op("adc", 64, *args, imm=chain), op("carry", 1, *args, imm=chain)
            case 4:
                op("sbb", 64, *args), op("borrow", 1, *args)
            case 5 | 6:
                op("mullo", 64, x, y), op("mulhi", 64, x, y)
            case 7:
                op("select", 64, flag, x, y)
            case 8:
                op("or", 64, op("shr", 64, x, imm=k), op("shl", 64, y, imm=64 - k))
            case 9:
                op("and", 64, x, rng.choice(constants)), op("bit", 1, x, imm=k)
            case 10:
                op(rng.choice(("add", "sub", "mul")), 64, x, y)
            case _:
                rng.choice((lambda: op("zext", 64, flag), lambda: op("is_zero", 1, x)))()  # noqa: B023
    results = (*words[-4:], *(rng.choice(words) for _ in range(WORDS - 4)))
    outputs = (Port("r", "limbs", results), Port("out", "lanes", (pick(flags),)))
    live = needed_for(ops, (*results, *outputs[1].words))
    kept = tuple(each for each in ops if each.out in live)
    assert first_malformed(kept) is None
    return Program(name, tuple(inputs), outputs, kept, assembly=True)


def disagreements(target, folder, count):
    rng, scheme = random.Random(target.name), CLASSICS[target.name]
    programs = [random_program(rng, f"p{number}", target) for number in range(count)]
    code = "".join(
        definition(
            Function("", signature(p.name, p.inputs, p.outputs, NO_STATE), program_body(p, scheme)),
            public=True,
        )
        for p in programs
    )
    opening = f"#include <stdint.h>\ntypedef struct {{ uint64_t opaque[{WORDS}]; }} t_t;\n"
    (folder / "p.c").write_text(opening + with_helpers(code, target).replace("@", "t"))
    loaded, wrong = load(loadable(target, folder / "p.c", flags="-O2"), target), set()
    for program in programs:
        for attempt in range(12):
            a, b = (
                [rng.choice((*CONSTANTS, *[rng.getrandbits(64)] * 4)) for _ in range(WORDS)]
                for _ in "ab"
            )
            expected = run_program(program, {"a": a, "b": b, "lanes": [attempt & 1]})
            x, y, apart = (
                buffer(b"".join(w.to_bytes(8, sys.byteorder) for w in ws)) for ws in (a, b, a)
            )
            r = (x, y, apart)[attempt % 3]
            out = loaded.call(f"t_{program.name}", r, x, y, attempt) & 0xFFFFFFFF
            if (list(memoryview(r.raw).cast("Q")), [out]) != (expected["r"], expected["out"]):
                wrong.add(program.name)
    return wrong


def test_random_programs_compile_to_their_meaning(target, tmp_path, campaign):
    count = {"quick": 100, "ci": 300, "full": 3000}[campaign]
    assert disagreements(target, tmp_path, count) == set()


@pytest.mark.parametrize("fault", [0, 1], ids=["carry", "selection"])
def test_a_wrong_instruction_is_caught(target, fault, tmp_path, monkeypatch):
    right, wrong = FAULTS[target.back_end][fault]

    def planted(*arguments):
        listing = assemble(*arguments)
        lines = [replace(x, mnemonic=wrong) if x.mnemonic == right else x for x in listing.lines]
        return replace(listing, lines=lines)

    monkeypatch.setattr(assembly, "assemble", planted)
    assert disagreements(target, tmp_path, 30)
