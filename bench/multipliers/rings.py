"""Proves, compiles and loads one procedure on a ring's elements."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.ours import compiled
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.emit.rings.procedures import book_code
from limbsmith.fields.rings import PolynomialRing, polynomial_ring
from limbsmith.ir.arrays.procedures import Book
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.targets.target import Target
from limbsmith.targets.units import unit_of


@dataclass(frozen=True)
class Procedure:
    """Its result is `length` words, each packed by `word`, which is a format of `struct`."""

    book: Book
    name: str
    address: int
    word: str
    length: int


def ntru_prime(p: int, q: int) -> PolynomialRing:
    return polynomial_ring(q, {p: 1, 1: -1, 0: -1})


def procedure_of(build: Callable[[Workshop], str], target: Target) -> Procedure:
    """`build` adds it to a workshop, and gives its name."""
    shop = Workshop(unit_of(target))
    name = build(shop)
    book = shop.book([name])
    code = book_code(book, prove_book(book, shop.claims), target, [name]).replace("@", "ring")
    headers = ("stddef.h", "stdint.h", *target.syntax.includes)
    with TemporaryDirectory() as folder:
        source = Path(folder, "ring.c")
        source.write_text("".join(f"#include <{header}>\n" for header in headers) + code)
        address = ctypes.cast(compiled(source)[f"ring_{name}"], ctypes.c_void_p).value
    assert address
    output = book.procedures[name].outputs[0]
    return Procedure(book, name, address, "h" if output.word == "i16" else "i", output.length)
