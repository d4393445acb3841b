"""The study of the MIPS32 extension: its figures, its files, and that it notices a wrong one."""

import json
from dataclasses import replace

import pytest

from limbsmith.cli.commands import ise_table
from limbsmith.emit import assembly
from limbsmith.prove.programs import prove
from limbsmith.schedule.back_ends import assemble
from limbsmith.schedule.mips.listing import call_cycles
from limbsmith.simulator.core import Core
from limbsmith.targets.mips32 import MIPS32_ISE
from limbsmith.toolchain.mips import GCC
from limbsmith.workflows.ise import binary, prime
from limbsmith.workflows.ise.bench import Bench, StudyError, word_functions
from limbsmith.workflows.ise.study import Row
from support.primes import PRIMES
from support.schemes import CLASSICS, lowered, scheme
from support.tools import limbsmith, run, tool

ROWS = (
    *("add", "mul", "sqr", "reduce"),
    *("montgomery_mul", "montgomery_sqr", "scalarmult_generic", "scalarmult"),
)
# As the paper has them.
PUBLISHED = {
    "gfp": (74, 347, 238, 65, 594, 447, 1_668_000, 1_178_000),
    "gf2m": (62, 347, 74, 75, 594, 306, 1_040_000, 693_000),
}
HALVES = {"gfp": prime, "gf2m": binary}


@pytest.fixture(autouse=True)
def _cross_compiler():
    tool(GCC)


@pytest.mark.parametrize("field", PUBLISHED)
def test_the_extended_core_meets_the_published_figures(field, tmp_path):
    cycles = HALVES[field].optimised(MIPS32_ISE, Core(), tmp_path / "a.elf")
    cycles |= HALVES[field].generic(MIPS32_ISE, Core(), tmp_path / "b.elf")
    assert all(0 < cycles[row] <= most for row, most in zip(ROWS, PUBLISHED[field], strict=True))


def test_the_table_gives_speedups_and_times(monkeypatch, capsys):
    row = Row(66_000, 33_000, 99_000, {"sha": 49_500}, {"comb": 132_000})
    monkeypatch.setattr(ise_table, "study", lambda *_: {"gf2m": dict.fromkeys(ROWS, row)})
    ise_table.table(multiplier="32x12", without=["addau"])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[0].endswith("32x12 multiplier, extended by M2ADDU, SHA, MULGF2, MADDGF2.")
    assert lines[2].endswith("base extended published speed-up no SHA")
    assert "fast reduction 66,000 33,000 99,000 2.00x 49,500" in lines
    assert "by the comb (not constant-time) 132,000 4.00x" in lines
    assert "optimised, at 33 MHz 2.0 ms 1.0 ms 3.0 ms 1.5 ms" in lines


def test_the_command_prints_every_row_and_keeps_what_it_ran(tmp_path, campaign):
    if campaign != "full":
        pytest.skip("left to the full campaign")
    done = limbsmith("ise", "table", "--json", "--keep", tmp_path / "kept", "--drop-each")
    table = json.loads(done.stdout)
    assert {field: tuple(rows) for field, rows in table.items()} == dict.fromkeys(PUBLISHED, ROWS)
    for field, rows in table.items():
        assert tuple(row["published"] for row in rows.values()) == PUBLISHED[field]
        assert all(row["extended"] <= min(row["base"], row["published"]) for row in rows.values())
    assert set(table["gf2m"]["mul"]["baselines"]) == {"shift-and-xor", "comb"}
    for field, row, name in (
        *(("gfp", "sqr", "m2addu"), ("gfp", "reduce", "addau"), ("gfp", "mul", "sha")),
        *(("gf2m", "sqr", "mulgf2"), ("gf2m", "mul", "maddgf2")),
    ):
        assert table[field][row]["without"][name] > table[field][row]["extended"]
    for elf in (tmp_path / "kept").glob("*-optimised-*.elf"):
        ran, (field, _, column) = limbsmith("ise", "run", elf, "--json"), elf.stem.split("-", 2)
        record, row = json.loads(ran.stdout), table[field]["mul"]
        cycles = row.get(column) or row["without"][column.removeprefix("without-")]
        assert (record["exit_status"], record["functions"]["fe_mul_wide"]["cycles"]) == (0, cycles)
    for elf in (tmp_path / "kept").glob("*-base.elf"):
        run(tool("qemu-mipsel"), elf)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--without", "mulgf3"), "not in the extension"),
        (("--multiplier", "32x8"), "must be one of"),
        (("--keep", __file__), "not a folder"),
    ],
)
def test_bad_input_is_refused_before_the_work(arguments, cause):
    done = limbsmith("ise", "table", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_wrong_instruction_stops_the_study(tmp_path, monkeypatch):
    def planted(*arguments):
        listing = assemble(*arguments)
        lines = [
            replace(x, mnemonic="maddu") if x.mnemonic == "maddgf2" else x for x in listing.lines
        ]
        return replace(listing, lines=lines)

    monkeypatch.setattr(assembly, "assemble", planted)
    with pytest.raises(StudyError, match=r"fe_mul_wide.*wrong result"):
        binary.optimised(MIPS32_ISE, Core(), tmp_path / "a.elf")


def test_a_time_that_depends_on_an_operand_stops_the_study(tmp_path):
    source = "void square(unsigned *r, const unsigned *a) { *r = *a * *a; }\n"

    def timed(name, core):
        bench = Bench(tmp_path / name, {"a.c": source}, core)
        return bench.operation("square", [4, 4], [3, 2**31 - 1], lambda r, a: r == a * a % 2**32)

    assert timed("fixed.elf", Core()) > 0
    with pytest.raises(StudyError, match="takes"):
        timed("early.elf", Core(finishes_early=True))


@pytest.mark.parametrize("target", ["mips32", "mips32-ise"])
def test_the_planners_model_agrees_with_the_simulator(target, tmp_path):
    """The model gives the return two cycles. The compiler may fill its delay slot."""
    for of in (
        CLASSICS[target],
        scheme(target, 4, "montgomery-product", p=PRIMES["shapeless-128"], product="comba"),
    ):
        made = lowered("mul", of)
        sources = {"a.c": word_functions([prove(made.program, made.claim)], of)}
        bench = Bench(tmp_path / f"{of.reduction}.elf", sources, Core())
        simulated = bench.operation("fe_mul", [32] * 3, [1], lambda *_: True)
        assert 0 <= call_cycles(assemble(made.program, of.target)) - simulated <= 2
