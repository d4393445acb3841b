"""Inverses in rings, proved, then interpreted or compiled, against python-flint."""

import itertools
import random
import struct

import pytest

from limbsmith.emit.rings.procedures import book_code
from limbsmith.emit.sections import with_helpers
from limbsmith.fields.parser import parse_any
from limbsmith.ir.arrays.interpreter import run_procedure
from limbsmith.ir.arrays.procedures import stack_bytes
from limbsmith.plan.ring_inverse import ranked_inverses
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.targets.features import kernel_target
from limbsmith.targets.units import unit_of
from limbsmith.toolchain.checkers.harness import build_harness
from limbsmith.toolchain.checkers.tracing import Tracer
from limbsmith.toolchain.loaded import buffer, compiler_for, load
from support.inverses import built, elements, inverse
from support.tools import loadable, need_stepper, tool

longer = pytest.mark.longer
METHODS = {
    "crossed": "GF(4294967291)[x]/(x^5-2)",
    "pairs": "GF(4591)[x]/(x^34-x^2)",
    "slices": "GF(3)[x]/(x^50-x-1)",
}
NTRU_PRIME = ("GF(4591)[x]/(x^761-x-1)", "GF(3)[x]/(x^761-x-1)")


def written_out(folder, book, claims, target):
    code = book_code(book, prove_book(book, claims), target, ["inv"])
    code = with_helpers(code, target).replace("@", "fe")
    headers = ("stddef.h", "stdint.h", *target.syntax.includes)
    (folder / "fe.c").write_text("".join(f"#include <{header}>\n" for header in headers) + code)
    return folder / "fe.c"


def check_compiled(folder, text, name, method=None, compiler=None):
    """In place."""
    (ring, book, claims), target = built(text, name, method), kernel_target(name)
    loaded = load(loadable(target, written_out(folder, book, claims, target), compiler), target)
    r = book.procedures["inv"].outputs[0]
    word = {"little": "<", "big": ">"}[loaded.byte_order] + "{}" + {"i16": "h", "i32": "i"}[r.word]
    element, flag = (struct.Struct(word.format(length)) for length in (r.length, 1))
    for a in elements(ring, random.Random(1)):
        x, ok = buffer(element.pack(*a, *[0] * (r.length - len(a)))), buffer(flag.pack(7))
        loaded.call("fe_inv", x, ok, x)
        found = {"r": list(element.unpack(x.raw)), "ok": list(flag.unpack(ok.raw))}
        assert found == inverse(ring, a, r.length)


@pytest.mark.parametrize(
    ("text", "method"),
    [
        ("GF(3)[x]/(x^2+1)", "slices"),
        ("GF(3)[x]/(x^3-x)", "slices"),
        ("GF(3)[x]/(x^4)", "crossed"),
        ("GF(5)[x]/(x^3+2x^2+x)", "crossed"),
        ("GF(3)[x]/(x^5+x^2)", "pairs"),
        ("GF(5)[x]/(x^3+2x^2+x)", "pairs"),
    ],
)
def test_every_element_of_a_tiny_ring_is_inverted(text, method):
    ring, book, claims = built(text, "portable32", method)
    prove_book(book, claims)
    for a in itertools.product(range(-(ring.q // 2), ring.q // 2 + 1), repeat=ring.degree):
        assert run_procedure(book, "inv", {"a": a}) == inverse(ring, list(a), ring.degree)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("GF(32749)[x]/(x^7-16374x^6+16374)", "aarch64-neon"),
        ("GF(12289)[x]/(x^7-6144x^6+6144)", "avx2"),
        ("GF(32771)[x]/(x^2-1)", "avx2"),
        ("GF(4294967291)[x]/(x^6+2147483645x^5-x)", "portable32"),
    ],
)
def test_the_largest_coefficients_fit_their_words(text, target):
    ring, book, claims = built(text, target)
    prove_book(book, claims)
    for a in elements(ring, random.Random(2)):
        found = run_procedure(book, "inv", {"a": a})
        assert found == inverse(ring, a, len(found["r"]))


@pytest.mark.parametrize(
    "target",
    ["avx2", *(pytest.param(x, marks=longer) for x in ("portable32", "avx512", "aarch64-neon"))],
)
@pytest.mark.parametrize("method", METHODS)
def test_each_method_is_right_when_compiled(tmp_path, method, target):
    check_compiled(tmp_path, METHODS[method], target, method)


@pytest.mark.parametrize("target", ["portable32", "avx2", "avx512", "aarch64-neon", "armv7-neon"])
@pytest.mark.parametrize("text", [*NTRU_PRIME, "GF(7879)[x]/(x^1280-1)", "GF(3)[x]/(x^1280-1)"])
def test_long_elements_are_inverted(tmp_path, campaign, text, target):
    if campaign != "full" and not (campaign == "ci" and text in NTRU_PRIME and target == "avx2"):
        pytest.skip("left to the longer campaigns")
    check_compiled(tmp_path, text, target)


def test_rings_of_any_shape_are_inverted(tmp_path, campaign):
    rng = random.Random(3)
    for case in range({"quick": 1, "ci": 3, "full": 150}[campaign]):
        q = rng.choice((3, 3, 3, 5, 251, 4591, 8191, 12289, 21851, 32749, 65537, 2**31 - 1))
        n = rng.choice((2, 3, 8, 15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64, 65, 95, 96, 97, 192))
        tail = "".join(f"+{rng.randrange(1, q)}x^{e}" for e in rng.sample(range(n), 2))
        text, target = f"GF({q})[x]/(x^{n}{tail})", rng.choice(("portable64", "avx2", "avx512"))
        plans = ranked_inverses(unit_of(kernel_target(target)), parse_any(text))
        (tmp_path / str(case)).mkdir()
        method, compiler = rng.choice(plans).method, rng.choice(("gcc", "clang"))
        check_compiled(tmp_path / str(case), text, target, method, compiler)


@pytest.mark.parametrize(("text", "method"), [(NTRU_PRIME[0], "pairs"), (NTRU_PRIME[1], "slices")])
def test_long_elements_get_a_fast_method_and_a_small_stack(text, method):
    ring, book, _ = built(text, "avx512")
    assert ranked_inverses(unit_of(kernel_target("avx512")), ring)[0].method == method
    assert stack_bytes(book.procedures, "inv") < 12 * 1024


@pytest.mark.parametrize("level", ["-O0", "-O1", "-O2", "-O3", "-Os"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("name", ["portable64", "avx2", "avx512"])
@pytest.mark.parametrize("method", METHODS)
def test_the_element_steers_nothing(tmp_path, campaign, method, name, compiler, level):
    if campaign != "full" and (campaign, name, compiler, level) != ("ci", "avx2", "clang", "-O2"):
        pytest.skip("left to the longer campaigns")
    need_stepper()
    (_, book, claims), target = built(METHODS[method], name, method), kernel_target(name)
    (tmp_path / "cases.c").write_text(
        '#include "cases.h"\n'
        "void fe_inv(void *r, void *ok, const void *a);\n"
        "static int32_t r[64], ok;\n"
        "CASE(inv, fe_inv(r, &ok, secret))\n"
    )
    found = compiler_for(target, tool(compiler), level)
    source = written_out(tmp_path, book, claims, target)
    tracer = Tracer(
        build_harness(found, tmp_path / "cases.so", tmp_path / "cases.c", [], source), 1
    )
    assert tracer.steering("inv") is None
    assert tracer.leak("inv") is None
