import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limbsmith.arith.methods import REDUCTIONS, why_not
from limbsmith.arith.scheme import Scheme
from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_field
from limbsmith.plan.choices import Choices
from limbsmith.plan.files import parse_plan, plan_text
from limbsmith.targets import TARGETS

FIELD = parse_field("2^130 - 5")
SAMPLE = Path(__file__).with_name("format1.json").read_text()
ENTRIES = json.loads(SAMPLE)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


def edited(**changes):
    return json.dumps(ENTRIES | changes)


def test_format_1_still_loads():
    scheme = parse_plan(SAMPLE, FIELD)
    assert scheme.target.name == "portable32"
    assert (scheme.layout.positions, scheme.layout.signed) == ((0, 22, 44, 66, 88, 110), True)
    assert (scheme.product, scheme.reduction) == ("comba", "fold-columns")
    assert str(scheme.carries) == "3-way"


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_every_choice_survives_saving(target):
    choices = Choices()
    schemes = [
        Scheme(target, layout, product, reduction, chain)
        for reduction in REDUCTIONS
        if not why_not(reduction, FIELD, target)
        for count in (3, 5, 7)
        for layout in choices.layouts(FIELD, target, reduction, count)
        for product in choices.products(count)
        for chain in choices.chains(target)[:3]
    ]
    assert schemes
    for scheme in schemes:
        assert parse_plan(plan_text(scheme, ["caf\u00e9"]).encode("ascii"), FIELD) == scheme


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_plan_from_a_windows_editor_loads(encoding):
    saved = SAMPLE.replace("\n", "\r\n").encode(encoding)
    assert parse_plan(saved, FIELD) == parse_plan(SAMPLE, FIELD)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_plan_cut_anywhere_is_refused(encoding):
    whole = SAMPLE.rstrip().encode(encoding)
    for length in range(len(whole)):
        with pytest.raises(InputError):
            parse_plan(whole[:length], FIELD)


@pytest.mark.parametrize("key", [key for key in ENTRIES if key != "notes"])
def test_a_missing_or_mistyped_key_is_named(key):
    with pytest.raises(InputError, match=f"lacks.*{key}"):
        parse_plan(json.dumps({k: v for k, v in ENTRIES.items() if k != key}), FIELD)
    for value in (None, 1.0, [], {}, "6", 1, True):
        if type(value) is not type(ENTRIES[key]):
            with pytest.raises(InputError, match=key):
                parse_plan(edited(**{key: value}), FIELD)


def test_notes_may_be_left_out():
    bare = json.dumps({k: v for k, v in ENTRIES.items() if k != "notes"})
    assert parse_plan(bare, FIELD) == parse_plan(SAMPLE, FIELD)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \r\n", "empty"),
        (SAMPLE.encode().replace(b"Every", b"\xc9very"), "not text in UTF-8"),
        (SAMPLE + " " * 70000, "too large"),
        (SAMPLE + SAMPLE, "not JSON .*line 17"),
        ("[" * 60000, "nested too deeply|cut short"),
        ("[]", "not a plan file"),
        (SAMPLE.replace('"span"', '"limbs"'), "'limbs' twice"),
        (SAMPLE.replace("132", "9" * 9000), "'span' must be a whole number"),
        (edited(colour="red"), "unknown key 'colour'"),
        (edited(version=2, colour="red", limbs=[]), "version 2 is newer.*upgrade"),
        (edited(version=0), "no format version 0"),
        (edited(modulus=str(2**255 - 19)), r"another field: 2\^255 - 19, not 2\^130 - 5"),
        (edited(modulus="9" * 9000), "decimal digits"),
        (edited(target="native"), "unknown target"),
        (edited(limbs=0), "limbs must be from"),
        (edited(span=133), "no layout of 6 limbs with a span of 133"),
        (edited(product="fft"), "unknown product"),
        (edited(reduction=""), "unknown reduction"),
        (edited(carries="0-way"), "unknown carry chain"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_damage_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_plan(data, FIELD)


@given(st.sampled_from(list(ENTRIES)), JSON)
def test_any_value_gives_a_scheme_or_one_line(key, value):
    try:
        assert parse_plan(edited(**{key: value}), FIELD).layout.field == FIELD
    except InputError as error:
        assert len(str(error).splitlines()) == 1


@given(st.integers(0, len(SAMPLE)), st.integers(0, 8), st.binary(max_size=8))
def test_spliced_bytes_raise_nothing_but_input_errors(at, cut, spliced):
    whole = SAMPLE.encode()
    with suppress(InputError):
        assert parse_plan(whole[:at] + spliced + whole[at + cut :], FIELD).layout.field == FIELD
