import pytest

from limbsmith.errors import InputError
from limbsmith.fields.prime import PrimeField
from limbsmith.plan import planner
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents
from limbsmith.plan.planner import plan
from limbsmith.prove.claim import ProofError
from limbsmith.targets import TARGETS
from support.schemes import P25519

FIELD, PRODUCT = PrimeField(P25519), Contents(("mul",))


def test_the_winner_is_the_cheapest_of_many_layouts_and_chains():
    chosen = plan(FIELD, TARGETS["avx2"], contents=PRODUCT)
    others = [candidate.scheme for candidate in chosen.runners_up]
    assert all(chosen.winner.cost.score <= c.cost.score + 1e-3 for c in chosen.runners_up)
    assert {(s.layout.radix, s.layout.signed) for s in others} >= {
        ("25.5", True),
        ("25.5", False),
        ("26", False),
    }
    assert {str(s.carries) for s in others} >= {"sequential", "2-way", "4-way"}


def test_pinned_choices_are_kept():
    choices = Choices(10, 25.5, True, "Comba", "fold-factors", "2-way")
    scheme = plan(FIELD, TARGETS["portable32"], choices, PRODUCT).module.scheme
    assert str(scheme) == "10 signed limbs in radix 2^25.5, comba, fold-factors, 2-way carries"


def test_a_scheme_that_does_not_prove_gives_way_to_the_next(monkeypatch):
    target, build = TARGETS["portable64"], planner.build_module
    honest = plan(FIELD, target, contents=PRODUCT)

    def refusing(scheme, contents):
        if scheme == honest.winner.scheme:
            raise ProofError("planted")
        return build(scheme, contents)

    monkeypatch.setattr(planner, "build_module", refusing)
    chosen = plan(FIELD, target, contents=PRODUCT)
    assert chosen.module.scheme == honest.runners_up[0].scheme
    assert chosen.refused[-1].reason == "planted"


@pytest.mark.parametrize(
    ("target", "choices", "cause"),
    [
        ("avx2", Choices(limbs=5), "--limbs 5.*multiplier"),
        ("portable64", Choices(limbs=4), "--limbs 4"),
        ("avx512ifma", Choices(signed=True), "no signed factors"),
        ("avx512ifma", Choices(radix=52, reduction="fold-factors"), "times 608 does not fit"),
        ("avx2", Choices(radix=25.4), "has no layout with --radix 25.4"),
    ],
)
def test_a_pinned_choice_that_cannot_work_is_refused_with_the_reason(target, choices, cause):
    with pytest.raises(InputError, match=cause):
        plan(FIELD, TARGETS[target], choices)
