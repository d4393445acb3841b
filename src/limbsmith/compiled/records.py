"""What is asked of `compile`, and what a build leaves for the cache."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["prime", "binary", "ring"]


@dataclass(frozen=True)
class Request:
    """Without a target, it is the plan's, or else `native`. `plan` is a plan file's contents."""

    field: str
    target: str | None
    plan: bytes | None


@dataclass(frozen=True)
class Description:
    """All that using a field needs to be told, so that a hit in the cache parses nothing.

    Attributes:
        modulus: p, the bits of a binary field's polynomial, or a ring's q.
        tail: in a ring, x^degree is the sum of c x^e over these pairs (e, c).
        cpu_flags: what a CPU must have to run the library.
    """

    spelling: str
    kind: Kind
    modulus: int
    degree: int
    tail: tuple[tuple[int, int], ...]
    element_bytes: int
    target: str
    cpu_flags: tuple[str, ...]

    @property
    def integer_bytes(self) -> int:
        """Of an element, or in a ring of a coefficient."""
        return self.element_bytes // self.degree if self.kind == "ring" else self.element_bytes


@dataclass(frozen=True)
class Build:
    description: Description
    library: bytes
