"""NEON selection, scheduling and allocation: compiled and emulated, against the interpreter."""

import random
import re
import struct
from dataclasses import replace

import pytest

from limbsmith.emit.assembly import armv7
from limbsmith.emit.functions import NO_STATE, Function, State, definition, signature
from limbsmith.emit.programs import program_body
from limbsmith.emit.sections import with_helpers
from limbsmith.ir.interpreter import run_program
from limbsmith.ir.ops import Op, picked, picking
from limbsmith.ir.program import Port, Program, first_malformed, needed_for
from limbsmith.ir.routine import Call, Repeat, Routine
from limbsmith.plan.choices import Choices
from limbsmith.schedule.armv7.cores import CORTEX_A7
from limbsmith.schedule.armv7.listing import assemble, cycles_per_call
from limbsmith.schedule.order import FULL_EFFORT, schedule
from limbsmith.targets import TARGETS
from limbsmith.toolchain.loaded import LoadedField, buffer, compiler_for, load
from limbsmith.workflows.check.comparison import compare
from limbsmith.workflows.generate import generate
from support.schemes import lowered, scheme
from support.tools import loadable, need_to_run, run, tool

TARGET = TARGETS["armv7-neon"]
SCHEME = scheme(TARGET, 10, "fold-factors", "2-way")
CONSTANTS = (0, 1, 19, 2**25 - 1, 2**26 - 1, 2**31, 2**32 - 1, 0xFFFF00FF, 0x9E3779B9)
STRICT = "-std=c11 -Wall -Wextra -Wpedantic -Werror"
WAYS = [
    (compiler, f"{level} {state} {STRICT}")
    for compiler in ("gcc", "clang")
    for level, state in (("-O0", "-mthumb"), ("-O0", "-marm"), ("-O2", "-mthumb"), ("-O3", "-marm"))
]


