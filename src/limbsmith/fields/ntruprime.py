"""The parameters of Streamlined NTRU Prime (Bernstein, Chuengsatiansup, Lange, van Vredendaal)."""

from dataclasses import dataclass

from flint import fmpz

from limbsmith.fields.rings import PolynomialRing

_TAIL = ((1, 1), (0, 1))


@dataclass(frozen=True)
class ParameterSet:
    """A short element has `w` coefficients that are 1 or -1, and zeros for the rest."""

    name: str
    p: int
    q: int
    w: int

    @property
    def ring(self) -> PolynomialRing:
        return PolynomialRing(self.q, self.p, _TAIL)


PARAMETER_SETS = (
    ParameterSet("sntrup653", 653, 4621, 288),
    ParameterSet("sntrup761", 761, 4591, 286),
    ParameterSet("sntrup4591761", 761, 4591, 286),
    ParameterSet("sntrup857", 857, 5167, 322),
    ParameterSet("sntrup953", 953, 6343, 396),
    ParameterSet("sntrup1013", 1013, 7177, 448),
    ParameterSet("sntrup1277", 1277, 7879, 492),
)


@dataclass(frozen=True)
class Condition:
    statement: str
    holds: bool


def largest_weight(ring: PolynomialRing) -> int:
    """The largest w = 2t with p >= 2t and q >= 32t + 1, under which decryption never fails."""
    return 2 * min(ring.degree // 2, (ring.q - 1) // 32)


def conditions(ring: PolynomialRing) -> list[Condition]:
    """Each condition on the parameters. There are none unless the modulus is x^p - x - 1."""
    if ring.tail != _TAIL:
        return []
    p, q, largest = ring.degree, ring.q, largest_weight(ring)
    found = [
        Condition(f"p = {p} is a prime of at least 3", p >= 3 and bool(fmpz(p).is_prime())),
        Condition(f"q = {q} is prime", bool(fmpz(q).is_prime())),
        Condition(f"x^{p} - x - 1 is irreducible mod {q}", ring.is_field),
        Condition(
            "some weight w = 2t > 0 has p >= w and q >= 16w + 1"
            + (f": the largest is {largest}" if largest else ""),
            largest > 0,
        ),
    ]
    named = [each for each in PARAMETER_SETS if each.ring == ring]
    for w in dict.fromkeys(each.w for each in named):
        weight = f"w = {w} of {' and '.join(each.name for each in named if each.w == w)}"
        found.append(Condition(f"p >= w, for {weight}", p >= w))
        found.append(Condition(f"q >= 16w + 1 = {16 * w + 1}, for {weight}", q >= 16 * w + 1))
    return found
