"""Rings for tests, and their arithmetic by python-flint."""

from flint import nmod_poly

from limbsmith.fields.rings import polynomial_ring

SNTRUP761 = polynomial_ring(4591, {761: 1, 1: -1, 0: -1})


def centred(polynomial, ring):
    q, coefficients = ring.q, [*map(int, polynomial.coeffs()), *[0] * ring.degree]
    return [(c + q // 2) % q - q // 2 for c in coefficients[: ring.degree]]


def product(ring, a, b):
    a, b, f = (nmod_poly(list(each), ring.q) for each in (a, b, ring.modulus))
    return centred(a * b % f, ring)


def operands(rng, n, bound):
    """The largest of one sign, of alternating signs and of random signs; and any at all."""
    yield [bound] * n
    yield [-bound if i % 2 else bound for i in range(n)]
    yield [rng.choice((-bound, bound)) for _ in range(n)]
    yield [rng.randint(-bound, bound) for _ in range(n)]
