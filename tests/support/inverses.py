"""Inverses in rings: built by each method, and worked out by python-flint."""

from flint import nmod_poly

from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.parser import parse_any
from limbsmith.plan.ring_inverse import build_inverse
from limbsmith.targets.features import kernel_target
from limbsmith.targets.units import unit_of
from support.rings import centred, operands


def built(text, target, method=None):
    """The ring, and the Book and claims of a Procedure named inv."""
    ring, shop = parse_any(text), Workshop(unit_of(kernel_target(target)))
    return ring, shop.book([build_inverse(shop, ring, "inv", method)]), shop.claims


def inverse(ring, a, length):
    """r, padded to that length, and ok."""
    common, cofactor, _ = nmod_poly(a, ring.q).xgcd(nmod_poly(ring.modulus, ring.q))
    r, ok = (centred(cofactor, ring), 1) if common == 1 else ([], 0)
    return {"r": r + [0] * (length - len(r)), "ok": [ok]}


def elements(ring, rng):
    """Any and the largest; those that take delta far from 0; and multiples of f's factors."""
    n, q = ring.degree, ring.q
    yield from reversed(list(operands(rng, n, q // 2)))
    for degree in (0, 1, n // 2, n - 1):
        yield centred(nmod_poly([0] * degree + [q // 2], q), ring)
        yield centred(nmod_poly([rng.randrange(q) for _ in range(degree)], q), ring)
    for factor, _ in nmod_poly(ring.modulus, q).factor()[1][:3]:
        if factor.degree() < n:
            other = nmod_poly([rng.randrange(q) for _ in range(n - factor.degree())], q)
            yield from (centred(each, ring) for each in (factor, factor * other))
