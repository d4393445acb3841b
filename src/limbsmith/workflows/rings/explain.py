"""Gathers what there is to say about a ring's plan."""

from collections import Counter
from dataclasses import dataclass

from limbsmith.fields.ntruprime import Condition, conditions
from limbsmith.ir.arrays.procedures import Stage, op_counts, written
from limbsmith.plan.ring_inverse import InversePlan, ranked_inverses
from limbsmith.plan.rings import RingModule, plan_ring
from limbsmith.prove.arrays.claims import Span
from limbsmith.schedule.arrays import cycles
from limbsmith.targets.units import unit_of
from limbsmith.workflows.rings.generate import RingRequest


@dataclass(frozen=True)
class StageCount:
    """How often the stages of one note run in a product, and the operations that they come to."""

    note: str
    runs: int
    operations: int


@dataclass(frozen=True)
class RingExplanation:
    """`costs` gives the operations and modelled cycles of each function but `inv`. `results` gives
    the output of each proved Procedure in a product."""

    module: RingModule
    stages: tuple[StageCount, ...]
    results: dict[str, Span]
    costs: dict[str, tuple[int, float]]
    inverse: InversePlan
    conditions: tuple[Condition, ...]


def explain_ring(request: RingRequest) -> RingExplanation:
    ((target, pin),) = request.pins().items()
    module = plan_ring(request.ring, target, pin)
    book, product = module.book, module.functions["mul"]
    runs, operations, called = Counter[str](), Counter[str](), dict[str, None]()

    def visit(name: str, times: int) -> None:
        for statement, count in written(book.procedures[name].body, times):
            if isinstance(statement, Stage):
                runs[statement.note] += count
                operations[statement.note] += count * len(statement.ops)
            else:
                visit(statement.procedure, count)
        called[name] = None

    visit(product, 1)
    proofs = (module.proofs[name] for name in called if name in module.proofs)
    return RingExplanation(
        module,
        tuple(StageCount(note, runs[note], operations[note]) for note in runs),
        {p.procedure.name: p.claim.spans[p.procedure.outputs[0].name] for p in proofs},
        {
            function: (op_counts(book, name).total(), cycles(book, name, target))
            for function, name in module.functions.items()
            if function != "inv"
        },
        ranked_inverses(unit_of(target), request.ring)[0],
        tuple(conditions(request.ring)),
    )
