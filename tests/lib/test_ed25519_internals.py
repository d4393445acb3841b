"""The parts of Ed25519, on inputs that its hash would never give them."""

import hashlib
import random
from itertools import product

import pytest

from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.loaded import buffer
from support.builds import CASE_INCLUDES, LOCAL_PATHS, is_slow, load_path, status_of
from support.ed25519 import BASE, TORSION, L, P, add, encode, little, multiply, number, point_at
from support.guards import guarded
from support.tools import ROOT

pytestmark = pytest.mark.xdist_group("default")

# Besides the ends: fractions of the group's size, whose expansions have a huge quotient; and
# powers of 2 at the edges of the search's words.
HARD_HASHES = [
    *(0, 1, 2, 8, L - 1, L - 2, L // 2),
    *(8 * L // k + nudge for k in (9, 10, 2**20, 2**62 + 1) for nudge in (0, 2**127)),
    *(2**bits + nudge for bits in (127, 128, 129, 193, 228, 251) for nudge in (-1, 0)),
]


def build(prefix, folder, *sources):
    (folder / "lib").mkdir()
    includes = (f"-I{each}" for each in (*CASE_INCLUDES, ROOT / "lib/src/ed25519"))
    linked = (prefix / "lib/liblimbsmith.a", "-Wl,-u,limbsmith_target")
    find_compiler().shared_library(
        folder / "lib/liblimbsmith.so", *includes, ROOT / "tests/lib/internals.c", *sources, *linked
    )
    return folder


@pytest.fixture(scope="module")
def exposed(prefix, tmp_path_factory):
    return build(prefix, tmp_path_factory.mktemp("exposed"))


@pytest.fixture(scope="module", params=LOCAL_PATHS)
def inner(request, exposed, tmp_path_factory):
    return load_path(exposed, tmp_path_factory.mktemp("path"), request.param)


def holds(inner, r, s, h, a):
    return status_of(inner.call("equation", *map(buffer, (r, little(s), little(h), a))))


def fraction(inner, h):
    """Checks all that is promised of it, and returns the bits of its longer half."""
    both = buffer(bytes(32)), buffer(bytes(32))
    sign = status_of(inner.call("fraction", *both, buffer(little(h))))
    u, v = (number(each.raw) for each in both)
    assert sign in (1, -1)
    assert (u - sign * v * h) % (8 * L) == 0
    assert v % 2 == 1
    assert v < L
    return max(u, v).bit_length()


def test_a_look_up_copies_just_its_entry_or_zeros(inner):
    for size in range(8, 300, 7 if is_slow(inner) else 1):
        entries = [random.Random(size + i).randbytes(size) for i in range(5)]
        table, out = (guarded(x, at_end=size % 2) for x in (b"".join(entries), b"\xee" * size))
        for index, entry in (*enumerate(entries), (5, bytes(size)), (2**32 - 1, bytes(size))):
            inner.call("look_up", out, table, size, len(entries), index)
            assert out.raw == entry


def test_the_hash_does_not_depend_on_how_its_input_is_cut(inner):
    data, digest = random.Random(1).randbytes(400), buffer(bytes(64))
    for n in (0, 111, 112, 127, 128, 129, 256, 400):
        for cut in (cut for cut in (0, 1, 127, 128, 129, n) if cut <= n):
            inner.call("sha512", digest, buffer(data), n, cut)
            assert digest.raw == hashlib.sha512(data[:n]).digest()


def test_extreme_numbers_are_reduced(inner):
    halves, out = (0, 1, L - 1, L, L + 1, 15 * L, 2**252, 2**256 - 1), buffer(bytes(32))
    for low, high in product(halves, repeat=2):
        inner.call("reduce", out, buffer(little(low) + little(high)))
        assert number(out.raw) == (low + (high << 256)) % L
    for n in halves:
        assert status_of(inner.call("is_canonical", buffer(little(n)))) == (n < L)


def test_the_comb_takes_any_scalar(inner):
    out = buffer(bytes(32))
    for scalar in (0, 1, 16, 17, L - 1, L, 2**255 - 1, 2**255, 2**256 - 1):
        inner.call("base", out, buffer(little(scalar)))
        assert out.raw == encode(multiply(scalar, BASE))


def test_the_equation_is_exact_for_hashes_that_are_hard_to_halve(inner):
    a = add(multiply(5**77, BASE), TORSION[1])
    for index, h in list(enumerate(HARD_HASHES))[:: 7 if is_slow(inner) else 1]:
        s = (L - 1, 2**128 - 1, 2**128)[index % 3]
        r = add(multiply(s, BASE), multiply(-h, a))
        assert holds(inner, encode(r), s, h, encode(a))
        assert not holds(inner, encode(add(r, TORSION[4])), s, h, encode(a))


def test_a_point_of_large_order_must_be_canonical(inner):
    """With s = 0 and h = 1, the equation says that R = -A."""
    ys = [y for y in range(2, 19) if point_at(y)]
    for y in ys[:1] if is_slow(inner) else ys:
        assert holds(inner, little(y + 2**255), 0, 1, little(y))
        assert not holds(inner, little(y + 2**255), 0, 1, little(y + P))
        assert not holds(inner, little(y + P + 2**255), 0, 1, little(y))


def test_a_y_off_the_curve_is_refused(inner):
    """With s = 1 and h = 0, the equation says that R = B, whatever A is."""
    assert holds(inner, encode(BASE), 1, 0, encode(BASE))
    for y in (y for y in range(2, 12) if not point_at(y)):
        assert not holds(inner, encode(BASE), 1, 0, little(y))
        assert not holds(inner, little(y + 2**255), 0, 1, little(y))


def test_a_fraction_is_right_and_nearly_always_short(exposed, tmp_path):
    inner, rng = load_path(exposed, tmp_path, "portable32"), random.Random(2)
    for h in HARD_HASHES:
        fraction(inner, h)
    lengths = [fraction(inner, rng.randrange(L)) for _ in range(2000)]
    assert sum(lengths) / len(lengths) < 130
    assert max(lengths) < 150


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("#define SPARE_BITS 35", "#define SPARE_BITS 5"),
        ("& 1 ? smaller : larger", "& 1 ? larger : smaller"),
        ("{from_bytes(limbsmith_edwards25519_points)", "{from_bytes(ORDER)"),
    ],
)
def test_a_planted_fault_in_the_search_costs_only_time(right, wrong, prefix, tmp_path):
    text = (ROOT / "lib/src/ed25519/fraction.c").read_text()
    assert right in text
    order = f"const unsigned char ORDER[] = {{{', '.join(map(str, little(L)))}}};\n"
    (tmp_path / "fraction.c").write_text(order + text.replace(right, wrong))
    inner = load_path(build(prefix, tmp_path, tmp_path / "fraction.c"), tmp_path, "portable32")
    rng = random.Random(3)
    assert max(fraction(inner, rng.randrange(L)) for _ in range(100)) > 240
