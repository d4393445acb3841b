"""The compiled code of a binary field, on every kind of multiplier."""

import random

import pytest

from limbsmith.arith.binary.scheme import binary_scheme
from limbsmith.emit.files import field_files
from limbsmith.plan.module import Contents, build_module
from limbsmith.targets import TARGETS, target_named
from limbsmith.targets.carryless import carryless_target
from limbsmith.toolchain.host import runs_here
from limbsmith.toolchain.loaded import LoadedField
from limbsmith.workflows.check.comparison import MismatchError, compare
from support.binary_fields import F191, F233, dense_field, field_of, inverse, number, poly
from support.tools import loadable

F65, AES = field_of(65, 47, 0), field_of(8, 4, 3, 1, 0)
CAMPAIGNS = ("quick", "ci", "full")


def compiled(folder, scheme, compiler=None, edit=lambda text: text):
    for name, text in field_files("fe", [build_module(scheme, Contents())], "a test").items():
        (folder / name).write_text(edit(text))
    return LoadedField(loadable(scheme.target, folder / "fe.c", compiler), "fe", scheme)


@pytest.mark.parametrize(
    ("least", "field", "target", "product", "reduction", "compiler"),
    [
        ("quick", F191, "x86-64", "karatsuba-pairs", "fold-shifts-lazy", None),
        ("quick", F65, "portable64", "karatsuba", "montgomery", None),
        ("ci", F65, "avx512ifma", "scheduled", "fold-multiply", None),
        ("ci", F233, "aarch64", "karatsuba-reduced", "fold-shifts", None),
        ("ci", AES, "portable32", "comb", "fold-shifts", None),
        ("ci", dense_field(131), "avx2", "comba", "montgomery", "clang"),
        ("full", F191, "avx512ifma", "karatsuba", "fold-shifts-lazy", "clang"),
        ("full", F191, "aarch64-neon", "scheduled", "fold-multiply", "clang"),
        ("full", F65, "armv7-neon", "shift-and-xor", "fold-shifts", None),
        ("full", F191, "z14", "karatsuba-pairs", "fold-shifts-lazy", None),
    ],
    ids=lambda x: getattr(x, "bits", None),
)
def test_every_function_is_exact(
    tmp_path, campaign, least, field, target, product, reduction, compiler
):
    if CAMPAIGNS.index(campaign) < CAMPAIGNS.index(least):
        pytest.skip("left to the longer campaigns")
    scheme = binary_scheme(field, target_named(target), product, reduction)
    fe, f, rng = compiled(tmp_path, scheme, compiler), poly(field.modulus), random.Random(0)
    assert compare(fe, 6) > 70
    if runs_here(scheme.target):
        assert fe.call("supported")
    elif scheme.target.needs_avx512:
        assert not fe.loaded.library.fe_supported()
    bits = 8 * field.byte_length
    xs = [0, 1, field.modulus % 2**bits, 2**bits - 1, 1 << field.bits - 1, rng.getrandbits(bits)]
    out, ys = fe.encode(xs), [rng.choice((2**bits - 1, rng.getrandbits(bits))) for _ in xs]
    fe.call("mul_many", out, out, fe.encode(ys), len(xs))
    assert fe.decode(out) == [number(poly(x) * poly(y) % f) for x, y in zip(xs, ys, strict=True)]
    fe.call("inv_many", out, fe.encode(xs), len(xs))
    assert fe.decode(out) == [number(inverse(poly(x), f)) for x in xs]


def test_the_comparison_sees_a_misprinted_shift(tmp_path):
    scheme = binary_scheme(AES, target_named("portable32"), "comba", "fold-shifts")
    fe = compiled(tmp_path, scheme, edit=lambda text: text.replace("<< 3", "<< 2"))
    with pytest.raises(MismatchError):
        compare(fe, 11)


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_a_target_keeps_its_name_and_asks_for_its_multiplier(target):
    built = carryless_target(target)
    assert (built.name, built.level) == (target.name, target.level)
    wanted = {"x86_64": {"pclmulqdq", "vpclmulqdq"}, "aarch64": {"pmull"}}.get(target.architecture)
    if wanted:
        assert wanted.intersection(built.cpu_flags)
        assert built.syntax.supported != "1"
