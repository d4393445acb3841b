"""Prime fields, and the shape of their modulus."""

from dataclasses import dataclass

from flint import fmpz

from limbsmith.errors import InputError

MIN_BITS = 127
MAX_BITS = 521
MAX_C_BITS = 10
SUPPORTED = f"primes 2^k - c with k from {MIN_BITS} to {MAX_BITS} and c below 2^{MAX_C_BITS}"


@dataclass(frozen=True)
class PrimeField:
    """The integers modulo a prime 2^bits - c."""

    modulus: int

    @property
    def bits(self) -> int:
        return self.modulus.bit_length()

    @property
    def c(self) -> int:
        return (1 << self.bits) - self.modulus

    @property
    def byte_length(self) -> int:
        return (self.bits + 7) // 8

    @property
    def two_adicity(self) -> int:
        """The largest s for which 2^s divides p - 1."""
        order = self.modulus - 1
        return (order & -order).bit_length() - 1

    def root_of_unity(self) -> int:
        """An element of order exactly 2^two_adicity."""
        p = self.modulus
        non_square = next(n for n in range(2, p) if pow(n, (p - 1) // 2, p) == p - 1)
        return pow(non_square, (p - 1) >> self.two_adicity, p)

    def __str__(self) -> str:
        return describe_number(self.modulus)


def describe_number(n: int) -> str:
    """A short spelling of n for a message: 2^k - c where n is near a power of two."""
    bits = n.bit_length()
    if bits <= 64:
        return str(n)
    if n < 0:
        return f"a negative number of {bits} bits"
    below, above = (1 << bits) - n, n - (1 << (bits - 1))
    if below.bit_length() <= 40:
        return f"2^{bits} - {below}"
    if above.bit_length() <= 40:
        return f"2^{bits - 1} + {above}" if above else f"2^{bits - 1}"
    digits = f"{n:x}"
    return f"0x{digits[:8]}...{digits[-8:]} ({bits} bits)"


def prime_field(modulus: int) -> PrimeField:
    """The field of this modulus, or an InputError that says why there is none on offer."""
    shown = describe_number(modulus)
    if modulus.bit_length() > 2 * MAX_BITS:
        raise InputError(f"{shown} is too large: limbsmith supports {SUPPORTED}")
    if modulus < 2:
        raise InputError(f"{shown} is not prime")
    if not fmpz(modulus).is_probable_prime():
        factor = next((n for n in range(2, 10_000) if modulus % n == 0), None)
        evidence = f"it is divisible by {factor}" if factor else "it fails a primality test"
        raise InputError(f"{shown} is composite, not prime: {evidence}")
    field = PrimeField(modulus)
    if not MIN_BITS <= field.bits <= MAX_BITS:
        raise InputError(
            f"{shown} is prime, but a size of {field.bits} bits is unsupported: "
            f"limbsmith supports {SUPPORTED}"
        )
    if field.c >> MAX_C_BITS:
        raise InputError(
            f"{shown} is prime, but its shape is unsupported: limbsmith supports {SUPPORTED}"
        )
    if not fmpz(modulus).is_prime():
        raise InputError(f"{shown} is composite, not prime: it fails a primality proof")
    return field
