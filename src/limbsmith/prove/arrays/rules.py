"""The range and the value of each lane operation's result, from those of its arguments."""

from collections.abc import Callable
from functools import cache

from limbsmith.ir.arrays.ops import RECIPROCAL_BITS
from limbsmith.prove.arrays.forms import Algebra, Form
from limbsmith.prove.claim import ProofError

# The least and the greatest value, and the form. It is a constant where the two are equal.
Cell = tuple[int, int, Form]
# Takes the Algebra, the bits in a word, and one lane of each argument.
Rule = Callable[..., Cell]

_MANTISSA = 53


def _constant(cell: Cell, what: str) -> int:
    if cell[0] != cell[1]:
        raise ProofError(f"{what} is not a constant")
    return cell[0]


def _modulus(cell: Cell) -> int:
    if (m := _constant(cell, "the modulus")) < 3 or m % 2 == 0:
        raise ProofError(f"the modulus {m} is not odd and positive")
    return m


def _add(algebra: Algebra, bits: int, x: Cell, y: Cell) -> Cell:
    return x[0] + y[0], x[1] + y[1], algebra.plus(x[2], y[2])


def _sub(algebra: Algebra, bits: int, x: Cell, y: Cell) -> Cell:
    return x[0] - y[1], x[1] - y[0], algebra.plus(x[2], y[2], -1)


def _mul(algebra: Algebra, bits: int, x: Cell, y: Cell) -> Cell:
    corners = x[0] * y[0], x[0] * y[1], x[1] * y[0], x[1] * y[1]
    if min(corners) == max(corners):
        return corners[0], corners[0], algebra.constant(corners[0])
    if x[0] == x[1]:
        x, y = y, x
    form = algebra.scaled(x[2], y[0]) if y[0] == y[1] else algebra.times(x[2], y[2])
    return min(corners), max(corners), form


@cache
def _inverse_radix(bits: int, m: int) -> int:
    return pow(2, -bits, m)


def _divided(algebra: Algebra, bits: int, product: Cell, m: int, factor: int = 1) -> Cell:
    """(product - k m) / 2^bits, for the signed word k that makes it whole."""
    lo, hi, form = product
    if lo == hi == 0:
        return 0, 0, algebra.constant(0)
    spare = m << bits - 1
    ours = m == algebra.modulus
    form = algebra.scaled(form, factor * _inverse_radix(bits, m)) if ours else algebra.unknown()
    return -((spare - lo) >> bits), (hi + spare) >> bits, form


def _scale(algebra: Algebra, bits: int, x: Cell, by: Cell, companion: Cell, modulus: Cell) -> Cell:
    c, m = _constant(by, "the factor"), _modulus(modulus)
    if (_constant(companion, "the companion") * m - c) % (1 << bits):
        raise ProofError(f"{companion[0]} is not {c} / {m} modulo 2^{bits}")
    lo, hi = (x[0] * c, x[1] * c) if c > 0 else (x[1] * c, x[0] * c)
    return _divided(algebra, bits, (lo, hi, x[2]), m, c)


def _montgomery(
    algebra: Algebra, bits: int, x: Cell, y: Cell, inverse: Cell, modulus: Cell
) -> Cell:
    m = _modulus(modulus)
    if _constant(inverse, "the inverse") * m % (1 << bits) != 1:
        raise ProofError(f"{inverse[0]} is not 1 / {m} modulo 2^{bits}")
    return _divided(algebra, bits, _mul(algebra, bits, x, y), m)


def _less_multiple(algebra: Algebra, x: Cell, m: int, v: int, shift: int) -> Cell:
    """x - m floor(x v / 2^shift + 1/2), which is x (1 - m v / 2^shift) give or take m/2."""
    if x[0] == x[1] == 0:
        return x
    drift = max(-x[0], x[1]) * abs((1 << shift) - m * v)
    bound = (drift + (m << shift - 1)) >> shift
    return -bound, bound, x[2] if m == algebra.modulus else algebra.unknown()


def _squeeze(algebra: Algebra, bits: int, x: Cell, v: Cell, modulus: Cell) -> Cell:
    return _less_multiple(algebra, x, _modulus(modulus), _constant(v, "the estimate"), bits - 1)


def _freeze(algebra: Algebra, bits: int, x: Cell, v: Cell, step: Cell, modulus: Cell) -> Cell:
    """Dropping low bits and then rounding off more is the same as rounding all of them off."""
    s = _constant(step, "the step")
    if s < 1 or s.bit_count() != 1:
        raise ProofError(f"the step {s} is not a power of two")
    shift = 2 * bits - s.bit_length()
    return _less_multiple(algebra, x, _modulus(modulus), _constant(v, "the estimate"), shift)


def _weigh(algebra: Algebra, bits: int, *cells: Cell) -> Cell:
    """With s = 2^(bits-1), a weight c has the companion c u v / s, give or take 1/2. So a term
    leaves a c (1 - m u v / s^2), give or take a m / 2s and m/2."""
    half, m = bits - 1, _modulus(cells[8])
    u, v = (_constant(cell, "the estimate") for cell in cells[6:8])
    total, form = 0, algebra.constant(0)
    for x, weight in zip(cells[0:6:2], cells[1:6:2], strict=True):
        a, c = (max(-lo, hi) for lo, hi, _ in (x, weight))
        if c * abs(u) >> half:
            raise ProofError(f"the companion of {weight[0]}..{weight[1]} does not fit in a word")
        total += a * (c * abs((1 << 2 * half) - m * u * v) + (m << half - 1)) + (m << 2 * half - 1)
        form = algebra.plus(form, _mul(algebra, bits, x, weight)[2])
    bound = total >> 2 * half
    return -bound, bound, form if m == algebra.modulus else algebra.unknown()


