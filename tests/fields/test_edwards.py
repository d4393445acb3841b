import pytest
from flint import fmpz

from limbsmith.fields.combs import signature_tables
from limbsmith.fields.curves.edwards import EDWARDS_CURVES, NEUTRAL
from support.ed25519 import BASE, D, P, add, multiply, number


@pytest.mark.parametrize("curve", EDWARDS_CURVES.values(), ids=EDWARDS_CURVES)
def test_a_curve_is_complete_and_its_base_point_has_its_order(curve):
    p = curve.modulus
    assert (pow(curve.a, p // 2, p), pow(curve.d, p // 2, p)) == (1, p - 1)
    assert fmpz(curve.order).is_probable_prime()
    assert (curve.cofactor * curve.order - p - 1) ** 2 <= 4 * p
    assert curve.contains(curve.base)
    assert not curve.contains((curve.base[0], curve.base[1] + 1))
    assert curve.multiply(curve.order, curve.base) == NEUTRAL != curve.base


def entries(data, members):
    values = [number(data[at : at + 32]) for at in range(0, len(data), 32)]
    return [values[at : at + members] for at in range(0, len(values), members)]


def point_of(plus, minus, cross):
    x, y = (plus - minus) % P, (plus + minus) % P
    assert cross == D * x * y % P
    return x, y


def test_every_entry_of_the_tables_is_its_multiple_of_the_base_point():
    tables = signature_tables("edwards25519")
    comb = [point_of(*entry) for entry in entries(tables["comb"], 3)]
    assert len(comb) == 52 * 16
    for index, point in enumerate(comb):
        row, column = divmod(index, 16)
        assert point == (
            add(comb[index - 1], comb[16 * row]) if column else multiply(32**row, BASE)
        )
    for index, (*entry, minus_cross) in enumerate(entries(tables["odd"], 4)):
        half, column = divmod(index, 32)
        assert point_of(*entry) == multiply(2 * column + 1, multiply(2 ** (128 * half), BASE))
        assert minus_cross == P - entry[2]
