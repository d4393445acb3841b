"""The names of the products, and the planner's choice among them."""

import pytest

from limbsmith.arith.rings.methods import method_named
from limbsmith.errors import InputError
from limbsmith.fields.rings import polynomial_ring
from limbsmith.plan.ring_products import ranked_products
from limbsmith.targets.features import kernel_target
from support.rings import SNTRUP761

EXTENSION = polynomial_ring(2**31 - 1, {6: 1, 0: -7})
LARGEST = polynomial_ring(2**32 - 5, {1280: 1, 0: -2})


def ranked(ring, target, pin=None):
    return [name for name, _ in ranked_products(ring, kernel_target(target), ring.q // 2, pin)]


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("published", "toom-6,karatsuba-refined-5,fma"),
        (" Toom-3 ", "toom-3,schoolbook"),
        ("karatsuba, karatsuba-refined-2,fma", "karatsuba-refined-3,fma"),
        ("karatsuba-3-way,karatsuba-3-way", "karatsuba-3-way,karatsuba-3-way,schoolbook"),
        ("ntt", "ntt"),
        ("ntt-3x512", "ntt-3x512"),
    ],
)
def test_the_canonical_spelling_parses_back(text, canonical):
    assert str(method_named(text)) == canonical
    assert method_named(canonical) == method_named(text)


@pytest.mark.parametrize(
    ("ring", "target", "pin", "cause"),
    [
        (EXTENSION, "avx2", "", "not a step"),
        (EXTENSION, "avx2", "toom-7", "from 3 to 6"),
        (EXTENSION, "avx2", "karatsuba-refined-0", "depth"),
        (EXTENSION, "avx2", "fma,toom-3", "must come last"),
        (EXTENSION, "avx2", "toom-3,ntt", "stands alone"),
        (EXTENSION, "avx2", "ntt-2x512", "odd"),
        (EXTENSION, "avx2", "ntt-3x500", "power of two"),
        (EXTENSION, "avx2", "ntt", "below 2\\^15"),
        (EXTENSION, "avx2", "published", "too few"),
        (EXTENSION, "armv7-neon", "fma", "do not hold doubles"),
        (EXTENSION, "portable64", "fma", "no fused"),
        (SNTRUP761, "avx2", "ntt-1x1024", "cannot hold 1521"),
        (polynomial_ring(7, {40: 1, 0: 1}), "avx2", "toom-5", "8 distinct points"),
    ],
    ids=str,
)
def test_a_pin_that_cannot_be_met_is_refused_with_its_cause(ring, target, pin, cause):
    with pytest.raises(InputError, match=cause):
        ranked(ring, target, pin)


def test_short_products_are_schoolbook_and_long_ones_are_split():
    assert ranked(EXTENSION, "avx2")[0] == "schoolbook"
    order = ranked(polynomial_ring(65537, {100: 1, 0: -3}), "portable64")
    assert order[-1] == "schoolbook"
    assert not any(name.endswith("fma") for name in order)


@pytest.mark.longer
def test_the_largest_ring_has_products_that_fit_the_stack():
    for pin in ("schoolbook", "toom-6,karatsuba-refined-5", "karatsuba-refined-8"):
        assert ranked(LARGEST, "portable64", pin) == [str(method_named(pin))]
    with pytest.raises(InputError, match="bytes of stack"):
        ranked(LARGEST, "portable64", "karatsuba-6-way,karatsuba-6-way")
