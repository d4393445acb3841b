"""Loops of several steps, compiled: fused, in stages, compact and packed."""

import random
from dataclasses import replace
from functools import cache

import pytest

from limbsmith.emit.files import kernel_files
from limbsmith.emit.sections import functions
from limbsmith.fields.expressions import constant, select
from limbsmith.formulas.formula import trace
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed
from limbsmith.formulas.stages import Staging, lower_staged
from limbsmith.ir.routine import Call, run_counts
from limbsmith.plan import steps as planning
from limbsmith.plan.module import Contents, build_module
from limbsmith.prove.claim import ProofError, StagedProof
from limbsmith.prove.composition import prove_loop, prove_stages
from limbsmith.toolchain.emulation import foreign_architecture
from limbsmith.toolchain.host import runs_here
from support.schemes import RADIX_25_5, RADIX_51, WITH_LANES, scheme
from support.tools import missing, need_emulator, run, tool

P = 2**127 - 1
SCHEMES = {
    "portable64": scheme("portable64", 3, "fold-factors", p=P),
    "x86-64": scheme("x86-64", 2, "fold-bits", p=P, span=128),
    "avx2": scheme("avx2", 5, "fold-factors", p=P),
    "armv7-neon": scheme("armv7-neon", 5, "fold-factors", p=P, sign=True),
}


def steps_over(choose, number):
    """The same functions serve for expressions and for integers."""
    return {
        "mix": lambda x, y, u, v: {"x": (x + y) * (u - v), "y": x * x - 5 * (y * v) + u},
        "rotate": lambda x, y, u, v: {"x": y, "y": u, "u": x, "v": v * x},
        "twice": lambda x, y: {"u": x * y, "v": x * y, "x": x + y, "y": y},
        "keep": lambda x, y: {"u": x, "v": y},
        "reset": lambda x, y: {"x": number(7), "y": x * y},
        "choose": lambda u, v, flag: {"u": choose(flag, u, v), "v": choose(flag, v, -u * v)},
    }


EXACT = steps_over(lambda flag, a, b: b if flag else a, int)
LOOP = Loop(
    "walk",
    trace("walk_enter", lambda a, b: {"x": a, "y": b, "u": a * b, "v": constant(3)}),
    tuple(
        trace(f"walk_{name}", step, **({"flag": "lanes"} if name == "choose" else {}))
        for name, step in steps_over(select, constant).items()
    ),
    trace("walk_leave", lambda x, y, u, v: {"r": x + y * 2 + u * 3 + v * 5}),
    parts={"entry": ("u", "v")},
    in_runs=("walk_rotate", "walk_choose"),
)
DRIVER = """#include <stdio.h>
#include "fe.c"
int main(void) {{
    uint8_t bytes[TEST_FE_LANES * TEST_FE_BYTES];
    test_fe_t a, b;
    test_fe_walk_t s;
    test_fe_walk_entry_t saved;
    test_fe_set_u32(&a, 123456789), test_fe_set_u32(&b, 987654321), test_fe_walk_enter(&s, &a, &b);
    {}
    test_fe_walk_leave(&s, &a), test_fe_mul(&a, &a, &b), test_fe_to_bytes(bytes, &a);
    for (int i = TEST_FE_BYTES; i--;) printf("%02x", bytes[i]);
}}"""


def walk(rng):
    """Lines of C, and the value that they must come to."""
    state = {"x": 123456789, "y": 987654321, "u": 123456789 * 987654321, "v": 3}
    lines, saved = [], {}
    for name in ["save", *rng.choices([*EXACT, "mix", "mix", "save", "restore"], k=120)]:
        if name == "save":
            saved = {member: state[member] for member in "uv"}
            lines.append("memcpy(&saved, test_fe_walk_entry_in(&s), sizeof saved);")
        elif name == "restore":
            state |= saved
            lines.append("memcpy(test_fe_walk_entry_in(&s), &saved, sizeof saved);")
        else:
            is_run = f"walk_{name}" in LOOP.in_runs
            flags = [rng.getrandbits(1) for _ in range(rng.randrange(4) if is_run else 1)]
            ports = next(step for step in LOOP.steps if step.name == f"walk_{name}").inputs
            for flag in flags:
                given = [{**state, "flag": flag}[port] for port in ports]
                state |= {k: x % P for k, x in EXACT[name](*given).items()}
            array = f", (uint8_t[]){{{', '.join(map(str, [*flags, 0]))}}}" * ("flag" in ports)
            call = f"s(&s{array}, {len(flags)})" if is_run else "(&s)"
            lines.append(f"test_fe_walk_{name}{call};")
    x, y, u, v = (state[member] for member in "xyuv")
    return lines, (x + 2 * y + 3 * u + 5 * v) * 987654321 % P


