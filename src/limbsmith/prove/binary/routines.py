"""Proves what a Routine computes in GF(2^m), as a polynomial in its input a.

A value is the set of the exponents of its terms. Since a^(2^m) = a for every element, zero too,
exponents above 0 count modulo 2^m - 1.
"""

from collections.abc import Mapping

from limbsmith.fields.expressions import Expr, nodes_of
from limbsmith.ir.routine import Routine
from limbsmith.prove.claim import Proof, ProofError, RoutineClaim, RoutineProof
from limbsmith.prove.composition import check_ranges, followed

_Terms = frozenset[int]
_ONE = frozenset([0])


def prove_binary_routine(
    routine: Routine, claim: RoutineClaim, callees: Mapping[str, Proof]
) -> RoutineProof:
    """A RoutineProof, or a ProofError."""
    m = claim.modulus.bit_length() - 1
    order = (1 << m) - 1

    def wrapped(exponent: int) -> int:
        return exponent and (exponent - 1) % order + 1

    def squared(x: _Terms, times: int) -> _Terms:
        return frozenset(wrapped(exponent << times) for exponent in x)

    def value_of(root: Expr, inputs: Mapping[str, _Terms]) -> _Terms:
        values: dict[Expr, _Terms] = {}
        for node in nodes_of([root]):
            x = [values[arg] for arg in node.args]
            if node.kind == "input":
                values[node] = inputs[node.name]
            elif node.kind in ("add", "sub"):
                values[node] = x[0] ^ x[1]
            elif node.kind == "mul" and x[0] == x[1]:
                values[node] = squared(x[0], 1)
            elif node.kind == "mul" and len(x[0]) == len(x[1]) == 1:
                values[node] = frozenset([wrapped(sum(x[0]) + sum(x[1]))])
            elif node.kind == "is_zero" and not x[0]:
                values[node] = _ONE
            else:
                raise ProofError(f"value: a call's {node.kind} cannot be followed")
        return values[root]

    expected = {
        "inverse": [frozenset([order - 1])],
        "square_root": [frozenset([1 << m - 1]), _ONE],
        "trace": [frozenset(1 << i for i in range(m))],
        "half_trace": [frozenset(1 << i for i in range(0, m, 2))] * (m % 2),
    }
    try:
        check_ranges(routine, claim, callees)
        given = {routine.inputs[0].name: frozenset([1])}
        if followed(routine, callees, given, value_of, squared) != expected.get(claim.computes):
            raise ProofError(f"value: the result is not the {claim.computes}")
    except ProofError as error:
        raise ProofError(f"{routine.name}: {error}") from None
    return RoutineProof(routine, claim)
