"""The object that `limbsmith.compile` returns."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any, Self

from limbsmith.compiled import buffers, integers, signatures
from limbsmith.compiled.records import Description, Kind
from limbsmith.compiled.signatures import Integers, Operand, Packed, Polynomials
from limbsmith.errors import InputError

_OPERAND_COUNTS = {"add": 2, "sub": 2, "mul": 2, "neg": 1, "sqr": 1, "inv": 1, "reduce": 1}


class Field:
    """A prime field, a binary field or a ring, from `limbsmith.compile`.

    Each operation works on many elements, one by one. Iterables of integers give a list; in a ring,
    an element is a list of coefficients. Packed buffers are read where they lie, and give a
    bytearray, or fill and return `out`. Inputs are reduced, and results are canonical.

    Python's integers are not constant-time: keep secrets in packed buffers.
    """

    def __init__(
        self, description: Description, library: ctypes.CDLL, remake: Callable[[], Self]
    ) -> None:
        """Internal: call `limbsmith.compile`."""
        self._description, self._remake = description, remake
        counts = _OPERAND_COUNTS | ({} if description.kind == "ring" else {"sqrt": 1})
        self._functions = {
            name: ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * (1 + count), ctypes.c_size_t)(
                (f"packed_{name}", library)
            )
            for name, count in counts.items()
        }

    @property
    def kind(self) -> Kind:
        """One of "prime", "binary" and "ring"."""
        return self._description.kind

    @property
    def modulus(self) -> int:
        """The prime, the bits of a binary field's polynomial, or a ring's q."""
        return self._description.modulus

    @property
    def degree(self) -> int:
        """Of the polynomial; 1 for a prime field."""
        return self._description.degree

    @property
    def element_bytes(self) -> int:
        """The size of one packed element."""
        return self._description.element_bytes

    @property
    def target(self) -> str:
        """What the code was generated for, such as "avx2"."""
        return self._description.target

    @signatures.binary
    def add(self, a: Operand, b: Operand, /, *, out: "Packed | None" = None) -> object:
        """a + b."""
        return self._apply("add", out, a=a, b=b)

    @signatures.binary
    def sub(self, a: Operand, b: Operand, /, *, out: "Packed | None" = None) -> object:
        """a - b."""
        return self._apply("sub", out, a=a, b=b)

    @signatures.binary
    def mul(self, a: Operand, b: Operand, /, *, out: "Packed | None" = None) -> object:
        """a b."""
        return self._apply("mul", out, a=a, b=b)

    @signatures.unary
    def neg(self, a: Operand, /, *, out: "Packed | None" = None) -> object:
        """-a."""
        return self._apply("neg", out, a=a)

    @signatures.unary
    def sqr(self, a: Operand, /, *, out: "Packed | None" = None) -> object:
        """a^2."""
        return self._apply("sqr", out, a=a)

    @signatures.unary
    def inv(self, a: Operand, /, *, out: "Packed | None" = None) -> object:
        """1/a, or 0 for an element that has no inverse."""
        return self._apply("inv", out, a=a)

    @signatures.root
    def sqrt(self, a: Operand, /, *, out: "Packed | None" = None) -> object:
        """The even square root; in a binary field, the only one. Where there is none, a list has
        None, and a packed result has 0. Rings do not offer it."""
        if self.kind == "ring":
            raise InputError(f"{self} is a ring, and only fields offer square roots")
        if out is not None or buffers.view_of(a) is not None:
            return self._apply("sqrt", out, a=a)
        packed = self._run("reduce", [self._encoded(a, "a")])
        roots = integers.decode(self._description, self._run("sqrt", [memoryview(packed)]))
        squares = integers.decode(self._description, packed)
        return [None if x and not root else root for x, root in zip(squares, roots, strict=True)]

    def pack(self, elements: Integers | Polynomials, /) -> bytearray:
        """The canonical encodings, end to end. An array's items count as integers here."""
        if isinstance(elements, bytes | bytearray):
            raise TypeError("pack takes integers, and these bytes seem packed already")
        return self._run("reduce", [self._encoded(elements, "elements")])

    def unpack(self, packed: Packed, /) -> list[Any]:
        """The elements, reduced: integers, or in a ring lists of coefficients."""
        view = buffers.view_of(packed)
        if view is None:
            raise TypeError(f"unpack takes a packed buffer, not {type(packed).__name__}")
        buffers.check_operand(self._description, view, "packed")
        return integers.decode(self._description, self._run("reduce", [view]))

    def __str__(self) -> str:
        return self._description.spelling

    def __repr__(self) -> str:
        return f"<limbsmith.Field {self} on {self.target}>"

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()]]:
        """A pickle holds the request and no code, so it serves on another CPU too."""
        return self._remake, ()

    def _encoded(self, elements: object, name: str) -> memoryview:
        if isinstance(elements, str) or not isinstance(elements, Iterable):
            raise TypeError(
                f"{name} must hold elements, as a list does, and not be {type(elements).__name__}"
            )
        return memoryview(integers.encode(self._description, elements))

    def _apply(self, operation: str, out: object, **operands: object) -> object:
        views = {n: view for n, x in operands.items() if (view := buffers.view_of(x)) is not None}
        if not views and out is None:
            encoded = [self._encoded(x, name) for name, x in operands.items()]
            return integers.decode(self._description, self._run(operation, encoded))
        for name, operand in operands.items():
            if name not in views:
                raise TypeError(
                    f"{name} must be a packed buffer, as {next(iter(views), 'out')} is, and not "
                    f"{type(operand).__name__}: pack() makes one"
                )
            buffers.check_operand(self._description, views[name], name)
        if out is None:
            return self._run(operation, list(views.values()))
        result = buffers.view_of(out)
        if result is None:
            raise TypeError(f"out must be a writable buffer, not {type(out).__name__}")
        buffers.check_output(self._description, result)
        self._write(operation, result, list(views.values()))
        return out

    def _run(self, operation: str, operands: list[memoryview]) -> bytearray:
        result = bytearray(operands[0].nbytes)
        self._write(operation, memoryview(result), operands)
        return result

    def _write(self, operation: str, result: memoryview, operands: list[memoryview]) -> None:
        """The views keep their memory in place while the call runs without the GIL."""
        size, length = self._description.element_bytes, operands[0].nbytes
        for name, view in (("b", operands[-1]), ("out", result)):
            if view.nbytes != length:
                counts = f"a has {length // size}, and {name} has {view.nbytes // size}"
                raise InputError(f"the numbers of elements differ: {counts}")
        if not length:
            return
        start = buffers.address(result)
        sources: list[int | bytes] = []
        for view in operands:
            at = buffers.address(view)
            # The C code allows a result to be an operand, but not to overlap one otherwise.
            sources.append(view.tobytes() if 0 < abs(at - start) < length else at)
        self._functions[operation](start, *sources, length // size)
