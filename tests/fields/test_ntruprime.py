import pytest

from limbsmith.fields.ntruprime import PARAMETER_SETS, conditions, largest_weight
from limbsmith.fields.parser import parse_any


def failing(text):
    return [each.statement for each in conditions(parse_any(text)) if not each.holds]


@pytest.mark.parametrize("named", PARAMETER_SETS, ids=lambda named: named.name)
def test_a_published_set_meets_every_condition_with_the_largest_weight(named):
    found = conditions(parse_any(named.name))
    assert all(each.holds for each in found)
    assert sum(named.name in each.statement for each in found) == 2
    assert largest_weight(named.ring) == named.w


def test_each_condition_can_fail():
    # 2 is a root of x^3 - x - 1 mod 5, and of x^6 - x - 1 mod 61.
    assert failing("x^3 - x - 1 mod 5") == [
        "x^3 - x - 1 is irreducible mod 5",
        "some weight w = 2t > 0 has p >= w and q >= 16w + 1",
    ]
    assert failing("x^6 - x - 1 mod 61") == [
        "p = 6 is a prime of at least 3",
        "x^6 - x - 1 is irreducible mod 61",
    ]


def test_a_small_degree_limits_the_weight():
    assert largest_weight(parse_any("x^11 - x - 1 mod 4591")) == 10


def test_another_polynomial_has_no_conditions():
    assert conditions(parse_any("x^761 - x + 1 mod 4591")) == []


@pytest.mark.parametrize(
    ("text", "is_field"),
    [("x^2 + 1 mod 7", True), ("x^2 + 1 mod 5", False), ("(Z/7)[x]/(x^4 + 2x^2 + 1)", False)],
)
def test_a_ring_knows_whether_it_is_a_field(text, is_field):
    assert parse_any(text).is_field == is_field
