"""gen, explain, check and tune on binary fields."""

import ctypes
import json
import random

import pytest

from limbsmith.arith.binary.scheme import BASELINES
from limbsmith.cli.reports.explanation import as_json, as_text
from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_field
from limbsmith.plan.choices import Choices
from limbsmith.plan.files import parse_plan
from limbsmith.targets import TARGETS
from limbsmith.targets.portable import PORTABLE64
from limbsmith.toolchain import host
from limbsmith.toolchain.loaded import LoadedField
from limbsmith.workflows.check import check
from limbsmith.workflows.explain import explain
from limbsmith.workflows.fields import target_for
from limbsmith.workflows.generate import generate
from limbsmith.workflows.tune import tune
from support.binary_fields import F191, dense_field, field_of, number, poly
from support.tools import limbsmith, loadable, need_stepper

SMALL = "GF(2^71)/(t^71 + t^6 + 1)"
# As the first release with binary fields wrote it.
PLAN = {
    "format": "limbsmith plan",
    "version": 1,
    "polynomial": str(2**71 + 2**6 + 1),
    "target": "avx2",
    "product": "karatsuba",
    "reduction": "fold-multiply-lazy",
    "notes": [],
}


def test_explain_gives_the_polynomials_bits_and_the_limbs():
    explanation = explain("x^191 + x^9 + 1 over GF(2)", "x86-adx", Choices())
    facts = json.loads(json.dumps(as_json(explanation)))
    assert (facts["modulus"], facts["target"]) == (str(F191.modulus), "x86-adx")
    assert (facts["limb_bits"], facts["constant_time"]) == ([64, 64, 63], True)
    assert not {each["product"] for each in (facts, *facts["runners_up"])} & {*BASELINES}


@pytest.mark.longer
def test_the_comb_is_marked_wherever_it_appears(tmp_path):
    done = limbsmith(
        "gen", "GF(2^8)", "--product", "comb", "--reduction", "fold-shifts", "-o", tmp_path
    )
    explanation = explain("GF(2^8)", "portable32", Choices(product="comb"))
    header = (tmp_path / "fe.h").read_text()
    for text in (done.stdout, header, "\n".join(as_text(explanation))):
        assert "NOT CONSTANT-TIME" in text
    assert "No branch or address depends" not in header
    assert as_json(explanation)["constant_time"] is False


def test_the_header_warns_of_a_comb_in_a_later_target(tmp_path):
    comb = {"polynomial": str(0b111), "product": "comb", "reduction": "fold-shifts"}
    (tmp_path / "plan").write_text(json.dumps(PLAN | comb))
    generate("GF(2^2)", ["portable32", "avx2"], tmp_path, "fe", Choices(), tmp_path / "plan")
    assert "CONSTANT-TIME" in (tmp_path / "fe.h").read_text()


@pytest.mark.longer
def test_every_target_goes_into_one_pair_of_files(tmp_path, campaign):
    names = ["portable64", *(TARGETS if campaign == "full" else ("x86-64", "avx512ifma"))]
    plans = generate(SMALL, names, tmp_path, "fe", Choices(product="karatsuba")).plans
    fe = LoadedField(loadable(PORTABLE64, tmp_path / "fe.c"), "fe", plans[0].module.scheme)
    xs, f = [2**72 - 1 - 5**i for i in range(7)], poly(field_of(71, 6, 0).modulus)
    out = fe.encode(xs)
    fe.call("sqr_many", out, out, len(xs))
    assert fe.decode(out) == [number(poly(x) ** 2 % f) for x in xs]
    assert all(
        f" {plan.module.scheme.target.name} (" in (tmp_path / "fe.c").read_text() for plan in plans
    )


def test_any_other_polynomial_takes_montgomerys_reduction():
    assert explain(str(dense_field(67)), "avx2", Choices()).scheme.reduction == "montgomery"


def test_native_needs_the_multiplier(monkeypatch):
    need_stepper()
    flags = {
        "avx2",
        "bmi2",
        "adx",
        "ssse3",
        "avx512bw",
        "avx512vl",
        *TARGETS["avx512ifma"].cpu_flags,
    }
    for more, name in (("", "portable64"), ("pclmulqdq", "avx2"), ("vpclmulqdq", "avx512ifma")):
        flags.add(more)
        monkeypatch.setattr(host, "cpu_flags", lambda: frozenset(flags))
        assert target_for(F191, "native").name == name


