"""`explain --karatsuba`, against the table of Bernstein, Chuengsatiansup and Lange (2014)."""

import json
from dataclasses import replace
from math import ceil

import pytest

from limbsmith.arith.tally import tally
from limbsmith.cli.reports.karatsuba import karatsuba_as_json, karatsuba_as_text
from limbsmith.errors import InputError
from limbsmith.workflows.karatsuba import karatsuba_table
from support.schemes import CLASSICS, SHAPED, lowered, scheme
from support.tools import limbsmith

VARIANTS = ("plain", "refined", "reduced")
# For each level: multiplications, 32-bit additions, and for each variant 64-bit additions and cost.
PUBLISHED = [
    (256, 0, (15, 264), (15, 264), (15, 264)),
    (192, 16, (59, 226), (52, 222), (45, 219)),
    (144, 40, (119, 214), (103, 206), (96, 202)),
    (108, 76, (191, 223), (166, 210), (159, 207)),
]
CURVE41417 = scheme("armv7-neon", 16, "fold-columns", p=2**414 - 17)


def test_the_published_table_is_counted_in_real_programs():
    """It rounds its costs up. At level 0 its 15 additions are here absorbed, and cost nothing."""
    rows = karatsuba_as_json(karatsuba_table(CURVE41417))["rows"]
    counts = ("levels", "variant", "multiplications", "factor_additions", "column_additions")
    assert [(*map(row.get, counts), ceil(row["cost"])) for row in rows] == [
        (levels, variant, products, narrow, *wide)
        for levels, (products, narrow, *variants) in enumerate(PUBLISHED)
        for variant, wide in zip(VARIANTS, variants, strict=True)
    ]
    assert [row["absorbed"] for row in rows] == [15] * 3 + [0] * 9


@pytest.mark.parametrize(("target", "sign"), [("armv7-neon", True), ("portable32", False)])
def test_two_levels_cost_the_same_with_signs_and_without_a_multiply_accumulate(target, sign):
    two = scheme(target, 16, "fold-columns", p=2**414 - 17, sign=sign)
    counts = tally(lowered("mul", replace(two, product="karatsuba-reduced-2")).program)
    assert (counts.multiplications, counts.cost) == (144, 202)


@pytest.mark.parametrize("chosen", [SHAPED["bn254 in limbs"], CLASSICS["avx512ifma"]], ids=str)
def test_what_does_not_fit_is_named_with_its_reason(chosen):
    text = "\n".join(karatsuba_as_text(karatsuba_table(chosen)))
    assert "1  plain" in text or "Level 1, plain, does not fit" in text
    assert "Level 1, reduced, does not fit: " in text


def test_the_command_prints_the_table_as_text_and_as_json():
    pins = ("--radix", "16", "--unsigned", "--product", "comba", "--reduction", "fold-columns")
    command = ("explain", "2^61-1", "-t", "portable32", "--limbs", "4", *pins, "--karatsuba")
    rows = json.loads(limbsmith(*command, "--json").stdout)["karatsuba"]["rows"]
    assert [row["multiplications"] for row in rows[:9:3]] == [16, 12, 9]
    assert "Karatsuba's method, counted in one product of 4 " in limbsmith(*command).stdout


def test_full_words_are_refused():
    with pytest.raises(InputError, match="has full words"):
        karatsuba_table(CLASSICS["x86-64"])
