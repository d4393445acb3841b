"""What the levels of a split product share: their arithmetic, their factors and their results."""

from collections.abc import Sequence
from dataclasses import dataclass

from limbsmith.arith.rings.doubles import DoubleResidues
from limbsmith.arith.rings.folding import repeated
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Value
from limbsmith.arith.rings.wide import WideResidues
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.ir.arrays.ops import RANGES, Word
from limbsmith.ir.arrays.procedures import Array, Place, Statement
from limbsmith.targets.units.unit import Lanes

_BUILDERS: dict[Word, type[Residues]] = {
    "i16": Residues,
    "i64": WideResidues,
    "f64": DoubleResidues,
}


@dataclass(frozen=True)
class Arithmetic:
    """Modulo q, in these lanes. A reduced coefficient fits in the word `narrow`."""

    shop: Workshop
    lanes: Lanes
    q: int
    narrow: Word

    def builder(self) -> Residues:
        return _BUILDERS[self.lanes.word](self.shop, self.lanes, self.q)

    def zeroed(self, place: Place, length: int) -> list[Statement]:
        """Whole vectors, over at least that length."""
        b, count = self.builder(), -(-length // self.lanes.count)
        b.store(self.along(place, count), b.const(0))
        return [repeated(b.stage(""), count)] if count > 0 else []

    def copied(self, to: Place, source: Place, length: int, bound: int) -> Statement:
        b, count = self.builder(), length // self.lanes.count
        b.store(self.along(to, count), b.load(self.along(source, count), bound))
        return repeated(b.stage(""), count)

    def along(self, place: Place, count: int) -> Place:
        """In a loop that `repeated` makes over `count` vectors."""
        return place.by(i=self.lanes.count) if count > 1 else place


@dataclass(frozen=True)
class Factors:
    """Two polynomials of n coefficients. With a `batch`, there are that many pairs, interleaved so
    that each has a lane to itself."""

    n: int
    word: Word
    bounds: tuple[int, int]
    batch: int = 1
    names: tuple[str, str] = ("a", "b")

    @property
    def length(self) -> int:
        return self.n * self.batch


@dataclass(frozen=True)
class Result:
    """Where a whole product goes. It has twice the factors' length, and so ends in a multiple of q.
    The array WORK belongs to the level, which declares it if it uses it."""

    array: str
    word: Word

    def kept(self, b: Residues, x: Value) -> Value:
        return b.within(x, RANGES[self.word][1])


WORK = "w"


@dataclass(frozen=True)
class Part:
    """Statements that write a Result, up to `bound`, and the arrays that they need."""

    body: Sequence[Statement]
    scratch: Sequence[Array]
    bound: int
