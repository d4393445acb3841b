"""Proves that a Claim over vectors computes a formula for one job, lane by lane."""

from collections.abc import Mapping, Sequence

from limbsmith.fields.expressions import Expr, nodes_of
from limbsmith.ir.ops import picked
from limbsmith.prove.claim import Claim, ProofError


def prove_packing(
    claim: Claim,
    outputs: Mapping[str, Expr],
    lanes: int,
    ports: Mapping[str, Sequence[str | None]],
) -> None:
    """Each of the formula's outputs must be, node for node, what its lane is claimed to hold.

    The only laws allowed are that x - y is x + (0 - y), that sums and products commute, that 0 x
    is 0, and that x + 0, x - 0 and a selection between x and x are x.

    `ports` names the value in each lane of a port. Any other port has its own name in lane 0.
    """
    numbers: dict[tuple[str, int | str, tuple[int, ...]], int] = {}
    zero = numbers["constant", 0, ()] = 0

    def numbered(kind: str, label: int | str, *args: int) -> int:
        if kind == "add" and zero in args:
            return max(args)
        if kind == "mul" and zero in args:
            return zero
        if kind == "select" and args[1] == args[2]:
            return args[1]
        if kind == "sub":
            negative = zero if args[1] == zero else numbered("negative", 0, args[1])
            return numbered("add", 0, args[0], negative)
        ordered = sorted(args) if kind in ("add", "mul") else args
        return numbers.setdefault((kind, label, tuple(ordered)), len(numbers))

    def number(node: Expr, args: Sequence[int]) -> int:
        return numbered(node.kind, node.name or node.value, *args)

    def members(port: str) -> Sequence[str | None]:
        return ports.get(port, (port, *[None] * (lanes - 1)))

    scalars: dict[Expr, int] = {}
    for node in nodes_of(outputs.values()):
        scalars[node] = number(node, [scalars[arg] for arg in node.args])
    vectors: dict[Expr, list[int]] = {}
    for node in nodes_of(value.expr for value in claim.outputs.values()):
        args = [vectors[arg] for arg in node.args]
        if node.kind == "input":
            named = (Expr("input", name=member or "?") for member in members(node.name))
            vectors[node] = [number(each, ()) for each in named]
        elif node.kind == "pick":
            moved = [(args[0] + args[1])[lane] for lane in picked(node.value, 2 * lanes)]
            arms = zip(*args[2:], moved[:lanes], moved[lanes:], strict=True)
            vectors[node] = [numbered("select", 0, *x) if args[2:] else x[0] for x in arms]
        else:
            vectors[node] = [number(node, [arg[lane] for arg in args]) for lane in range(lanes)]
    held = [
        (member, computed)
        for port, value in claim.outputs.items()
        for member, computed in zip(members(port), vectors[value.expr], strict=True)
        if member is not None
    ]
    if {member for member, _ in held} != outputs.keys():
        raise ProofError("the lanes do not hold just the outputs of the formula")
    for member, computed in held:
        if computed != scalars[outputs[member]]:
            raise ProofError(f"value: the lane of {member} holds something else")