def _halve(algebra: Algebra, bits: int, x: Cell, inverse: Cell, modulus: Cell) -> Cell:
    if _modulus(modulus) >> bits // 2:
        raise ProofError(f"the modulus {modulus[0]} is wider than half a word")
    return _montgomery(algebra, bits // 2, x, (1, 1, None), inverse, modulus)


def _trim(
    algebra: Algebra, bits: int, x: Cell, drop: Cell, by: Cell, shift: Cell, modulus: Cell
) -> Cell:
    """The dropped bits lower the estimate by less than v / 2^s. If v is 1, they change nothing."""
    d, v, s = (
        _constant(drop, "the drop"),
        _constant(by, "the estimate"),
        _constant(shift, "the shift"),
    )
    m, most = _modulus(modulus), max(-x[0], x[1])
    if (
        not (0 <= d < bits and 0 < s < bits and v > 0)
        or (((most >> d) + 1) * v + (1 << s - 1)) >> bits - 1
    ):
        raise ProofError(f"the estimate for {x[0]}..{x[1]} does not fit in a word")
    if x[0] == x[1] == 0:
        return x
    dropped = 0 if v == 1 else m * v * ((1 << d) - 1)
    bound = (most * abs((1 << d + s) - m * v) + dropped + (m << d + s - 1)) >> d + s
    return -bound, bound, x[2] if m == algebra.modulus else algebra.unknown()


def _fused(sum_of: Rule) -> Rule:
    """The product must fit too, so that it does not matter whether the two are in fact fused."""

    def rule(algebra: Algebra, bits: int, x: Cell, y: Cell, z: Cell) -> Cell:
        product = _mul(algebra, bits, x, y)
        if max(-product[0], product[1]) > 1 << _MANTISSA:
            raise ProofError(f"the product {product[0]}..{product[1]} does not fit in a double")
        return sum_of(algebra, bits, z, product)

    return rule


def _reduce(algebra: Algebra, bits: int, x: Cell, by: Cell, step: Cell, modulus: Cell) -> Cell:
    """The quotient is the integer nearest to x v s / 2^RECIPROCAL_BITS, rounded twice at most.
    In any mode, those move it by less than 2^-50 of itself. The remainder is then exact."""
    v, s, m = _constant(by, "the estimate"), _constant(step, "the step"), _modulus(modulus)
    if s < 1 or s.bit_count() != 1 or v < 1:
        raise ProofError(f"{v} times {s} is not an exact, positive double")
    most, slack = max(-x[0], x[1]), _MANTISSA - 3
    if most * v * s >> RECIPROCAL_BITS + _MANTISSA or most >> 2 * slack:
        raise ProofError(f"the quotient of {x[0]}..{x[1]} does not fit in a double")
    if most == 0:
        return x
    drift = (abs((1 << RECIPROCAL_BITS) - m * v * s) << slack) + m * v * s
    bound = (most * drift + (m << RECIPROCAL_BITS + slack - 1)) >> RECIPROCAL_BITS + slack
    if bound >> _MANTISSA - 1:
        raise ProofError(f"{v} times {s} is too far from the reciprocal of {m}")
    return -bound, bound, x[2] if m == algebra.modulus else algebra.unknown()


def _mulmod(algebra: Algebra, bits: int, x: Cell, y: Cell, *constants: Cell) -> Cell:
    """A fused operation recovers exactly what rounding takes off the product."""
    return _reduce(algebra, bits, _mul(algebra, bits, x, y), *constants)


def _centre(algebra: Algebra, bits: int, x: Cell, modulus: Cell) -> Cell:
    m, most = _modulus(modulus), max(-x[0], x[1])
    if most + m >> bits - 1:
        raise ProofError(f"{x[0]}..{x[1]} leaves no room to compare with {m}")
    bound = min(most, max(most - m, m // 2))
    return -bound, bound, x[2] if m == algebra.modulus else algebra.unknown()


def _lift(algebra: Algebra, bits: int, x: Cell, modulus: Cell) -> Cell:
    m = _modulus(modulus)
    if x[0] >= 0:
        return x
    return min(x[0] + m, 0), max(x[1], m - 1), x[2] if m == algebra.modulus else algebra.unknown()


def _negative(algebra: Algebra, bits: int, x: Cell) -> Cell:
    lo, hi = -(x[0] < 0), -(x[1] < 0)
    return lo, hi, algebra.constant(lo) if lo == hi else algebra.unknown()


def _select(algebra: Algebra, bits: int, mask: Cell, x: Cell, y: Cell) -> Cell:
    if mask[0] < -1 or mask[1] > 0:
        raise ProofError(f"{mask[0]}..{mask[1]} is not a mask")
    if mask[0] == mask[1]:
        return x if mask[0] else y
    return min(x[0], y[0]), max(x[1], y[1]), algebra.unknown()


RULES: dict[str, Rule] = {
    "negative": _negative,
    "select": _select,
    "held": lambda algebra, bits, x: x,
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "scale": _scale,
    "montgomery": _montgomery,
    "squeeze": _squeeze,
    "freeze": _freeze,
    "weigh": _weigh,
    "halve": _halve,
    "trim": _trim,
    "madd": _fused(_add),
    "msub": _fused(_sub),
    "reduce": _reduce,
    "mulmod": _mulmod,
    "centre": _centre,
    "lift": _lift,
}