@cache
def loop_for(lanes):
    return packed(LOOP, WITH_LANES[lanes], "walk") if lanes > 1 else LOOP


def module_of(target, how, monkeypatch):
    of = SCHEMES[target]
    loop = loop_for(of.target.lanes)
    monkeypatch.setattr(planning, "stays_decoded", lambda *_: how != "staged")
    rare = {step.name: 0 for step in loop.steps[1:] if how == "mixed"}
    loop = replace(loop, compact=how == "compact", runs=rare)
    return build_module(of, Contents(("set_u32", "to_bytes", "mul"), (loop,)))


@pytest.mark.parametrize(
    ("target", "how"),
    [
        ("portable64", "fused"),
        ("portable64", "mixed"),
        ("x86-64", "staged"),
        ("x86-64", "compact"),
        ("avx2", "fused"),
        ("avx2", "compact"),
        ("armv7-neon", "staged"),
    ],
)
def test_steps_in_any_order_agree_with_integers(target, how, monkeypatch, tmp_path):
    module = module_of(target, how, monkeypatch)
    kinds = {isinstance(step, StagedProof) for step in module.loops[0].steps}
    assert kinds == {"fused": {False}, "compact": {True}}.get(how, {False, True})
    lines, expected = walk(random.Random(f"{target} {how}"))
    files = kernel_files("test", "fe", module, "a test")
    for name, text in {**files, "main.c": DRIVER.format("\n".join(lines))}.items():
        (tmp_path / name).write_text(text)
    compiler, runner = tool("gcc"), []
    if architecture := foreign_architecture(module.scheme.target):
        need_emulator(architecture)
        compiler, runner = architecture.gcc, [architecture.qemu]
    elif not runs_here(module.scheme.target):
        missing(target)
    run(compiler, "-static", "-Wall", "-Werror", tmp_path / "main.c", "-o", tmp_path / "main")
    assert int(run(*runner, tmp_path / "main"), 16) == expected


def test_the_field_and_its_loops_share_one_product(monkeypatch):
    module = module_of("portable64", "staged", monkeypatch)
    assert module.loops[0].steps[0].stages["mul"] is module.programs["mul"]


def test_a_staged_loop_prints_no_code_for_what_it_only_passes_on():
    loop = replace(LOOP, leave=trace("walk_leave", lambda x, y: {"x": x, "y": y}), compact=True)
    module = build_module(SCHEMES["portable64"], Contents((), (loop,)))
    assert functions(module)["walk_leave"].body.split() == ["(void)state;"]
    assert "mul" in module.loops[0].enter.stages


def test_a_compact_module_inverts_by_a_power():
    contents = Contents(("inv",), (replace(LOOP, compact=True),))
    assert build_module(RADIX_51, contents).divsteps is None
    assert build_module(RADIX_51, replace(contents, loops=())).divsteps


def test_operands_are_carried_where_the_shared_product_would_have_to():
    def step(a, b, c):
        return {"r": (a - b - c - c) * (b - a - c - c), "s": a * b}

    (staged,) = lower_staged([Staging(trace("f", step))], RADIX_25_5).values()
    assert len(staged.stages["mul"].carry_rounds) == 1
    assert staged.stages["f_sums0"].carry_rounds


def test_equal_stages_are_built_once():
    def step(a, b):
        return {"r": ((a * 3) * b * 3) * b}

    (staged,) = lower_staged([Staging(trace("f", step), compact=True)], RADIX_25_5).values()
    assert run_counts(staged.routine.body) == {"f_sums0": 2, "mul": 2}


def test_refuses_a_step_that_overwrites_a_member_too_early(monkeypatch):
    step = module_of("portable64", "compact", monkeypatch).loops[0].steps[1]
    hasty = (
        Call("mul", ("v",), ("v", "x")),
        *(Call("copy", (port,), (source,)) for port, source in ("xy", "yu", "ux")),
    )
    with pytest.raises(ProofError, match="do not compute u"):
        prove_stages(replace(step.routine, body=hasty), step.claim, step.stages)


def test_a_result_outside_the_state_is_not_written_while_an_input_may_lie_there():
    step = trace("walk_out", lambda x, a: {"r": x * a, "x": x * a * a})
    loop = replace(LOOP, steps=(step,), compact=True)
    (proof,) = build_module(SCHEMES["portable64"], Contents((), (loop,))).loops
    (staged,) = proof.steps
    hasty = (Call("mul", ("r",), ("x", "a")), Call("mul", ("x",), ("r", "a")))
    faulty = prove_stages(replace(staged.routine, body=hasty), staged.claim, staged.stages)
    with pytest.raises(ProofError, match="overwrites the input"):
        prove_loop("walk", proof.enter, [faulty], proof.leave)
