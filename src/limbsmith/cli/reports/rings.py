"""What gen and explain print for a ring."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from limbsmith.cli.tables import table
from limbsmith.emit.comments import limb_range
from limbsmith.emit.rings.interface import stored_array
from limbsmith.targets.units import unit_of
from limbsmith.workflows.rings.explain import RingExplanation
from limbsmith.workflows.rings.generate import RingRequest, fastest_for_rings, generate_ring

_RUNNERS_UP = 6


def gen_ring(request: RingRequest, folder: Path, name: str, *, unasked: bool) -> Iterator[str]:
    modules = generate_ring(request, folder, name)
    for module in modules:
        yield f"{module.ring} on {module.target.name}: {module.method}; proved"
    yield f"wrote {folder / f'{name}.h'} and {folder / f'{name}.c'}"
    if unasked and unit_of(best := fastest_for_rings()) is not unit_of(modules[0].target):
        yield f"This CPU also runs {best.name}, which is faster: add -t native."


def _runners_up(explanation: RingExplanation) -> Sequence[tuple[str, float]]:
    (_, best), *others = explanation.module.rankings["mul"]
    return [(method, cycles / best - 1) for method, cycles in others[:_RUNNERS_UP]]


def ring_as_text(explanation: RingExplanation) -> Iterator[str]:
    module, array = explanation.module, stored_array(explanation.module)
    ring, half = module.ring, module.ring.q // 2
    yield f"{ring} on {module.target.name}"
    if ring.is_field:
        yield "The polynomial is irreducible, so this is a field."
    else:
        yield f"The polynomial has a factor of degree {ring.least_factor_degree}: this is no field."
    yield f"Plan: {module.method}"
    yield f"Proved: {', '.join(module.functions)}"
    yield f"Stored: {ring.degree} coefficients in -{half}..{half}, as {array.length} x {array.word}"
    if explanation.conditions:
        yield "\nConditions on the parameters of Streamlined NTRU Prime"
        rows = [["holds" if c.holds else "FAILS", c.statement] for c in explanation.conditions]
        yield from table(rows, "<<", "  ")
    yield "\nStages of a product"
    stages = [[each.runs, each.operations, each.note] for each in explanation.stages]
    yield from table([["runs", "operations", ""], *stages], ">><", "  ")
    yield "\nWhat its proved parts give"
    spans = [[name, s.live, limb_range(s.lo, s.hi)] for name, s in explanation.results.items()]
    yield from table([["", "coefficients", "range"], *spans], "<><", "  ")
    yield "\nCost"
    costs = [[name, count, f"{cycles:.0f}"] for name, (count, cycles) in explanation.costs.items()]
    yield from table([["", "operations", "modelled cycles"], *costs], "<>>", "  ")
    inverse = explanation.inverse
    yield f"  inv takes about {inverse.cycles:.0f} cycles, in {inverse.description}"
    yield "\nRunners-up, by modelled cost of mul"
    others = [f"  {slower:>+7.1%}  {method}" for method, slower in _runners_up(explanation)]
    yield from others or ["  none: the pinned choices leave one method"]


def ring_as_json(explanation: RingExplanation) -> dict[str, object]:
    """The modulus is q, and each coefficient counts as a limb."""
    module, ring = explanation.module, explanation.module.ring
    return {
        "modulus": str(ring.q),
        "ring": str(ring),
        "degree": ring.degree,
        "is_field": ring.is_field,
        "target": module.target.name,
        "lanes": 1,
        "limb_bits": [ring.q.bit_length()] * ring.degree,
        "product": module.method,
        "inversion": asdict(explanation.inverse),
        "conditions": [asdict(each) for each in explanation.conditions],
        "stages": [asdict(each) for each in explanation.stages],
        "modelled_costs": {
            name: {"operations": count, "cycles": cycles}
            for name, (count, cycles) in explanation.costs.items()
        },
        "proved": list(module.functions),
        "runners_up": [{"product": m, "slower_by": by} for m, by in _runners_up(explanation)],
    }
