"""Draws an Explanation for the terminal, or lays it out as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

from limbsmith.arith.binary.scheme import LEAK, BinaryScheme
from limbsmith.arith.scheme import AnyScheme, Scheme
from limbsmith.cli.tables import table
from limbsmith.emit.comments import limb_range
from limbsmith.fields.spelling import describe_number
from limbsmith.workflows.explain import Explanation

_BAR = 36
_REFUSALS = 6


def as_text(explanation: Explanation) -> Iterator[str]:
    scheme = explanation.scheme
    target = scheme.target
    lanes = f"{target.lanes} lane{'s' * (target.lanes > 1)}"
    yield f"{scheme.layout.field.brief} on {target.name}, {lanes}"
    yield f"Plan: {scheme}"
    yield f"Proved: {', '.join(explanation.proved)}"
    if isinstance(scheme, BinaryScheme):
        own = [_polynomial(scheme)]
    else:
        own = [_limbs(explanation, scheme), _carries(explanation, scheme)]
    for section in (*own, _costs(explanation), _losers(explanation)):
        yield ""
        yield from section


def _polynomial(scheme: BinaryScheme) -> Iterator[str]:
    layout = scheme.layout
    rows: list[list[object]] = [["limb", "bits", _ruler(layout.field.bits)]]
    for index, width in enumerate(layout.widths):
        start = index * layout.limb_bits
        rows.append([index, *_extent(start, start + width, layout.field.bits)])
    yield "Limbs"
    yield from table(rows, ">><", "  ")
    yield f"  A stored element is a polynomial of degree below {layout.degree}. Nothing carries."
    if layout.montgomery:
        yield f"  For an element x they hold x t^{layout.span}."
    yield f"  Code: {scheme.target.summary}."
    if scheme.leaks:
        yield from ("", LEAK)


def _ruler(bits: int) -> str:
    return f"0{bits:>{_BAR - 1}}"


def _extent(start: int, end: int, bits: int) -> tuple[str, str]:
    """In figures, and as a bar."""
    left, right = start * _BAR // bits, end * _BAR // bits
    return f"{start}-{end - 1}", ("." * left + "#" * max(1, right - left)).ljust(_BAR, ".")


def _limbs(explanation: Explanation, scheme: Scheme) -> Iterator[str]:
    layout = scheme.layout
    bits = layout.field.bits
    rows: list[list[object]] = [["limb", "bits", _ruler(bits), "stored", "in a product"]]
    for index, (stored, column) in enumerate(zip(scheme.stored, explanation.columns, strict=True)):
        start = layout.positions[index]
        end = start + layout.widths[index]
        ranges = (limb_range(limb.lo, limb.hi) for limb in (stored, column))
        rows.append([index, *_extent(start, end, bits), *ranges])
    yield "Limbs"
    yield from table(rows, ">><<<", "  ")
    if total := scheme.stored[-1].total:
        yield f"  Together they come to at most {describe_number(total)}."
    if layout.montgomery:
        yield f"  For an element x they hold x 2^{layout.span} modulo p."


def _carries(explanation: Explanation, scheme: Scheme) -> Iterator[str]:
    layout, rounds = scheme.layout, explanation.carry_rounds
    if scheme.target.carry_flags:
        yield "Carries run through the flags. The steps of a product:"
        yield from (f"  {phase}" for phase in explanation.phases)
        return
    steps, plural = sum(map(len, rounds)), "s" * (len(rounds) != 1)
    yield f"Carry chain after a product: {steps} steps in {len(rounds)} round{plural}"
    yield f"  limb    {''.join(f'{index:<4}' for index in range(layout.count)).rstrip()}"
    for number, sources in enumerate(rounds, 1):
        cells = "".join("o-->" if index in sources else ".   " for index in range(layout.count))
        wrap = (
            f"limb 0, times {describe_number(layout.field.c)}"
            if layout.count - 1 in sources
            else ""
        )
        yield f"  {number:>4}    {cells}{' ' + wrap}".rstrip()


def _costs(explanation: Explanation) -> Iterator[str]:
    pipelines = list(explanation.costs["mul"].cycles)
    rows: list[list[object]] = [["", "operations", "multiplications", "spills", *pipelines]]
    for name, cost in explanation.costs.items():
        cycles = (f"{c.latency:.0f} / {c.throughput:.0f}" for c in cost.cycles.values())
        rows.append([name, cost.operations, cost.multiplications, cost.spills, *cycles])
    yield "Cost for all lanes together; modelled cycles as latency / throughput"
    yield from table(rows, "<>>>" + ">" * len(pipelines), "  ")


def _losers(explanation: Explanation) -> Iterator[str]:
    schemes = f"{explanation.considered} scheme{'s' * (explanation.considered > 1)}"
    *others, last = explanation.judged_by
    yield f"Runners-up among {schemes}, by modelled cost of {', '.join(others)} and {last}"
    for other in explanation.runners_up:
        yield f"  {other.slower_by:>+6.1%}  {other.scheme}"
        yield f"          {other.reason}"
    if not explanation.runners_up:
        yield "  none: the pinned choices leave one scheme"
    if explanation.refused:
        yield ""
        yield "Refused"
    for refusal in explanation.refused[:_REFUSALS]:
        yield f"  {refusal.scheme.layout}, {refusal.scheme.reduction}: {refusal.reason}"


def as_json(explanation: Explanation) -> dict[str, object]:
    """Large integers are decimal strings, which every JSON reader keeps exact."""
    scheme = explanation.scheme
    return {
        "modulus": str(scheme.layout.field.modulus),
        "target": scheme.target.name,
        "lanes": scheme.target.lanes,
        **_choices(scheme),
        **_layout(explanation),
        "modelled_costs": {name: asdict(cost) for name, cost in explanation.costs.items()},
        "proved": explanation.proved,
        "runners_up": [
            {**_choices(other.scheme), "slower_by": other.slower_by, "reason": other.reason}
            for other in explanation.runners_up
        ],
        "refused": [{**_choices(r.scheme), "reason": r.reason} for r in explanation.refused],
    }


def _layout(explanation: Explanation) -> dict[str, object]:
    scheme = explanation.scheme
    if isinstance(scheme, BinaryScheme):
        return {
            "limb_positions": list(range(0, scheme.layout.span, scheme.layout.limb_bits)),
            "degree": scheme.layout.field.bits,
            "stored_bits": scheme.layout.degree,
            "constant_time": not scheme.leaks,
        }
    return {
        "limb_positions": scheme.layout.positions,
        "limb_bounds": [[str(limb.lo), str(limb.hi)] for limb in scheme.stored],
        "product_bounds": [[str(limb.lo), str(limb.hi)] for limb in explanation.columns],
        "carry_rounds": explanation.carry_rounds,
    }


def _choices(scheme: AnyScheme) -> dict[str, object]:
    if isinstance(scheme, BinaryScheme):
        return {
            "limbs": scheme.layout.count,
            "limb_bits": scheme.layout.widths,
            "montgomery": scheme.layout.montgomery,
            "product": scheme.product,
            "reduction": scheme.reduction,
        }
    return {
        "limbs": scheme.layout.count,
        "limb_bits": scheme.layout.widths,
        "radix": float(scheme.layout.radix),
        "signed": scheme.layout.signed,
        "montgomery": scheme.layout.montgomery,
        "product": scheme.product,
        "reduction": scheme.reduction,
        "carries": str(scheme.carries),
    }
