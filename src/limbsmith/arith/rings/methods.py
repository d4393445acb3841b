"""The names of the ways to multiply in a ring."""

import re
from dataclasses import dataclass
from itertools import groupby

from limbsmith.arith.rings.ntt import Shape
from limbsmith.arith.rings.splits import Karatsuba, Split, Toom
from limbsmith.errors import InputError

# Bernstein, Chuengsatiansup, Lange and van Vredendaal's, for 761 coefficients.
PUBLISHED = "toom-6,karatsuba-refined-5,fma"
WAYS = range(3, 7)
HALVES = Karatsuba(2)
_DEPTHS = range(1, 12)
_ROWS, _COLUMN_BITS = (1, 3, 5, 7, 9), range(3, 13)
_FORMS = (
    "any of toom-K, karatsuba-K-way and karatsuba-refined-DEPTH, joined by commas and followed by "
    "schoolbook or fma; or ntt, ntt-ROWSxCOLUMNS or published"
)


@dataclass(frozen=True)
class Splitting:
    """The splits, outermost first, and then schoolbook products: in doubles, or in integers."""

    splits: tuple[Split, ...] = ()
    in_doubles: bool = False

    def __str__(self) -> str:
        names = []
        for split, run in groupby(self.splits):
            count = len(list(run))
            if split == HALVES:
                names.append(f"karatsuba-refined-{count}")
            else:
                form = "toom-{}" if isinstance(split, Toom) else "karatsuba-{}-way"
                names += [form.format(split.ways)] * count
        return ",".join([*names, "fma" if self.in_doubles else "schoolbook"])


@dataclass(frozen=True)
class Transforms:
    """Without a shape, the planner chooses one."""

    shape: Shape | None = None

    def __str__(self) -> str:
        return f"ntt-{self.shape.rows}x{self.shape.columns}" if self.shape else "ntt"


Method = Splitting | Transforms


def method_named(text: str) -> Method:
    """Splits with nothing after them end in `schoolbook`."""
    spelled = text.strip().lower()
    names = [name.strip() for name in (PUBLISHED if spelled == "published" else spelled).split(",")]
    if any(name.startswith("ntt") for name in names):
        if len(names) > 1:
            raise InputError(f"the product {text!r} joins ntt to other steps, but it stands alone")
        return _transforms(names[0])
    last = names.pop() if names[-1] in ("schoolbook", "fma") else "schoolbook"
    splits = tuple(split for name in names for split in _splits(name))
    if len(splits) not in (0, *_DEPTHS):
        raise InputError(f"the product {text!r} has more than {_DEPTHS[-1]} levels")
    return Splitting(splits, in_doubles=last == "fma")


def _transforms(name: str) -> Transforms:
    if name == "ntt":
        return Transforms()
    if not (match := re.fullmatch(r"ntt-([0-9]{1,9})x([0-9]{1,9})", name)):
        raise InputError(f"{name!r} is not a product: write ntt, or a shape as in ntt-3x512")
    rows, columns = map(int, match.groups())
    if rows not in _ROWS:
        raise InputError(f"{name}: the rows must be odd, and at most {_ROWS[-1]}")
    if columns not in (1 << bits for bits in _COLUMN_BITS):
        least, most = 1 << _COLUMN_BITS[0], 1 << _COLUMN_BITS[-1]
        raise InputError(f"{name}: the columns must be a power of two from {least} to {most}")
    return Transforms(Shape(rows, columns.bit_length() - 1))


def _splits(name: str) -> list[Split]:
    if match := re.fullmatch(r"karatsuba(?:-refined(?:-([0-9]{1,9}))?)?", name):
        if (depth := int(match[1] or 1)) not in _DEPTHS:
            raise InputError(f"{name}: the depth must be from 1 to {_DEPTHS[-1]}")
        return [HALVES] * depth
    if match := re.fullmatch(r"toom-([0-9]{1,9})|karatsuba-([0-9]{1,9})-way", name):
        if (ways := int(match[1] or match[2])) not in WAYS:
            raise InputError(f"{name}: the pieces must number from {WAYS[0]} to {WAYS[-1]}")
        return [Toom(ways) if match[1] else Karatsuba(ways)]
    if name in ("schoolbook", "fma"):
        raise InputError(f"{name} multiplies the smallest pieces, so it must come last")
    raise InputError(f"{name!r} is not a step of a product: write {_FORMS}")
