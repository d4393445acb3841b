"""The types of a field's operations, whose result is of the same kind as their operands."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol, SupportsIndex, TypeAlias, TypeVar, cast, overload

if TYPE_CHECKING:
    from typing_extensions import Buffer


class _Array(Protocol):
    """NumPy declares its arrays to be buffers only from Python 3.12."""

    @property
    def __array_interface__(self) -> object: ...


Packed: TypeAlias = "Buffer | _Array"
Integers: TypeAlias = Iterable[SupportsIndex]
Polynomials: TypeAlias = Iterable[Integers]
Operand: TypeAlias = "Packed | Integers | Polynomials"

_Out = TypeVar("_Out", bound=Packed)


# The overloads overlap, since bytes are integers too. The first that fits is the true one.
class Unary(Protocol):
    @overload
    def __call__(self, a: Packed, /, *, out: _Out) -> _Out: ...
    @overload
    def __call__(self, a: Packed, /, *, out: None = None) -> bytearray: ...
    @overload
    def __call__(self, a: Integers, /) -> list[int]: ...
    @overload
    def __call__(self, a: Polynomials, /) -> list[list[int]]: ...


class Binary(Protocol):
    @overload
    def __call__(self, a: Packed, b: Packed, /, *, out: _Out) -> _Out: ...
    @overload
    def __call__(self, a: Packed, b: Packed, /, *, out: None = None) -> bytearray: ...
    @overload
    def __call__(self, a: Integers, b: Integers, /) -> list[int]: ...
    @overload
    def __call__(self, a: Polynomials, b: Polynomials, /) -> list[list[int]]: ...


class Root(Protocol):
    @overload
    def __call__(self, a: Packed, /, *, out: _Out) -> _Out: ...
    @overload
    def __call__(self, a: Packed, /, *, out: None = None) -> bytearray: ...
    @overload
    def __call__(self, a: Integers, /) -> list[int | None]: ...


def unary(method: Callable[..., Any]) -> Unary:
    return cast("Unary", method)


def binary(method: Callable[..., Any]) -> Binary:
    return cast("Binary", method)


def root(method: Callable[..., Any]) -> Root:
    return cast("Root", method)
