"""Records the arithmetic of a user's function as expressions, each of them once."""

from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.exact import Field, exact
from limbsmith.fields.expressions import Expr, ExprKind, constant

# Far above what a formula may keep: this only ends a loop that would run on and on.
_MAX_STEPS = 100_000


class FormulaError(InputError):
    """A formula does what cannot be generated. Whoever runs it adds the file and the line."""


class Recording:
    """Constants are reduced modulo p. Arithmetic on constants alone, and with 0, 1 or -1, is done
    here. A small negative constant becomes a subtraction, since its residue is long. In a binary
    field an integer stands for the polynomial with its bits, and a difference is a sum."""

    def __init__(self, field: Field) -> None:
        self._p, self._exact = field.modulus, exact(field)
        self._is_binary = isinstance(field, BinaryField)
        self._constants: dict[int, Expr] = {}
        self._nodes: dict[tuple[object, ...], Expr] = {}
        self._steps = 0
        self._zero = self.constant(0)

    def step(self) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise FormulaError(f"the formula is too large: it runs for over {_MAX_STEPS:,} steps")

    def constant(self, value: int) -> Expr:
        value = self._exact.reduce(value)
        return self._constants.setdefault(value, constant(value))

    def add(self, a: Expr, b: Expr) -> Expr:
        if a.kind == b.kind == "constant" or (a is b and self._is_binary):
            return self.constant(self._exact.add(a.value, b.value))
        for x, y in ((a, b), (b, a)):
            if y is self._zero:
                return x
            if (opposite := self._opposite(y)) is not None:
                return self.sub(x, opposite)
        return self._node("add", a, b)

    def sub(self, a: Expr, b: Expr) -> Expr:
        if self._is_binary:
            return self.add(a, b)
        if a.kind == b.kind == "constant" or a is b:
            return self.constant(a.value - b.value)
        if b is self._zero:
            return a
        opposite = self._opposite(b)
        return self._node("sub", a, b) if opposite is None else self.add(a, opposite)

    def mul(self, a: Expr, b: Expr) -> Expr:
        if a.kind == "constant":
            a, b = b, a
        if a.kind == "constant":
            return self.constant(self._exact.mul(a.value, b.value))
        if b.kind == "constant":
            if b.value < 2:
                return a if b.value else b
            if (opposite := self._opposite(b)) is not None:
                return self.sub(self._zero, self.mul(a, opposite))
        return self._node("mul", a, b)

    def select(self, condition: Expr, if_clear: Expr, if_set: Expr) -> Expr:
        return if_set if if_clear is if_set else self._node("select", condition, if_clear, if_set)

    def _opposite(self, x: Expr) -> Expr | None:
        """-x, if that is the simpler of the two."""
        if x.kind == "constant" and not self._is_binary and (self._p - x.value) ** 2 < self._p:
            return self.constant(-x.value)
        return x.args[1] if x.kind == "sub" and x.args[0] is self._zero else None

    def _node(self, kind: ExprKind, *args: Expr) -> Expr:
        key = (kind, frozenset(args) if kind in ("add", "mul") else args)
        return self._nodes.setdefault(key, Expr(kind, args))
