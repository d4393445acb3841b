"""Each operation's stated meaning, against its compiled C spelling on every target."""

import random
from dataclasses import replace
from itertools import pairwise, product

import pytest

from limbsmith.emit.functions import Function, definition
from limbsmith.emit.programs import spelling
from limbsmith.emit.sections import with_helpers
from limbsmith.ir.ops import MEANINGS, MSUMS, MULTIPLIES, Op, low, picking, steered, well_typed
from limbsmith.targets import TARGETS
from limbsmith.targets.avx512ifma256 import AVX512IFMA256
from limbsmith.targets.permutations import moves_for
from limbsmith.toolchain.loaded import buffer, load
from support.tools import loadable

SLOT = 64
CONDITION_BITS = 8


def instances(target):
    """Every operation on offer with its arguments' widths; shifts by several counts."""
    word, wide = target.word_bits, target.wide_bits
    for kind, width in target.syntax.ops:
        widths = {
            "is_zero": (word,),
            "bit": (word,),
            "select": (1, word, word),
            **dict.fromkeys(("trunc", "funnel"), (wide,)),
            **dict.fromkeys(("mlau", "mlas"), (wide, word, word)),
            **dict.fromkeys(MSUMS, (wide,) * 3),
            **dict.fromkeys(("zext", "sext"), (word,)),
            **dict.fromkeys(("mulu", "muls", "pack"), (word, word)),
            **dict.fromkeys(("madlo", "madhi"), (word,) * 3),
            **dict.fromkeys(("shl", "shr", "sar"), (width,)),
        }.get(kind, (width, width))
        counts = (0, 1, 26, word - 1, width - 1) if kind in ("shl", "shr", "sar") else (0,)
        counts = (0, 1, word - 1) if kind == "bit" else counts
        counts = (1, 26, word - 1) if kind == "funnel" else counts
        for imm in (target.factor_bits,) if kind in MULTIPLIES else counts:
            op = Op(0, kind, width, (), imm)
            assert well_typed(op, widths)
            yield op, widths
    for sources in picks(target.lanes) if target.syntax.pick else ():
        yield Op(0, "pick", word, (), picking(sources)), (word, word)
    for sources in picks(target.lanes)[::4] if target.syntax.pick else ():
        yield Op(0, "pick", 1, (), picking(sources)), (1, 1)
    for both in pairwise(picks(target.lanes)[::3]) if target.permutes_at_once else ():
        yield Op(0, "pick", word, (), picking(sum(both, ()))), (word, word, 1)


