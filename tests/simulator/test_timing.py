"""The rules of the 4Km's pipeline, each on a few instructions."""

import random
from collections import Counter

import pytest

from limbsmith.simulator.core import Core
from limbsmith.simulator.machine import Machine
from support.mips import functions, word

# With a 32x16 multiplier of fixed latency: the instructions that issue, and the stalls.
RULES = {
    "addu $8, $4, $5; addu $8, $8, $8": (2, {}),
    "lw $8, 0($sp); addu $9, $8, $0": (2, {"load": 1}),
    "lb $8, 0($sp); sw $8, 0($sp)": (2, {"load": 1}),
    "lw $8, 0($sp); maddu $8, $8": (2, {"load": 1}),
    "lw $8, 0($sp); nop; addu $9, $8, $8": (3, {}),
    "lw $8, 0($sp); addiu $8, $9, 1": (2, {}),
    "lw $0, 0($sp); addu $9, $0, $0": (2, {}),
    "lw $8, 0($sp); beq $8, $8, 1f; nop; 1:": (3, {"load": 1}),
    "b 1f; lw $8, 0($sp); nop; 1: addu $9, $8, $8": (3, {"load": 1}),
    "beq $0, $0, 1f; nop; nop; 1:": (2, {}),
    "bne $0, $0, 1f; nop; nop; 1:": (3, {}),
    "beql $0, $0, 1f; nop; nop; 1:": (2, {}),
    "bnel $0, $0, 1f; lw $8, 0($sp); 1: addu $9, $8, $8": (2, {"annulled": 1}),
    "multu $4, $5; bnel $0, $0, 1f; nop; 1: mflo $8": (3, {"annulled": 1}),
    "multu $4, $5; maddu $4, $5; msub $4, $5": (3, {"multiplier": 2}),
    "multu $4, $5; nop; maddu $4, $5; nop; mflo $8": (5, {}),
    "multu $4, $5; mfhi $8": (2, {"multiplier": 1}),
    "b 1f; multu $4, $5; nop; 1: mfhi $8": (3, {"multiplier": 1}),
    "mflo $8; addu $9, $8, $8": (2, {"move": 1}),
    "mflo $8; mfhi $9; sw $8, 0($sp)": (3, {}),
    "mthi $4; mtlo $4; madd $4, $5": (3, {}),
    "mul $8, $4, $5; nop": (2, {"mul": 2}),
    "mul $8, $4, $5; addu $9, $8, $8": (2, {"mul": 2, "move": 1}),
    "mul $8, $4, $5; multu $4, $5": (2, {"mul": 2}),
    "divu $0, $0, $5; nop; nop; mflo $8": (4, {"divider": 6}),
    "divu $0, $0, $5; lw $8, 0($sp); maddu $8, $8": (3, {"divider": 7}),
    "m2addu 4, 5; mulgf2 4, 5; maddgf2 4, 5; sha": (4, {"multiplier": 3}),
    "addau 4, 5; addau 4, 5; sha; mflo $8": (4, {}),
    "lw $8, 0($sp); addau 4, 8": (2, {"load": 1}),
}
BODIES = {
    **{f"rule{index}": body for index, body in enumerate(RULES)},
    **{f"time_{name}": f"{name} $4, $5; mflo $2" for name in ("mult", "maddu")},
    **{f"time_{name}": f"{name} $0, $4, $5; mflo $2" for name in ("div", "divu")},
    "time_maddgf2": "maddgf2 4, 5; mflo $2",
    "time_mul": "mul $2, $4, $5",
    "in_slot": "b 1f; maddu $4, $5; 1: mflo $2",
    # The inner loop of Comba's product, as Grossschaedl and Savas give it.
    "comba": """1: lw $8, 0($4); lw $9, 0($5); addiu $4, $4, 4; maddu $8, $9
                bne $4, $6, 1b; addiu $5, $5, -4""",
    "leaf": "lw $2, 0($sp); addu $2, $2, $2",
    "caller": "move $16, $31; jal leaf; nop; jal tail; nop; move $31, $16",
    "tail": "j leaf; nop",
    "spin": "addiu $4, $4, -1; bnez $4, spin; nop",
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return functions(tmp_path_factory.mktemp("timing"), BODIES)


def stalls(program, core, function, *arguments):
    return Machine(program, core).call(function, *arguments).total.stalls.total()


@pytest.mark.parametrize(("index", "rule"), list(enumerate(RULES)), ids=list(RULES))
def test_rule(program, index, rule):
    total = Machine(program).call(f"rule{index}", 1, 1).total
    assert (total.instructions - 2, total.stalls) == RULES[rule]


@pytest.mark.parametrize("width", [32, 16, 12])
def test_combas_inner_loop_takes_the_published_six_cycles(program, width):
    machine = Machine(program, Core(width))
    words = machine.allocate(400)
    machine.write(words, b"\xff" * 400)
    for count in (1, 6, 100):
        assert machine.call("comba", words, words + 396, words + 4 * count).cycles == 6 * count + 2


@pytest.mark.parametrize(("width", "passes"), [(32, 1), (16, 2), (12, 3)])
def test_a_product_takes_every_pass_whatever_its_operands(program, width, passes):
    for rt in (0, 1, 0xFFFFFFFF):
        for name in ("time_mult", "time_maddu", "time_maddgf2", "in_slot"):
            assert stalls(program, Core(width), name, 5, rt) == passes - 1
        assert stalls(program, Core(width), "time_mul", 5, rt) == passes


@pytest.mark.parametrize(
    ("width", "rt", "unsigned", "signed"),
    [
        (16, 0, 1, 1),
        (16, 0x7FFF, 1, 1),
        (16, 0xFFFF, 1, 2),
        (16, 0x10000, 2, 2),
        (16, -0x8000, 2, 1),
        (16, -0x8001, 2, 2),
        (12, 0xFFF, 1, 2),
        (12, 0x1000, 2, 2),
        (12, 0x1000000, 3, 3),
        (32, -1, 1, 1),
    ],
)
def test_finishing_early_goes_by_rt_alone(program, width, rt, unsigned, signed):
    core = Core(width, finishes_early=True)
    for rs in (0, 0x89ABCDEF):
        for name in ("time_maddu", "time_maddgf2", "in_slot"):
            assert stalls(program, core, name, rs, rt) == unsigned - 1
        assert stalls(program, core, "time_mult", rs, rt) == signed - 1
        assert stalls(program, core, "time_mul", rs, rt) == signed


@pytest.mark.parametrize(("bits", "cycles"), [(8, 9), (16, 17), (24, 25), (32, 33)])
def test_division_goes_by_the_size_of_rs(program, bits, cycles):
    for rs in (1 << bits - 8, (1 << bits) - 1):
        assert stalls(program, Core(), "time_divu", rs, 3) == cycles - 1
    for rs in (-(1 << bits - 1), (1 << bits - 1) - 1):
        assert stalls(program, Core(), "time_div", rs, 3) == cycles


def test_cycles_go_to_the_function_that_spends_them(program):
    machine = Machine(program)
    for _ in range(2):
        costs = machine.call("caller").functions
        assert [(name, cost.calls, cost.cycles) for name, cost in costs.items()] == [
            ("leaf", 2, 10),
            ("caller", 1, 8),
            ("tail", 1, 2),
        ]
    assert machine.call("spin", 5).functions["spin"].calls == 1


def _scoreboard(steps, passes):
    """The rules once more, as the cycle from which each register and the unit can be used."""
    usable, now = Counter(), 0
    for step in steps:
        name, written = step.instruction.name, step.instruction.writes
        busy = {"maddu": passes, "mul": passes, "mflo": 1, "sha": 1}.get(name, 0)
        if name == "divu":
            busy = 1 + 8 * max(1, (step.rs.bit_length() + 7) // 8)
        now = max(now, usable["unit"] if busy else 0, *(usable[r] for r in step.instruction.reads))
        yield now
        if busy:
            usable["unit"] = now + busy
        now += 1 + passes * (name == "mul") + (name == "beql" and step.rs != step.rt)
        if written:
            usable[written] = now + (name in ("lw", "mflo", "mul"))


@pytest.mark.parametrize("width", [32, 16, 12])
def test_random_code_is_timed_as_a_scoreboard_times_it(tmp_path, width):
    """The same blocks are entered in many states, and timed both with and without a trace."""
    rng = random.Random(width)
    forms = ["lw ${}, 0($sp)", "sw ${}, 0($sp)", "maddu ${}, ${}", "mul ${}, ${}, ${}", "mflo ${}"]
    forms = [*forms, "sha", "addu ${}, ${}, $5"] * 3 + ["divu $0, ${}, ${}"]
    lines = []
    for index in range(300):
        branch = rng.choice(("beq", "beql")) + " ${}, ${}, 1f; " if index % 5 == 0 else ""
        form = branch + rng.choice(forms) + "; 1:" * (index % 5 == 2)
        lines.append(form.format(*(rng.randint(8, 10) for _ in range(5))))
    body = "\n".join(["2:", *lines, "addiu $4, $4, -1; bnez $4, 2b; maddu $8, $9"])
    program, steps, seed = functions(tmp_path, {"f": body}), [], word(rng) | 1
    traced = Machine(program, Core(width)).call("f", 9, seed, trace=steps.append)
    assert [step.cycle for step in steps] == list(_scoreboard(steps, -(-32 // width)))
    assert traced.cycles == steps[-1].cycle + 1
    assert traced == Machine(program, Core(width)).call("f", 9, seed)
