"""Layouts: how a field element is cut into limbs."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from limbsmith.fields.prime import PrimeField
from limbsmith.prove.claim import Limb, Shape

# A carried limb may pass its width by this fraction, so that a carry chain can end on it.
_SLACK_BITS = 4
# A top limb of this many bits dwarfs its carry, so it alone tells how often p goes into a value.
_TELLING_BITS = 8


@dataclass(frozen=True)
class Layout:
    """`count` limbs in radix 2^(span/count): limb i starts at bit ceil(i span / count).

    The span is the size of the prime, or overshoots it to make the radix a whole power of two.
    Either way the top limb ends at the top of the prime. Signed limbs are centred on zero.
    In Montgomery's form the limbs hold x 2^span, so each is worth 2^span less than its position.
    """

    field: PrimeField
    count: int
    span: int
    signed: bool = False
    montgomery: bool = False

    @cached_property
    def positions(self) -> tuple[int, ...]:
        return tuple(-(-i * self.span // self.count) for i in range(self.count))

    @cached_property
    def widths(self) -> tuple[int, ...]:
        ends = (*self.positions[1:], self.field.bits)
        return tuple(end - start for start, end in zip(self.positions, ends, strict=True))

    @property
    def offset(self) -> int:
        """The bit that the lowest limb of a stored element is worth."""
        return -self.span if self.montgomery else 0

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
            limbs.append(Limb(position + self.offset, lo, hi))
        if self.montgomery:
            top = self.field.modulus >> self.positions[-1]
            limbs[-1] = Limb(limbs[-1].position, 0, 2 * (top + 1))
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

    def cut(self, value: int, *, centred: bool = False) -> list[int]:
        """Limbs that sum to just this integer. The top one takes all that is left."""
        digits = []
        for width in self.widths[:-1]:
            half = 1 << (width - 1) if centred else 0
            digits.append((value + half) % (1 << width) - half)
            value = (value - digits[-1]) >> width
        return [*digits, value]

    def residue(self, value: int, *, centred: bool = False) -> list[int]:
        """Limbs that sum to the value modulo p."""
        p = self.field.modulus
        return self.cut((value + p // 2) % p - p // 2 if centred else value % p, centred=centred)

    def digits(self, value: int) -> list[int]:
        """The stored limbs of an element."""
        return self.residue(value << -self.offset, centred=self.signed)

    def bias(self, minimums: Sequence[int], granule: int = 1) -> list[int]:
        """Columns of a multiple of p, each at least its minimum and a multiple of the granule:
        the minimums themselves, and the limbs of what they lack."""
        least = [max(0, -(-minimum // granule)) for minimum in minimums]
        least += [0] * (self.count - len(least))
        lacking = self.residue(-sum(x << self.column_position(i) for i, x in enumerate(least)))
        return [(x + y) * granule for x, y in zip_longest(least, lacking, fillvalue=0)]

    def __str__(self) -> str:
        sign = "signed" if self.signed else "unsigned"
        form = ", in Montgomery's form" * self.montgomery
        return f"{self.count} {sign} limb{'s' * (self.count > 1)} in radix 2^{self.radix}{form}"


def layouts_of(field: PrimeField, count: int, widest: int = 0) -> list[Layout]:
    """Every layout for folding with this many limbs: exact or overshooting, unsigned or signed;
    and in the radix `widest`, if that leaves a top limb."""
    least = -(-field.bits // count)
    spans = dict.fromkeys(
        (field.bits, least * count, (least + 1) * count, max(widest, least) * count)
    )
    signs = (False, True) if field.c.bit_length() < least else (False,)
    layouts = [Layout(field, count, span, signed) for span in spans for signed in signs]
    # The top limb must dwarf a small c, or a carry round the top would not die out.
    least_width = min(field.c.bit_length(), _TELLING_BITS + 2) + _SLACK_BITS
    return [layout for layout in layouts if min(layout.widths) >= least_width]


def montgomery_layouts(field: PrimeField, count: int, widest: int) -> list[Layout]:
    """Every layout in Montgomery's form with this many limbs, from the widest radix down.

    2^span is at least 4p, so that a product of elements below 2p needs no final subtraction.
    """
    return [
        Layout(field, count, count * radix, montgomery=True)
        for radix in range(widest, 0, -1)
        if _TELLING_BITS <= field.bits - (count - 1) * radix <= radix - 2
    ]