def picks(lanes):
    """From both words, from either one, in place, within each pair, and by whole pairs."""
    if lanes == 2:
        return list(product(range(4), repeat=2))
    rng, every = random.Random(lanes), range(lanes)
    kinds = (
        lambda: [rng.randrange(2 * lanes) for _ in every],
        lambda: [rng.randrange(lanes) for _ in every],
        lambda: [lanes + rng.randrange(lanes) for _ in every],
        lambda: [lane + lanes * rng.randrange(2) for lane in every],
        lambda: [(lane ^ rng.randrange(2)) + lanes * rng.randrange(2) for lane in every],
        lambda: [lane ^ rng.randrange(2) for lane in every],
        lambda: [lane & ~1 | rng.randrange(2) | lanes * (lane % 2) for lane in every],
        lambda: [lane & ~1 | rng.randrange(2) | lanes * (1 - lane % 2) for lane in every],
        lambda: [2 * pair + i for pair in rng.sample(every, lanes // 2) for i in range(2)],
    )
    return sorted({tuple(kind()) for kind in kinds for _ in range(8)})


def source(target):
    syntax, code = target.syntax, ""
    for number, (op, widths) in enumerate(instances(target)):
        lines = []
        for i, width in enumerate(widths):
            if width == 1:
                given = syntax.to_condition.format(f"(lanes >> {CONDITION_BITS * i})")
                lines.append(f"{syntax.types[1]} x{i} = {given};")
            else:
                lines.append(
                    f"{syntax.types[width]} x{i}; memcpy(&x{i}, in + {SLOT * i}, sizeof x{i});"
                )
        names = [f"x{i}" for i in range(len(widths))]
        lines.append(f"{syntax.types[op.width]} r = {spelling(op, names, target)};")
        result = syntax.from_condition.format("r") if op.width == 1 else "0"
        lines.append(f"memcpy(out, &r, sizeof r); return {result};")
        signature = f"unsigned op{number}(char *out, const char *in, unsigned lanes)"
        code += definition(Function("", signature, "\n".join(lines)), public=True, syntax=syntax)
    return "#include <stdint.h>\n#include <string.h>\n" + with_helpers(code, target).replace(
        "@", "t"
    )


def extreme(rng, width):
    power = 1 << rng.choice((0, 31, 32, 51, 52, 63, 64, width - 1, width))
    return low(rng.choice((power, power - 1, -power, rng.getrandbits(width))), width)


def meant(op, widths, columns):
    """The result in each lane."""
    if op.kind == "pick":
        sources = steered(op.imm, columns[2] if columns[2:] else [0] * len(columns[0]))
        return [(columns[0] + columns[1])[lane] for lane in sources]
    lanes = zip(*columns, strict=True)
    return [low(MEANINGS[op.kind](operands, op.imm, widths[0]), op.width) for operands in lanes]


def disagreements(target, compiler, folder):
    (folder / "ops.c").write_text(source(target))
    loaded = load(loadable(target, folder / "ops.c", compiler, "-O2"), target)
    rng, wrong, lanes, order = random.Random(1), set(), range(target.lanes), loaded.byte_order
    for number, (op, widths) in enumerate(instances(target)):
        for _ in range(10 if op.kind == "pick" else 200):
            mask = rng.getrandbits(32)
            columns = [
                [mask >> CONDITION_BITS * n + i & 1 if w == 1 else extreme(rng, w) for i in lanes]
                for n, w in enumerate(widths)
            ]
            packed = (
                b"".join(x.to_bytes(-(-w // 8), order) for x in column).ljust(SLOT)
                for column, w in zip(columns, widths, strict=True)
            )
            out, size = buffer(bytes(SLOT)), op.width // 8
            bits = loaded.call(f"op{number}", out, buffer(b"".join(packed)), mask)
            words = [int.from_bytes(out.raw[i * size : (i + 1) * size], order) for i in lanes]
            if (words if size else [bits >> i & 1 for i in lanes]) != meant(op, widths, columns):
                wrong.add(op.kind)
    return wrong


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "target",
    [*(x for x in TARGETS.values() if not x.extensions), AVX512IFMA256],
    ids=lambda x: x.name,
)
def test_every_operation_compiles_to_its_meaning(target, compiler, tmp_path):
    assert disagreements(target, compiler, tmp_path) == set()


@pytest.mark.parametrize(
    ("name", "kind", "mistaken", "width"),
    [
        ("portable32", "sar", "shr", 64),
        ("avx512ifma", "madhi", "madlo", 64),
        ("z14", "msum21", "msum12", 128),
    ],
)
def test_a_wrong_spelling_is_caught(name, kind, mistaken, width, tmp_path):
    target = TARGETS[name]
    ops = {**target.syntax.ops, (kind, width): target.syntax.ops[mistaken, width]}
    planted = replace(target, syntax=replace(target.syntax, ops=ops))
    assert disagreements(planted, None, tmp_path) == {kind}


def test_the_moves_of_every_pick_of_four_lanes_make_it_up():
    def moved(move):
        if isinstance(move, int):
            return list(range(4 * move, 4 * move + 4))
        both = moved(move.args[0]) + moved(move.args[1])
        return [both[source] for source in move.sources]

    for sources in product(range(8), repeat=4):
        assert moved(moves_for(sources)) == list(sources)


def test_a_wrong_pick_is_caught(tmp_path):
    target = TARGETS["aarch64-neon"]

    def pick(sources):
        return target.syntax.pick((1, 3) if sources == (0, 2) else sources)

    planted = replace(target, syntax=replace(target.syntax, pick=pick))
    assert disagreements(planted, None, tmp_path) == {"pick"}