def random_program(rng, name, words, reads="ab", writes="r", lengths=(8, 60, 200)):
    """Every pattern that is fused, with and without other users, and more values than registers."""
    ops, pools = [], {1: [], 32: [], 64: []}

    def op(kind, width, *args, imm=0):
        ops.append(Op(len(ops), kind, width, args, imm))
        pools[width].append(len(ops) - 1)
        return len(ops) - 1

    def some(width):
        if rng.randrange(10) == 0:
            return op("const", width, imm=rng.choice(CONSTANTS) << rng.choice((0, width // 64 * 9)))
        return rng.choice(pools[width][-rng.choice((1, 2, 6, 1000)) :])

    def term(width):
        x, y, k = some(32), some(32), rng.choice((0, 1, 26, 31, width // 2, width - 1))
        kinds = ["shl", "shr", "sar", "any"]
        kinds += ["mul", "trunc"] if width == 32 else ["mulu", "muls", "zext", "sext", "mla"]
        match kind := rng.choice(kinds):
            case "shl" | "shr" | "sar":
                return op(kind, width, term(width), imm=k)
            case "mul" | "mulu" | "muls":
                return op(kind, width, x, y, imm=32 * (width == 64))
            case "mla":
                total = op("mlas", 64, op("mulu", 64, y, y, imm=32), x, y, imm=32)
                return op("mlau", 64, total, x, some(32), imm=32)
            case "zext" | "sext" | "trunc":
                return op(kind, width, term(32 + 64 - width))
        return some(width)

    def centred_carry(width):
        """Of a word that has room for the half."""
        k, roomy = rng.choice((2, 25, 26, 30)), op("sar", width, some(width), imm=2)
        x = op("add", width, roomy, op("const", width, imm=1 << (k - 1)))
        carry = op("sar", width, x, imm=k)
        if rng.randrange(2):
            op("add", width, some(width), carry)
        elif width == 64:
            op("trunc", 32, carry)
        x = op("trunc", 32, x) if width == 64 else x
        masked = op("and", 32, x, op("const", 32, imm=(1 << k) - 1))
        op("sub", 32, masked, op("const", 32, imm=1 << (k - 1)))

    inputs = [Port(x, "limbs", tuple(op("input", 32) for _ in range(words))) for x in reads]
    inputs += [Port("lanes", "lanes", (op("input", 1),)), Port("v", "u32", (op("input", 32),))]
    op("zext", 64, some(32))
    for _ in range(rng.choice(lengths)):
        width = rng.choice((32, 64))
        match rng.randrange(12):
            case 0 | 1 | 2 | 3:
                args = rng.sample((some(width), term(width)), 2)
                op(rng.choice(("add", "add", "sub")), width, *args)
            case 4 | 5:
                op(rng.choice(("mlau", "mlas")), 64, some(64), some(32), some(32), imm=32)
            case 6:
                op("select", 32, some(1), some(32), some(32))
            case 7:
                op(rng.choice(("and", "or")), width, some(width), some(width))
                op("and", 32, op("trunc", 32, some(64)), op("const", 32, imm=rng.choice(CONSTANTS)))
            case 8 | 9:
                width = rng.choice((1, 32, 32))
                args = some(width), some(width)
                for lanes in rng.choice(([(0, 2), (1, 3)], *[[rng.choices(range(4), k=2)]] * 3)):
                    op("pick", width, *args, imm=picking(lanes))
            case 10:
                centred_carry(width)
            case _:
                tests = op("bit", 1, some(32), imm=rng.choice((0, 31))), op("is_zero", 1, some(32))
                op("and", 1, rng.choice(tests), some(1))
    outputs = [
        Port(x, "limbs", (*pools[32][-2:], *rng.choices(pools[32], k=words - 2))) for x in writes
    ]
    outputs.append(Port("out", "lanes", (some(1),)))
    live = needed_for(ops, (word for port in outputs for word in port.words))
    kept = tuple(each for each in ops if each.out in live)
    assert first_malformed(kept) is None
    return Program(name, tuple(inputs), tuple(outputs), kept, assembly=True)


def both_lanes(program):
    """A Program for one lane that holds both: word w becomes the words 2w and 2w + 1."""
    ops = []
    for op in program.ops:
        for lane in range(2):
            each = replace(op, out=2 * op.out + lane, args=tuple(2 * x + lane for x in op.args))
            if op.kind == "pick":
                word, source = divmod(picked(op.imm, 2)[lane], 2)
                each = replace(each, kind="copy", args=(2 * op.args[word] + source,))
            ops.append(each)
    inputs, outputs = (
        tuple(replace(p, words=tuple(2 * w + i for w in p.words for i in range(2))) for p in ports)
        for ports in (program.inputs, program.outputs)
    )
    return Program(program.name, inputs, outputs, tuple(ops))


def source_of(programs, folder, state=NO_STATE):
    code = "".join(
        definition(
            Function(
                "", signature(p.name, p.inputs, p.outputs, state), program_body(p, SCHEME, state)
            ),
            public=True,
        )
        for p in programs
    )
    words = 2 * len(programs[0].inputs[0].words)
    opening = f"#include <stdint.h>\ntypedef struct {{ uint32_t opaque[{words}]; }} t_t;\n"
    if state.members:
        opening += f"typedef struct {{ t_t {', '.join(state.members)}; }} {state.type_name};\n"
    (folder / "p.c").write_text(opening + with_helpers(code, TARGET).replace("@", "t"))
    return folder / "p.c"


def random_inputs(rng, program):
    def word():
        return rng.choice((*CONSTANTS, *[rng.getrandbits(32)] * 12))

    elements = {port.name: [word() for _ in port.words * 2] for port in program.inputs[:-2]}
    return elements | {"lanes": [rng.randrange(2), rng.randrange(2)], "v": [word()] * 2}


def packed(words):
    return struct.pack(f"<{len(words)}I", *words)


def bits(lanes):
    return lanes[0] | lanes[1] << 1


def disagreements(folder, count):
    rng = random.Random(7)
    programs = [random_program(rng, f"p{number}", 12) for number in range(count)]
    programs[::2] = [schedule(program, TARGET, FULL_EFFORT)[0] for program in programs[::2]]
    loaded, wrong = load(loadable(TARGET, source_of(programs, folder)), TARGET), set()
    for program in programs:
        reference = both_lanes(program)
        for attempt in range(6):
            given = random_inputs(rng, program)
            expected = run_program(reference, given)
            a, b, apart = (buffer(packed(given[name])) for name in "aba")
            r = (a, b, apart)[attempt % 3]
            out = loaded.call(f"t_{program.name}", r, a, b, bits(given["lanes"]), given["v"][0])
            if (r.raw, out & 0xFFFFFFFF) != (packed(expected["r"]), bits(expected["out"])):
                wrong.add(program.name)
    return wrong


def test_random_programs_compile_to_their_meaning(tmp_path, campaign):
    assert disagreements(tmp_path, 2000 if campaign == "full" else 100) == set()
    assert set(re.findall(r'"(v[a-z]+)', (tmp_path / "p.c").read_text())) >= {
        *("vshrn", "vsra", "vaddw", "vsubw", "vrshr", "vrshrn", "vrsra", "vmlsl", "vmla", "vmls"),
        *("vshll", "vbic", "vbit", "vbif", "vtrn", "vext", "vdup", "vmov"),
    }


@pytest.mark.parametrize(("right", "wrong"), [("vmlal.s", "vmlal.u"), ("vtrn.32", "vswp")])
def test_a_wrong_instruction_is_caught(right, wrong, tmp_path, monkeypatch):
    def planted(program):
        listing = assemble(program)
        lines = (x._replace(text=x.text.replace(right, wrong)) for x in listing.instructions)
        return replace(listing, instructions=tuple(lines))

    monkeypatch.setattr(armv7, "assemble", planted)
    assert disagreements(tmp_path, 15)


def test_a_state_of_more_members_than_pointers_and_beyond_any_offset(tmp_path, campaign):
    rng, state = random.Random(1), State("state_t", tuple("abcdefghij"))
    program = random_program(rng, "p", 130, state.members, state.members[-4:], (400,))
    listing, source = assemble(program), source_of([program], tmp_path, state)
    assert listing.tabled
    assert listing.frame > 1024
    given = random_inputs(rng, program)
    expected = given | run_program(both_lanes(program), given)
    for way in [WAYS[i] for i in (0, 3, 5)] if campaign == "quick" else WAYS:
        memory = buffer(b"".join(packed(given[name]) for name in state.members))
        loaded = load(loadable(TARGET, source, *way), TARGET)
        loaded.call("t_p", memory, bits(given["lanes"]), given["v"][0])
        assert memory.raw == b"".join(packed(expected[name]) for name in state.members), way


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    choices = Choices(10, 25.5, True, "scheduled", "fold-factors", "2-way")
    done = generate("2^255 - 19", [TARGET.name], folder, "fe", choices)
    return folder / "fe.c", done.plans[0].module


@pytest.mark.parametrize(("compiler", "flags"), [WAYS[i] for i in (1, 6)])
def test_a_whole_field_is_right_however_it_is_compiled(field, compiler, flags):
    source, module = field
    built = loadable(TARGET, source, compiler, flags)
    assert compare(LoadedField(built, "fe", module.scheme), 2)


def test_the_instructions_that_are_costed_are_those_that_run(field, tmp_path):
    source, module = field
    need_to_run(TARGET)
    compiler_for(TARGET).run(tmp_path / "fe.o", "-c", source)
    dump = run(tool("arm-linux-gnueabihf-objdump"), "--disassemble=fe_mul", tmp_path / "fe.o")
    compiled = [x for x in re.findall(r"\t(v[a-z]+)", dump) if x not in ("vpush", "vpop")]
    costed = assemble(module.programs["mul"].program).instructions
    assert compiled == [re.match(r"[a-z]+", each.text)[0] for each in costed]


def test_a_pair_of_products_and_a_pair_of_squares_keep_to_their_modelled_cycles():
    for name, multiplications, most in (("mul", 100, 290), ("sqr", 55, 195)):
        program, cost = schedule(lowered(name, SCHEME).program, TARGET, FULL_EFFORT)
        a8, a7 = (cost.cycles[core].latency for core in ("cortex-a8", "cortex-a7"))
        assert 2 * multiplications < a8 <= most
        assert a8 < a7
        assert a8 <= cycles_per_call(program) <= a8 + 16


def test_a_routine_costs_what_its_calls_do():
    square = schedule(lowered("sqr", SCHEME).program, TARGET, 1)[0]
    call = Call("sqr", ("a",), ("a",))
    routine = Routine("power", (), (), (call, Repeat(4, (call,))))
    assert cycles_per_call(routine, {"sqr": square}) == 5 * cycles_per_call(square)
    on_a7 = cycles_per_call(square, core=CORTEX_A7)
    assert cycles_per_call(routine, {"sqr": square}, CORTEX_A7) == 5 * on_a7
