"""The operations of a ring that take each coefficient by itself."""

from collections.abc import Callable

from limbsmith.arith.rings.elements import element, stored, word_of
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Value
from limbsmith.arith.rings.wide import WideResidues
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.ops import ENCODED, RANGES
from limbsmith.ir.arrays.procedures import Array, Place, Procedure, Statement, looped
from limbsmith.prove.arrays.claims import ArrayClaim, Linear, Multiple, Relation, Span, centred

_INTEGER = Array("v", "le32", 1)
_ANY_INTEGER = Span(*RANGES[_INTEGER.word], 1)


def _wide(shop: Workshop, ring: PolynomialRing) -> WideResidues:
    return WideResidues(shop, shop.unit.lanes("i64", 1), ring.q)


def _builder(shop: Workshop, ring: PolynomialRing) -> Residues:
    """The widest lanes that hold a sum of coefficients."""
    if word_of(ring) == "i16":
        return Residues(shop, shop.unit.lanes("i16"), ring.q)
    return _wide(shop, ring)


def _each(b: Residues, to: Array, count: int, value: Value) -> Statement:
    """Stores a value that was loaded by index i, for `count` elements."""
    b.store(Place(to.name).by(i=b.lanes.count), value)
    return looped(b.stage(""), i=count // b.lanes.count)


def _zeros(shop: Workshop, ring: PolynomialRing, r: Array, start: int) -> list[Statement]:
    b = Residues(shop, shop.unit.lanes(r.word, 1), ring.q)
    b.store(Place(r.name, start).by(i=1), b.const(0))
    return [looped(b.stage(""), i=r.length - start)] * (start < r.length)


def _loaded(b: Residues, name: str, bound: int) -> Value:
    return b.load(Place(name).by(i=b.lanes.count), bound)


def _weighted(
    shop: Workshop,
    ring: PolynomialRing,
    name: str,
    weights: dict[str, int],
    combine: Callable[..., Value],
) -> str:
    b, r = _builder(shop, ring), element(ring, shop.unit, "r")
    value = b.canonical(combine(b, *(_loaded(b, x, ring.q // 2) for x in weights)))
    inputs = tuple(element(ring, shop.unit, x) for x in weights)
    terms = tuple((x, weight, 1, 0) for x, weight in {"r": -1, **weights}.items())
    claim = ArrayClaim(
        dict.fromkeys(("r", *weights), stored(ring)),
        Linear(ring.q, (Relation(ring.degree, terms),)),
        overlays=True,
    )
    return shop.add(Procedure(name, (r,), inputs, (), (_each(b, r, r.length, value),)), claim)


def addition(shop: Workshop, ring: PolynomialRing) -> str:
    return _weighted(shop, ring, "sum", {"a": 1, "b": 1}, Residues.add)


def subtraction(shop: Workshop, ring: PolynomialRing) -> str:
    return _weighted(shop, ring, "difference", {"a": 1, "b": -1}, Residues.sub)


def negation(shop: Workshop, ring: PolynomialRing) -> str:
    return _weighted(shop, ring, "negative", {"a": -1}, lambda b, x: b.sub(b.const(0), x))


def _same(ring: PolynomialRing, count: int, first: str, second: str) -> Linear:
    return Linear(ring.q, (Relation(count, ((first, 1, 1, 0), (second, -1, 1, 0))),))


def _encoding(ring: PolynomialRing) -> Array:
    return Array("bytes", ENCODED[ring.coefficient_bytes], ring.degree)


def decoding(shop: Workshop, ring: PolynomialRing) -> str:
    """From any bytes."""
    r, given = element(ring, shop.unit, "r"), _encoding(ring)
    span = Span(*RANGES[given.word], ring.degree)
    narrow = r.word == "i16"
    b = Residues(shop, shop.unit.lanes("i32", 1), ring.q) if narrow else _wide(shop, ring)
    value = b.canonical(_loaded(b, given.name, span.hi))
    body = (_each(b, r, ring.degree, value), *_zeros(shop, ring, r, ring.degree))
    claim = ArrayClaim({"r": stored(ring), "bytes": span}, _same(ring, ring.degree, "r", "bytes"))
    return shop.add(Procedure("decode", (r,), (given,), (), body), claim)


def encoding(shop: Workshop, ring: PolynomialRing) -> str:
    a, out, b = element(ring, shop.unit, "a"), _encoding(ring), _wide(shop, ring)
    value = b.op("lift", ring.q - 1, _loaded(b, "a", ring.q // 2), b.const(ring.q))
    spans = {"bytes": Span(0, ring.q - 1, ring.degree), "a": stored(ring)}
    procedure = Procedure("encode", (out,), (a,), (), (_each(b, out, ring.degree, value),))
    return shop.add(procedure, ArrayClaim(spans, _same(ring, ring.degree, "bytes", "a")))


def constant(shop: Workshop, ring: PolynomialRing) -> str:
    """r = v."""
    r, b = element(ring, shop.unit, "r"), _wide(shop, ring)
    b.store(Place("r"), b.canonical(b.load(Place("v"), _ANY_INTEGER.hi)))
    body = (b.stage(""), *_zeros(shop, ring, r, 1))
    claim = ArrayClaim({"r": centred(ring.q // 2, 1), "v": _ANY_INTEGER}, _same(ring, 1, "r", "v"))
    return shop.add(Procedure("constant", (r,), (_INTEGER,), (), body), claim)


def multiple(shop: Workshop, ring: PolynomialRing) -> str:
    """r = a v. The factor is first multiplied by what Montgomery's product then divides by."""
    r, a = (element(ring, shop.unit, name) for name in "ra")
    first, b = _wide(shop, ring), _builder(shop, ring)
    factor = Array("factor", r.word, b.lanes.period)
    radix = 1 << (16 if r.word == "i16" else 32)
    value = first.canonical(first.scaled(first.load(Place("v"), _ANY_INTEGER.hi), radix))
    for at in range(factor.length):
        first.store(Place("factor", at), value)
    if b.lanes.count > 1:
        spread = b.op("spread", ring.q // 2, imm=(factor.length,), place=Place("factor"))
    else:
        spread = b.load(Place("factor"), ring.q // 2)
    value = b.canonical(b.montgomery(_loaded(b, "a", ring.q // 2), spread))
    body = (first.stage("The factor."), _each(b, r, r.length, value))
    spans = {"r": stored(ring), "a": stored(ring), "v": _ANY_INTEGER}
    claim = ArrayClaim(spans, Multiple(ring.q), overlays=True)
    return shop.add(Procedure("multiple", (r,), (a, _INTEGER), (factor,), body), claim)
