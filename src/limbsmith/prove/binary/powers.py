"""Evaluates expressions in GF(2^m) as polynomials in one unknown element a.

A value is the set of the exponents of its terms. Since a^(2^m) = a for every element, zero too,
exponents above 0 count modulo 2^m - 1.
"""

from collections.abc import Mapping

from limbsmith.fields.expressions import Expr, nodes_of
from limbsmith.prove.claim import ProofError

Terms = frozenset[int]
ONE, ITSELF = Terms([0]), Terms([1])


class Powers:
    def __init__(self, modulus: int) -> None:
        m = modulus.bit_length() - 1
        self._order = (1 << m) - 1
        self.inverse = Terms([self._order - 1])
        self.root = Terms([1 << m - 1])
        self.trace = Terms(1 << i for i in range(m))
        self.half_trace = Terms(1 << i for i in range(0, m, 2)) if m % 2 else None

    def squared(self, x: Terms, times: int) -> Terms:
        return Terms(self._wrapped(exponent << times) for exponent in x)

    def evaluate(self, root: Expr, inputs: Mapping[str, Terms]) -> Terms:
        values: dict[Expr, Terms] = {}
        for node in nodes_of([root]):
            x = [values[arg] for arg in node.args]
            if node.kind == "input" and node.name in inputs:
                values[node] = inputs[node.name]
            elif node.kind in ("add", "sub"):
                values[node] = x[0] ^ x[1]
            elif node.kind == "mul" and x[0] == x[1]:
                values[node] = self.squared(x[0], 1)
            elif node.kind == "mul" and len(x[0]) == len(x[1]) == 1:
                values[node] = Terms([self._wrapped(sum(x[0]) + sum(x[1]))])
            elif node.kind == "is_zero" and not x[0]:
                values[node] = ONE
            else:
                raise ProofError(f"value: a node of the kind {node.kind} cannot be followed")
        return values[root]

    def _wrapped(self, exponent: int) -> int:
        return exponent and (exponent - 1) % self._order + 1