@pytest.mark.parametrize(
    ("text", "pins", "cause"),
    [
        (SMALL, {"carries": "2-way"}, "--carries has no meaning"),
        (SMALL, {"signed": True}, "--signed has no meaning"),
        (SMALL, {"limbs": 3}, "has 2 full limbs of 64 bits"),
        (SMALL, {"radix": 51}, "has 2 full limbs of 64 bits"),
        (SMALL, {"reduction": "solinas"}, "solinas is for prime fields"),
        (SMALL, {"product": "comb", "reduction": "fold-multiply"}, "uses no multiplier"),
        (SMALL, {"product": "karatsuba-reduced", "reduction": "montgomery"}, "cannot shorten"),
        (str(dense_field(67)), {"reduction": "fold-shifts"}, "a trinomial or a pentanomial"),
        ("2^127 - 1", {"product": "comb"}, "binary fields only"),
        ("2^127 - 1", {"reduction": "fold-shifts"}, "binary fields only"),
    ],
)
def test_a_pin_that_makes_no_sense_is_refused(tmp_path, text, pins, cause):
    with pytest.raises(InputError, match=cause):
        generate(text, ["portable64"], tmp_path, "fe", Choices(**pins))
    assert not list(tmp_path.iterdir())


def test_a_plan_file_gives_the_code_that_its_pins_give(tmp_path):
    (tmp_path / "plan").write_text(json.dumps(PLAN))
    generate(SMALL, [], tmp_path / "saved", "fe", Choices(limbs=2), tmp_path / "plan")
    pins = Choices(product=PLAN["product"], reduction=PLAN["reduction"])
    generate(SMALL, ["avx2"], tmp_path / "pinned", "fe", pins)
    assert (tmp_path / "saved/fe.c").read_text() == (tmp_path / "pinned/fe.c").read_text()
    with pytest.raises(InputError, match="contradicts --product comba"):
        generate(SMALL, [], tmp_path, "fe", Choices(product="comba"), tmp_path / "plan")


@pytest.mark.parametrize(
    ("field", "changes", "cause"),
    [
        (F191, {}, "another field: GF"),
        (parse_field("2^61 - 1"), {"polynomial": str(2**61 - 1)}, "another field: GF"),
        (F191, {"polynomial": "0x83"}, "decimal digits"),
        (F191, {"polynomial": "0"}, "another field"),
        (F191, {"carries": "2-way"}, "unknown key"),
        (field_of(71, 6, 0), {"reduction": "fold-words"}, "for prime fields"),
        (field_of(71, 6, 0), {"target": "avx3"}, "unknown target"),
    ],
)
def test_a_wrong_plan_file_is_refused(field, changes, cause):
    with pytest.raises(InputError, match=cause):
        parse_plan(json.dumps(PLAN | changes), field)


def test_a_users_formula_has_polynomials_for_constants(tmp_path):
    (tmp_path / "f.py").write_text(
        "def f(a, b):\n    return (a + a) + 3 * (3 * a) * b - b**2 - 6\n"
    )
    done = generate(SMALL, ["portable64"], tmp_path, "fe", Choices(), None, tmp_path / "f.py")
    scheme, rng = done.plans[0].module.scheme, random.Random(0)
    fe = LoadedField(loadable(PORTABLE64, tmp_path / "fe.c"), "fe", scheme)
    a, b, out = rng.getrandbits(71), rng.getrandbits(71), ctypes.create_string_buffer(9)
    r = fe.element()
    fe.call("f", r, *(fe.element([scheme.words(x)]) for x in (a, b)))
    fe.call("to_bytes", out, r)
    expected = poly(0b101) * poly(a) * poly(b) + poly(b) ** 2 + poly(0b110)
    assert fe.decode(out) == [number(expected % poly(scheme.layout.field.modulus))]


@pytest.mark.longer
def test_tune_saves_a_plan_that_opens(tmp_path):
    pins = Choices(product="comba", reduction="montgomery", limbs=1)
    winner = tune("GF(2^17)", "portable64", tmp_path / "plan", None, "-O1", pins).ranking[0].scheme
    assert parse_plan((tmp_path / "plan").read_bytes(), winner.layout.field) == winner


@pytest.mark.parametrize(
    ("target", "product"), [("native", None), ("portable64", None), ("portable32", "comb")]
)
def test_check_finds_the_leak_of_the_comb_and_no_other(target, product, campaign):
    if campaign != "full":
        pytest.skip("left to the full campaign")
    need_stepper()
    rows = check("GF(2^8)", target, None, "-O2", Choices(product=product))
    failed = {row.subject for row in rows if row.verdict == "FAILED"}
    assert failed >= {"trace", "taint"} if product else not failed
    assert "arithmetic" not in failed
