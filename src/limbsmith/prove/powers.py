"""Evaluates expressions on a symbolic element of the multiplicative group.

With p - 1 = 2^s q and q odd, the group is the product of cyclic groups of order q and 2^s. A value
is tracked as a power of the input's part of odd order, times a power of a fixed generator of order
2^s. The second exponent is linear in the unknown bits of the input's own logarithm, which is what
the steps of Tonelli and Shanks test one by one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from limbsmith.fields.expressions import Expr, nodes_of
from limbsmith.prove.claim import ProofError
from limbsmith.prove.polynomial import Monomial, Polynomial


@dataclass(frozen=True)
class Power:
    """A nonzero value. `even` says that its representative in 0..p-1 is even."""

    odd_exponent: int
    logarithm: Polynomial
    even: bool = False


@dataclass(frozen=True)
class Zero:
    """The value 0, and a clear condition."""


@dataclass(frozen=True)
class Bit:
    """A condition that is linear in the unknown bits."""

    value: Polynomial


@dataclass(frozen=True)
class IsEven:
    subject: Power


@dataclass(frozen=True)
class Difference:
    left: "Abstract"
    right: "Abstract"


@dataclass(frozen=True, eq=False)
class Unknown:
    square: bool = False


Abstract = Power | Zero | Bit | IsEven | Difference | Unknown
_ONE = Polynomial.constant(1)


class Group:
    """The multiplicative group modulo p, with the inverse of `root` as generator of order 2^s."""

    def __init__(self, p: int, root: int) -> None:
        self._p = p
        self._s = ((p - 1) & (1 - p)).bit_length() - 1
        self._q = (p - 1) >> self._s
        if pow(root, 1 << (self._s - 1), p) != p - 1:
            raise ProofError("the root of unity has the wrong order")
        self._half = 1 << (self._s - 1)
        self._logarithms = {root % p: -1, 1: 0, p - 1: self._half}
        self._next_bit = self._s

    def element(self, *, square: bool) -> Power:
        """Any nonzero square, or any non-square."""
        bits: dict[Monomial, int] = {(i,): 1 << i for i in range(1, self._s)}
        logarithm = Polynomial({(): int(not square), **bits})
        return self._power(1, logarithm.scaled(pow(self._q, -1, 2 * self._half)))

    def same(self, a: Abstract, b: Abstract) -> bool:
        gap = self._quotient(a, b)
        return gap is not None and not gap.terms

    def mul(self, a: Abstract, b: Abstract) -> Abstract:
        if isinstance(a, Power) and isinstance(b, Power):
            return self._power(a.odd_exponent + b.odd_exponent, a.logarithm + b.logarithm)
        return Unknown(square=a is b)

    def constant(self, value: int) -> Abstract:
        value %= self._p
        if value in self._logarithms:
            return self._power(0, Polynomial.constant(self._logarithms[value]))
        return Unknown() if value else Zero()

    def evaluate(self, root: Expr, inputs: Mapping[str, Abstract]) -> Abstract:
        values: dict[Expr, Abstract] = {}
        for node in nodes_of([root]):
            x = [values[arg] for arg in node.args]
            match node.kind:
                case "input":
                    values[node] = inputs[node.name]
                case "constant":
                    values[node] = self.constant(node.value)
                case "mul":
                    values[node] = self.mul(x[0], x[1])
                case "sub" if isinstance(x[0], Zero):
                    values[node] = self.mul(self.constant(-1), x[1])
                case "sub":
                    values[node] = Difference(x[0], x[1])
                case "is_zero" if isinstance(x[0], Difference):
                    values[node] = self._equal(x[0].left, x[0].right)
                case "is_even" if isinstance(x[0], Power):
                    values[node] = IsEven(x[0])
                case "select":
                    values[node] = self._select(x[0], x[1], x[2])
                case _:
                    values[node] = Unknown()
        return values[root]

    def _power(self, odd_exponent: int, logarithm: Polynomial) -> Power:
        reduced = {monomial: k % (2 * self._half) for monomial, k in logarithm.terms.items()}
        return Power(odd_exponent % self._q, Polynomial(reduced))

    def _quotient(self, a: Abstract, b: Abstract) -> Polynomial | None:
        """The logarithm of a/b, where that is known to have no part of odd order."""
        if isinstance(a, Power) and isinstance(b, Power) and a.odd_exponent == b.odd_exponent:
            return self._power(0, a.logarithm - b.logarithm).logarithm
        return None

    def _equal(self, a: Abstract, b: Abstract) -> Abstract:
        if {_is_square(a), _is_square(b)} == {True, False}:
            return Zero()
        gap = self._quotient(a, b)
        if gap is None:
            return Unknown()
        if not gap.terms:
            return Bit(_ONE)
        if list(gap.terms.values()) == [self._half]:
            return Bit(_ONE - gap.divided(self._s - 1))
        return Unknown()

    def _select(self, condition: Abstract, a: Abstract, b: Abstract) -> Abstract:
        if isinstance(condition, Zero):
            return a
        if is_set(condition):
            return b
        gap = self._quotient(b, a)
        if gap is None or gap.key() or not isinstance(a, Power):
            return Unknown()
        if isinstance(condition, Bit):
            return self._power(a.odd_exponent, a.logarithm + condition.value * gap)
        # Of a nonzero b and -b, exactly one is even, since p is odd.
        negated = gap.offset == self._half
        if isinstance(condition, IsEven) and self.same(condition.subject, b) and negated:
            self._next_bit += 1
            sign = Polynomial.variable(self._next_bit).scaled(self._half)
            return replace(self._power(a.odd_exponent, a.logarithm + sign), even=True)
        return Unknown()


def is_set(condition: Abstract) -> bool:
    return isinstance(condition, Bit) and condition.value.terms == _ONE.terms


def _is_square(x: Abstract) -> bool | None:
    if isinstance(x, Power) and not any(k % 2 for _, k in x.logarithm.key()):
        return x.logarithm.offset % 2 == 0
    return True if isinstance(x, Unknown) and x.square else None
