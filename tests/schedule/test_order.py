import pytest

from limbsmith.fields.catalogue import MONTGOMERY_CURVES
from limbsmith.formulas.curves.ladder import ladder
from limbsmith.formulas.loops import lower_loop
from limbsmith.ir.ops import Op
from limbsmith.ir.program import Port, Program, first_malformed
from limbsmith.schedule.cost import cost_of, stays_decoded
from limbsmith.schedule.order import FULL_EFFORT, schedule
from limbsmith.schedule.spills import reloads
from limbsmith.targets import TARGETS
from support.schemes import CLASSICS, RADIX_25_5, RADIX_52, lowered

IFMA = TARGETS["avx512ifma"]
LADDER = ladder(MONTGOMERY_CURVES["curve25519"])


def chains(count, length):
    """Independent chains of multiply-adds, one after another."""
    ops, ends = [Op(0, "input", 64)], []
    for _ in range(count):
        for step in range(length):
            ops.append(Op(len(ops), "madlo", 64, (len(ops) - 1 if step else 0, 0, 0), 52))
        ends.append(len(ops) - 1)
    return Program("p", (Port("a", "limbs", (0,)),), (Port("r", "limbs", tuple(ends)),), tuple(ops))


@pytest.mark.parametrize("pipeline", ["icelake", "zen5"])
def test_a_multiplier_is_ready_after_four_cycles_and_takes_two_a_cycle(pipeline):
    short, long = (cost_of(chains(1, n), IFMA).cycles[pipeline] for n in (100, 200))
    assert long.latency - short.latency == 400
    assert long.throughput == 100


def test_scheduling_interleaves_chains_that_the_window_cannot_reach():
    program = chains(4, 120)
    scheduled, cost = schedule(program, IFMA, FULL_EFFORT)
    assert {(op.out - 1) // 120 for op in scheduled.ops[1:5]} == {0, 1}
    assert cost.cycles["icelake"].latency < cost_of(program, IFMA).cycles["icelake"].latency


def test_spills_begin_when_the_registers_run_out():
    def spills(live):
        ops = [Op(0, "input", 64), *(Op(i, "shl", 64, (0,), i) for i in range(1, live + 1))]
        for i in range(2, live + 1):
            ops.append(Op(100 + i, "add", 64, (ops[-1].out if i > 2 else 1, i)))
        ports = (Port("a", "limbs", (0,)),), (Port("r", "limbs", (ops[-1].out,)),)
        return cost_of(Program("p", *ports, tuple(ops)), IFMA).spills

    assert spills(28) == 0
    assert spills(40) >= 2 * (40 - 32)


@pytest.mark.parametrize("scheme", CLASSICS.values(), ids=CLASSICS)
@pytest.mark.parametrize("name", ["mul", "cswap", "to_bytes"])
def test_a_schedule_is_the_same_operations_in_a_valid_order(scheme, name):
    program = lowered(name, scheme).program
    scheduled, _ = schedule(program, scheme.target, FULL_EFFORT)
    assert sorted(scheduled.ops, key=lambda op: op.out) == list(program.ops)
    assert first_malformed(scheduled.ops) is None


def test_a_ladder_step_outgrows_the_decoded_cache_on_ten_limbs_but_not_on_five():
    assert stays_decoded(lower_loop(LADDER, RADIX_52).steps[0].program, RADIX_52.target)
    assert not stays_decoded(lower_loop(LADDER, RADIX_25_5).steps[0].program, RADIX_25_5.target)


def test_only_inputs_and_constants_are_reloaded_and_only_under_pressure():
    product = lowered("mul", RADIX_25_5).program
    ops, wanted = {op.out: op for op in product.ops}, reloads(product, RADIX_25_5.target)
    assert len(wanted) > 20
    for user, words in wanted.items():
        assert all(word in ops[user].args and not ops[word].args for word in words)
    assert reloads(chains(2, 50), IFMA) == {}
