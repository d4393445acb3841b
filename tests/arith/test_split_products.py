"""Schoolbook, Karatsuba, Toom and doubles: proved, then compared with python-flint."""

import random
import struct

import pytest

from limbsmith.arith.rings.elements import element
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.emit.rings.procedures import book_code, syntax_of
from limbsmith.emit.sections import with_helpers
from limbsmith.errors import InputError
from limbsmith.fields.rings import polynomial_ring
from limbsmith.ir.arrays.interpreter import run_procedure
from limbsmith.plan.ring_products import build_product
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.targets.features import kernel_target
from limbsmith.targets.units import unit_of
from limbsmith.toolchain.loaded import buffer, load
from support.rings import SNTRUP761, operands, product
from support.tools import loadable

longer = pytest.mark.longer
PRIMES = (3, 5, 7, 11, 163, 251, 4591, 16411, 32749, 32771, 2**27 - 39, 2**31 - 1, 2**32 - 5)
STEPS = [
    *["karatsuba-refined-1"] * 5,
    *(form.format(k) for form in ("toom-{}", "karatsuba-{}-way") for k in range(3, 7)),
]
# Multiplies in each of the four rounding modes.
ROUNDING = """
void fe_rounded(void *r, const void *a, const void *b, unsigned mode)
{
    unsigned usual = _mm_getcsr();
    void (*volatile mul)(void *, const void *, const void *) = (void *)fe_mul;
    _mm_setcsr((usual & ~0x6000u) | mode << 13);
    mul(r, a, b);
    _mm_setcsr(usual);
}
"""


def trinomial(q, n):
    return polynomial_ring(q, {n: 1, 1: -1, 0: -1})


def proved(ring, target, method, bound):
    shop = Workshop(unit_of(target))
    book = shop.book([build_product(shop, ring, method, "mul", bound)])
    return book, prove_book(book, shop.claims)


def pairs(ring, bound):
    rng = random.Random(ring.q)
    return zip(*(operands(rng, ring.degree, most) for most in (ring.q // 2, bound)), strict=True)


def check_compiled(folder, ring, target, method, compiler, flags, modes=()):
    book, proofs = proved(ring, target, method, ring.q // 2)
    headers = "".join(f"#include <{h}>\n" for h in ("stddef.h", "stdint.h"))
    code = with_helpers(book_code(book, proofs, target, ["mul"]), target).replace("@", "fe")
    (folder / "fe.c").write_text(headers + code + ROUNDING * bool(modes))
    loaded = load(loadable(target, folder / "fe.c", compiler, f"{flags} -Wall -Werror"), target)
    array = element(ring, unit_of(target), "r")
    layout = struct.Struct(f"<{array.length}{'h' if array.word == 'i16' else 'i'}")

    def packed(values):
        return layout.pack(*values, *[0] * (array.length - ring.degree))

    for a, b in pairs(ring, ring.q // 2):
        for name, *mode in (["fe_mul"], *(["fe_rounded", mode] for mode in modes)):
            r = buffer(packed(a))
            loaded.call(name, r, r, buffer(packed(b)), *mode)
            assert r.raw == packed(product(ring, a, b))


def random_case(rng):
    q, n = rng.choice(PRIMES), rng.randint(2, rng.choice((12, 40, 90)))
    exponents = rng.sample(range(n), rng.randint(0, min(n, rng.choice((2, 7)))))
    terms = {e: rng.choice((1, -1, q // 2, rng.randrange(1, q))) for e in exponents}
    steps = [*rng.choices(STEPS, k=rng.randint(0, 2)), rng.choice(("schoolbook", "fma"))]
    target = rng.choice(("portable64", "avx2", "avx512", "aarch64-neon"))
    return polynomial_ring(q, {n: 1, **terms}), kernel_target(target), ",".join(steps)


def test_any_composition_is_proved_and_right_on_any_ring(campaign):
    rng, refusals = random.Random(8), []
    count = {"quick": 16, "ci": 50, "full": 1500}[campaign]
    for _ in range(count):
        ring, target, method = random_case(rng)
        bound = rng.choice((1, ring.q // 2))
        try:
            book, _ = proved(ring, target, method, bound)
        except InputError as error:
            refusals.append(str(error))
            continue
        for a, b in pairs(ring, bound):
            r = run_procedure(book, "mul", {"a": a, "b": b})["r"]
            assert r[: ring.degree] == product(ring, a, b), (ring, target.name, method)
    causes = ("distinct points", "too few for", "plain C has no fused")
    assert all(any(cause in refusal for cause in causes) for refusal in refusals)
    assert len(refusals) < count // 2


@pytest.mark.parametrize(
    ("ring", "target", "method", "compiler"),
    [
        (polynomial_ring(2**31 - 1, {6: 1, 0: -7}), "portable32", "schoolbook", "gcc"),
        (trinomial(2**32 - 5, 19), "portable64", "toom-3", "clang"),
        (trinomial(4591, 21), "portable64", "karatsuba-3-way,fma", "gcc"),
        (trinomial(3, 30), "avx2", "schoolbook", "gcc"),
        *(
            pytest.param(*case, marks=longer)
            for case in (
                (SNTRUP761, "avx2", "published", "gcc"),
                (trinomial(4591, 90), "avx2", "toom-3,karatsuba-refined-2", "clang"),
                (trinomial(4591, 60), "avx512", "karatsuba-refined-3,fma", "gcc"),
                (trinomial(2**31 - 1, 13), "avx512", "fma", "clang"),
                (trinomial(7879, 45), "aarch64-neon", "karatsuba-5-way", "gcc"),
                (trinomial(4591, 21), "aarch64-neon", "toom-4,fma", "clang"),
                (trinomial(2**32 - 5, 9), "aarch64-neon", "karatsuba,fma", "gcc"),
                (trinomial(4591, 16), "armv7-neon", "schoolbook", "gcc"),
            )
        ),
    ],
    ids=str,
)
def test_the_compiled_product_is_right(tmp_path, ring, target, method, compiler):
    check_compiled(tmp_path, ring, kernel_target(target), method, compiler, "-O2 -Wextra")


@pytest.mark.parametrize(
    ("q", "compiler", "flags"),
    [
        (2**32 - 5, "clang", "-O3 -ffast-math"),
        pytest.param(2**32 - 5, "gcc", "-O3 -ffast-math", marks=longer),
        pytest.param(8380417, "gcc", "-O1 -ffp-contract=off", marks=longer),
    ],
)
def test_doubles_ignore_the_flags_and_the_rounding_mode(tmp_path, q, compiler, flags):
    # Linked with -ffast-math, a library would change the mode of the process that loads it.
    flags = flags.replace("-ffast-math", "-ffast-math -nostartfiles")
    ring, target = trinomial(q, 11), kernel_target("avx2")
    check_compiled(tmp_path, ring, target, "toom-3,fma", compiler, flags, range(4))


def test_only_doubles_need_fma():
    target, ring = kernel_target("avx2"), trinomial(4591, 12)
    plain, fused = (syntax_of(target, proved(ring, target, m, 1)[0]) for m in ("schoolbook", "fma"))
    assert plain.supported == target.syntax.supported
    assert "fma" in fused.features
    assert fused.supported == f"{plain.supported} && @_x86_ecx_has(1, 0x1000)"
