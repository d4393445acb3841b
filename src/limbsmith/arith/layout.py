"""Layouts: how a field element is cut into limbs."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from limbsmith.fields.prime import PrimeField
from limbsmith.prove.claim import Limb, Shape

# A carried limb may pass its width by this fraction, so that a carry chain can end on it.
_SLACK_BITS = 4


@dataclass(frozen=True)
class Layout:
    """`count` limbs in radix 2^(span/count): limb i starts at bit ceil(i span / count).

    The span is the size of the prime, or overshoots it to make the radix a whole power of two.
    Either way the top limb ends at the top of the prime. Signed limbs are centred on zero.
    """

    field: PrimeField
    count: int
    span: int
    signed: bool = False

    @cached_property
    def positions(self) -> tuple[int, ...]:
        return tuple(-(-i * self.span // self.count) for i in range(self.count))

    @cached_property
    def widths(self) -> tuple[int, ...]:
        ends = (*self.positions[1:], self.field.bits)
        return tuple(end - start for start, end in zip(self.positions, ends, strict=True))

    @property
    def fold(self) -> int:
        """2^span modulo p."""
        return self.field.c << (self.span - self.field.bits)

    @property
    def radix(self) -> str:
        return f"{self.span / self.count:.5g}"

    @cached_property
    def carried(self) -> Shape:
        """The ranges that a carry chain reaches, and that every stored element keeps to."""
        limbs = []
        for position, width in zip(self.positions, self.widths, strict=True):
            most = (1 << width) + (1 << (width - _SLACK_BITS))
            lo, hi = (-most // 2, most // 2) if self.signed else (0, most)
            limbs.append(Limb(position, lo, hi))
        return tuple(limbs)

    def column_position(self, column: int) -> int:
        """Columns continue the limbs upward: column i + count lies one span above column i."""
        laps, index = divmod(column, self.count)
        return laps * self.span + self.positions[index]

    def column_at(self, position: int) -> tuple[int, int]:
        """The column that holds a bit position, and how far up in it the position lies."""
        laps, rest = divmod(position, self.span)
        index = bisect_right(self.positions, rest) - 1
        return laps * self.count + index, rest - self.positions[index]

    def digits(self, value: int) -> list[int]:
        """Carried limbs that are worth the value modulo p."""
        p = self.field.modulus
        rest = (value + p // 2) % p - p // 2 if self.signed else value % p
        digits = []
        for width in self.widths[:-1]:
            half = 1 << (width - 1) if self.signed else 0
            digits.append((rest + half) % (1 << width) - half)
            rest = (rest - digits[-1]) >> width
        return [*digits, rest]

    def bias(self, minimums: Sequence[int], granule: int = 1) -> list[int]:
        """Limbs of a multiple of p, each at least its minimum and a multiple of the granule.

        Limb i gets m_i 2^width, which the next limb gives back as m_i (limb 0, as c m_i).
        """
        multiples = [0] * self.count
        while True:
            owed = [multiples[-1] * self.field.c, *multiples[:-1]]
            needed = [
                max(0, -(-(least + debt) // (granule << width))) * granule
                for least, debt, width in zip(minimums, owed, self.widths, strict=True)
            ]
            if needed == multiples:
                return [(m << w) - d for m, w, d in zip(multiples, self.widths, owed, strict=True)]
            multiples = needed

    def __str__(self) -> str:
        sign = "signed" if self.signed else "unsigned"
        return f"{self.count} {sign} limbs in radix 2^{self.radix}"


def layouts_of(field: PrimeField, count: int) -> list[Layout]:
    """Every layout with this many limbs: exact or overshooting, unsigned or signed."""
    least = -(-field.bits // count)
    spans = dict.fromkeys((field.bits, least * count, (least + 1) * count))
    layouts = [Layout(field, count, span, signed) for span in spans for signed in (False, True)]
    # The top limb must dwarf c, or a carry round the top would not die out.
    least_width = field.c.bit_length() + _SLACK_BITS
    return [layout for layout in layouts if min(layout.widths) >= least_width]
