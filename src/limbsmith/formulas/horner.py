"""Horner's rule for a polynomial hash, as loops.

A group is one block for each of the L lanes, and R = r^L. A pass over k groups is a sum of k
products, and so has one carry:

    h' = m_1 R^(k-1) + ... + m_(k-1) R + m_k + h R^k

The running value comes last, as all else can be done while it is still being carried. It lacks its
last multiplication, which each lane gets at the end by the power that its block's place calls for.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

from limbsmith.fields.expressions import Expr, constant, select, variable
from limbsmith.fields.hashes import PolynomialHash
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import Loop
from limbsmith.ir.ops import picking
from limbsmith.ir.program import PortKind
from limbsmith.prove.claim import Limb

_KINDS: Mapping[str, PortKind] = {"sum": "shared", "key": "shared", "whole": "lanes"}
# Blocks in a row keep the running value in registers.
_IN_A_ROW = 4
# The first powers are ready well before a row is, and fit the registers.
_WITHOUT_ROWS = 2


def block_by_block(hashed: PolynomialHash) -> Loop:
    """In one lane, with no powers. The step over one block can leave out the pad."""
    h, key, given, whole = map(variable, ("h", "key", "sum", "whole"))
    blocks = _blocks(_IN_A_ROW)
    in_a_row = reduce(lambda x, block: (x + (block + hashed.pad)) * key, blocks, h)
    alone = (h + (blocks[0] + select(whole, constant(0), constant(hashed.pad)))) * key
    steps = (
        _formula(f"pass{_IN_A_ROW}", [h, key, *blocks], h=in_a_row),
        _formula("pass1", [h, key, blocks[0], whole], h=alone),
    )
    return Loop("horner", _formula("enter", [given], h=given), steps, _formula("leave", [h], sum=h))


def in_groups(
    hashed: PolynomialHash, order: Sequence[int], lengths: Sequence[int], *, in_rows: bool = False
) -> Loop:
    """Lane i takes block `order[i]` of each group. `enter` takes the first group, and there is a
    pass for each number of groups in `lengths`, from the most. The state holds each power of R in
    every lane; or `in_rows`, the later powers a lane each."""
    lanes, groups = len(order), lengths[0]
    given, key, h, last = map(variable, ("sum", "key", "h", "last"))
    exponents = [lanes - place for place in order]
    spread = _powers_in_lanes(key, key * key, exponents)
    rows, powers = _powers(_broadcast(spread, exponents.index(lanes), lanes), lanes, groups)
    most_spread = _WITHOUT_ROWS if in_rows else groups
    held = {f"r{n}": x for n, x in enumerate(powers[:most_spread], 1)}
    held |= {f"row{n}": x for n, x in enumerate(rows if in_rows else (), 1)}
    if lanes > 1:
        carried_in = _pick(given, constant(0), [i + lanes * (x > 0) for i, x in enumerate(order)])
    else:
        carried_in = given
    (first,) = _blocks(1)
    state = {"h": carried_in + (first + hashed.pad), "last": spread}
    total, distance = h * last, lanes // 2
    while distance:
        total += _pick(total, total, [lane ^ distance for lane in range(lanes)])
        distance //= 2
    return Loop(
        "horner",
        _formula("enter", [given, key, first], **state, **held),
        tuple(_pass(hashed, length, lanes if length > most_spread else 1) for length in lengths),
        _formula("leave", [h, last], sum=total),
    )


def in_words(loop: Loop, hashed: PolynomialHash, bits: int) -> Loop:
    """The loop, with its key, its blocks and a sum no longer than p in words of so many bits."""
    block = tuple(Limb(at, 0, (1 << bits) - 1) for at in range(0, hashed.block_bits, bits))
    key = tuple(Limb(at, 0, mask) for at, mask in hashed.key_fields(bits))

    top = hashed.field.bits
    total = tuple(Limb(at, 0, (1 << min(bits, top - at)) - 1) for at in range(0, top, bits))

    def cut(formula: Formula) -> Formula:
        blocks = (name for name, kind in formula.kinds.items() if kind == "blocks")
        return replace(formula, fields={"key": key, "sum": total, **dict.fromkeys(blocks, block)})

    return replace(loop, enter=cut(loop.enter), steps=tuple(map(cut, loop.steps)))


def _pass(hashed: PolynomialHash, groups: int, in_a_row: int) -> Formula:
    h, blocks, name = variable("h"), _blocks(groups), "row" if in_a_row > 1 else "r"
    rows = [variable(f"{name}{n + 1}") for n in range(-(-groups // in_a_row))]
    places = (divmod(n, in_a_row) for n in reversed(range(groups)))
    powers = [_broadcast(rows[row], lane, in_a_row) for row, lane in places]
    *early, final = (block + hashed.pad for block in blocks)
    terms = [block * power for block, power in zip(early, powers[1:], strict=True)]
    total = reduce(add, [*terms, final, h * powers[0]])
    return _formula(f"pass{groups}", [h, *reversed(rows), *blocks], h=total)


def _powers_in_lanes(x: Expr, square: Expr, exponents: Sequence[int]) -> Expr:
    """From x and its square in every lane. Each product doubles the highest exponent; they are 1 to
    some n."""
    lanes, bit, one = len(exponents), 2, constant(1)

    def where(bit: int, source: int | None = None) -> list[int]:
        own = range(lanes) if source is None else [source] * lanes
        return [own[i] if (e - 1) & bit else lanes + i for i, e in enumerate(exponents)]

    x = _pick(square, x, where(1)) if max(exponents) > 1 else x
    while bit < max(exponents):
        source = None if bit == 2 else exponents.index(bit)
        x *= _pick(square if source is None else x, one, where(bit, source))
        bit *= 2
    return x


def _powers(x: Expr, lanes: int, count: int) -> tuple[list[Expr], list[Expr]]:
    """x^1 to x^count: in rows that hold one in each lane, and each in every lane."""
    powers = [x, x * x]
    rows = [_powers_in_lanes(x, powers[1], [min(lane + 1, count) for lane in range(lanes)])]
    rows += powers[1:] if lanes == 1 else []
    for index in range(len(powers), count):
        row, lane = divmod(index, lanes)
        if row == len(rows):
            half = 1 << (row.bit_length() - 1)
            rows.append(rows[row - half] * powers[half * lanes - 1])
        powers.append(_broadcast(rows[row], lane, lanes))
    return rows, powers[:count]


def _broadcast(x: Expr, lane: int, lanes: int) -> Expr:
    return _pick(x, x, [lane] * lanes) if lanes > 1 else x


def _pick(a: Expr, b: Expr, sources: Sequence[int]) -> Expr:
    return Expr("pick", (a, b), picking(sources))


def _blocks(count: int) -> list[Expr]:
    return [variable(f"m{n}") for n in range(1, count + 1)]


def _formula(name: str, inputs: Sequence[Expr], **outputs: Expr) -> Formula:
    ports = [*(x.name for x in inputs), *outputs]
    kinds: dict[str, PortKind] = {
        port: "blocks" if port.startswith("m") else _KINDS.get(port, "limbs") for port in ports
    }
    return Formula(name, {x.name: x for x in inputs}, outputs, kinds)
