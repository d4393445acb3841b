"""Binary fields. A polynomial over GF(2) is an integer whose bit i is the coefficient of t^i."""

from dataclasses import dataclass

MAX_DEGREE = 571


@dataclass(frozen=True)
class BinaryField:
    """GF(2)[t] modulo an irreducible polynomial."""

    modulus: int

    @property
    def bits(self) -> int:
        return self.modulus.bit_length() - 1

    @property
    def byte_length(self) -> int:
        return (self.bits + 7) // 8

    @property
    def exponents(self) -> tuple[int, ...]:
        """Of the modulus's terms, from the highest."""
        return tuple(i for i in range(self.bits, -1, -1) if self.modulus >> i & 1)

    @property
    def brief(self) -> str:
        """For messages. It may leave terms out, which `str` never does."""
        return str(self) if len(self.exponents) <= 5 else f"GF(2^{self.bits})"

    def __str__(self) -> str:
        terms = ({0: "1", 1: "t"}.get(i, f"t^{i}") for i in self.exponents)
        return f"GF(2^{self.bits})/({' + '.join(terms)})"
