"""What a user's function is called with: stand-ins that record arithmetic, and refuse the rest."""

import operator
from collections.abc import Callable
from typing import NoReturn, SupportsIndex, TypeVar

from limbsmith.fields.expressions import Expr
from limbsmith.formulas.recording import FormulaError, Recording

_S = TypeVar("_S", bound="_StandIn")
_A = TypeVar("_A", bound="Value | int")
_B = TypeVar("_B", bound="Value | int")
_INSTEAD = "use select() or cswap() with a parameter that is marked `: Condition`"


def _refusal(message: str) -> Callable[..., NoReturn]:
    """A method that always refuses. The message has `{}` for what it is called on."""

    def refuse(self: "_StandIn", *_: object) -> NoReturn:
        raise FormulaError(message.format(self._noun))

    return refuse


def _unsupported(
    sign: str, advice: str = "a formula has +, -, * and **"
) -> Callable[..., NoReturn]:
    return _refusal(f"{sign} is not supported on {{}}: {advice}")


class _StandIn:
    __slots__ = ("_node", "_recording")
    _noun: str
    _node: Expr
    _recording: Recording

    def __init__(self, *_: object) -> None:
        raise FormulaError(f"{type(self).__name__} is for annotations: write a constant as an int")

    def __repr__(self) -> str:
        return f"<{self._noun}>"

    __bool__ = _refusal(f"cannot branch on {{}}: {_INSTEAD}")
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refusal(
        f"cannot compare {{}}, or branch on it: {_INSTEAD}"
    )
    __hash__ = _refusal(f"cannot look {{}} up, which would branch on it: {_INSTEAD}")
    __index__ = __int__ = __float__ = __complex__ = __round__ = __trunc__ = _refusal(
        "cannot use {} as a Python number or an index, which would branch on it"
    )
    __iter__ = __len__ = __getitem__ = __contains__ = _refusal(
        "{} is not a sequence: give each element a parameter of its own"
    )
    __truediv__ = __rtruediv__ = _unsupported("/", "return a numerator and a denominator")
    __floordiv__ = __rfloordiv__ = __divmod__ = __rdivmod__ = _unsupported("//")
    __mod__ = __rmod__ = _unsupported("%", "all arithmetic is modulo p already")
    __rshift__ = __rrshift__ = _unsupported(">>")
    __lshift__ = __rlshift__ = _unsupported("<<", "multiply by a power of two")
    __and__ = __rand__ = _unsupported("&")
    __or__ = __ror__ = _unsupported("|")
    __xor__ = __rxor__ = _unsupported("^")
    __invert__ = _unsupported("~")
    __abs__ = _unsupported("abs()")
    __rpow__ = _refusal("{} is not supported as an exponent: that must be a constant integer")


class Condition(_StandIn):
    """A secret bit for each lane. Annotate a parameter with it, and pass that to `select` or
    `cswap`. In C it is an `unsigned`, whose bit i speaks for lane i."""

    __slots__ = ()
    _noun = "a condition"

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __pow__ = __xor__ = (
        __rxor__
    ) = __and__ = __or__ = __invert__ = _unsupported("arithmetic", "pass it to select() or cswap()")


class Value(_StandIn):
    """An element of the field. It has +, - and * with other values and with integers, ** by a
    constant, and `square`."""

    __slots__ = ()
    _noun = "a field value"

    def __add__(self, other: "Value | int") -> "Value":
        return self._with(Recording.add, self, other)

    def __radd__(self, other: int) -> "Value":
        return self._with(Recording.add, other, self)

    def __sub__(self, other: "Value | int") -> "Value":
        return self._with(Recording.sub, self, other)

    def __rsub__(self, other: int) -> "Value":
        return self._with(Recording.sub, other, self)

    def __mul__(self, other: "Value | int") -> "Value":
        return self._with(Recording.mul, self, other)

    def __rmul__(self, other: int) -> "Value":
        return self._with(Recording.mul, other, self)

    def __neg__(self) -> "Value":
        return 0 - self

    def __pos__(self) -> "Value":
        return self

    def __pow__(self, exponent: int, modulus: None = None) -> "Value":
        if isinstance(exponent, _StandIn):
            exponent.__rpow__(self)
        if modulus is not None:
            self.__mod__(modulus)
        if not isinstance(exponent, SupportsIndex) or exponent < 0:
            raise FormulaError("this exponent is not supported: it must be an integer, 0 or more")
        power = self * 0 + 1
        for bit in f"{operator.index(exponent):b}":
            power = power.square() * self if bit == "1" else power.square()
        return power

    def square(self) -> "Value":
        return self * self

    def _with(self, operation: Callable[[Recording, Expr, Expr], Expr], *args: object) -> "Value":
        recording = self._recording
        return stand_in(
            Value, recording, operation(recording, *(node_of(x, recording) for x in args))
        )


def select(a: _A, b: _B, condition: Condition | bool, /) -> "_A | _B | Value":
    """`b` where the condition is set, and `a` elsewhere, without a branch."""
    # An integer after a stand-in is far likelier to be an arm, with the condition put first.
    is_plain = isinstance(condition, int) and not isinstance(a, _StandIn)
    if not (is_plain or isinstance(condition, Condition | bool)) or isinstance(a, Condition):
        raise FormulaError(
            "select(a, b, condition) and cswap(a, b, condition) take the condition last, "
            "and it must be a parameter that is marked `: Condition`"
        )
    if isinstance(condition, int):
        return b if condition else a
    recording = condition._recording
    node = recording.select(condition._node, node_of(a, recording), node_of(b, recording))
    return stand_in(Value, recording, node)


def cswap(
    a: _A, b: _B, condition: Condition | bool, /
) -> "tuple[_A | _B | Value, _A | _B | Value]":
    """`(b, a)` where the condition is set, and `(a, b)` elsewhere, without a branch."""
    return select(a, b, condition), select(b, a, condition)


def stand_in(kind: type[_S], recording: Recording, node: Expr) -> _S:
    recording.step()
    made = object.__new__(kind)
    made._recording, made._node = recording, node
    return made


def node_of(x: object, recording: Recording) -> Expr:
    """The expression for a field value or an integer."""
    if isinstance(x, Value):
        if x._recording is not recording:
            raise FormulaError("a field value was kept from the call of another formula")
        return x._node
    if isinstance(x, Condition):
        raise FormulaError("a condition is not a field value: select(0, 1, condition) makes it one")
    if not isinstance(x, SupportsIndex):
        raise FormulaError(
            f"a {type(x).__name__} is not supported here: use a field value or an integer"
        )
    return recording.constant(operator.index(x))
