"""Every function of a compiled field, on every target, against Python integers."""

import ctypes
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limbsmith.plan.choices import Choices
from limbsmith.targets import TARGETS
from limbsmith.toolchain.host import local_targets
from limbsmith.toolchain.loaded import LoadedField
from limbsmith.workflows.check.comparison import within_total
from limbsmith.workflows.generate import generate
from support.guards import guarded
from support.primes import PRIMES
from support.schemes import in_range, worth
from support.tools import loadable, need_to_run

# Small and large, Mersenne, wide c, whole bytes and words, each shape, and many twos in p - 1.
EVERYWHERE = "2^255-19"
UNDER_QEMU = {"quick": (), "ci": ("P-256",)}
LOCAL = list(local_targets())
LONG = ("2^1024-105", "shapeless-1024")
PINNED = [
    ("portable32", Choices(limbs=10, radix=25.5, signed=True, carries="2-way")),
    ("portable64", Choices(signed=True, reduction="fold-chained")),
    ("avx2", Choices(limbs=10, radix=25.5, signed=True, carries="sequential")),
    ("avx512ifma", Choices(limbs=5, radix=52)),
]
CASES = [(name, target, Choices()) for name in PRIMES for target in TARGETS]
CASES += [("2^255-19", *pinned) for pinned in PINNED]
few = settings(max_examples=25)


def case(prime, target, choices):
    name = f"{prime}-{target}{'-pinned' * bool(choices.flags())}"
    return pytest.param((prime, target, choices), id=name, marks=pytest.mark.xdist_group(name))


def is_sampled(prime, target, choices, campaign):
    """Short campaigns take one prime on every target, and deal out half of the rest among them:
    `quick` one half, and `ci` the other."""
    if campaign == "full":
        return True
    if target not in LOCAL:
        return prime in UNDER_QEMU[campaign]
    if prime == EVERYWHERE:
        return campaign == "ci" or not choices.flags() or target == "portable64"
    if prime in LONG:
        return False
    turn = list(PRIMES).index(prime) + LOCAL.index(target)
    return turn % (2 * len(LOCAL)) == (len(LOCAL) if campaign == "ci" else 0)


def pytest_generate_tests(metafunc):
    campaign = metafunc.config.getoption("--campaign")
    cases = [case(*each) for each in CASES if is_sampled(*each, campaign)]
    metafunc.parametrize("f", cases, indirect=True, scope="module")


class Field(LoadedField):
    def __init__(self, path, scheme, p):
        super().__init__(path, "fe", scheme)
        self.p, self.size = p, (p.bit_length() + 7) // 8

    def of(self, *values):
        """An element with these values, repeated over the lanes."""
        r = self.element()
        self.call("from_bytes", r, self.encode((values * self.lanes)[: self.lanes]))
        return r

    def values(self, element):
        """By to_bytes. The limbs must say the same, and keep to their ranges."""
        out = self.encode([0] * self.lanes)
        self.call("to_bytes", out, element)
        assert all(in_range(limbs, self.scheme.stored) for limbs in self.limbs(element))
        assert self.decode(out) == self.worths(element)
        return self.decode(out)

    def worths(self, element):
        return [worth(limbs, self.scheme.stored, self.p) % self.p for limbs in self.limbs(element)]

    def result(self, name, *arguments):
        r = self.element()
        self.call(name, r, *arguments)
        return self.values(r)

    def elements(self):
        """Weighted to the ends of each limb's range, and to values beside a multiple of p."""
        ends = st.tuples(*(st.sampled_from((x.hi, x.lo)) for x in self.scheme.stored))
        mixed = st.tuples(
            *(st.sampled_from((x.hi, x.lo)) | st.integers(x.lo, x.hi) for x in self.scheme.stored)
        )
        top = st.just(tuple(x.hi for x in self.scheme.stored))
        near = st.integers(-3, 3).map(self.scheme.layout.digits)
        valid = (top | ends | mixed | near).map(lambda x: within_total(list(x), self.scheme.stored))
        lanes = st.lists(valid, min_size=1, max_size=3)
        return lanes.map(lambda few: self.element((few * self.lanes)[: self.lanes]))

    def integers(self):
        limit = 256**self.size
        centres = st.sampled_from((0, self.p, 2 * self.p, 2 ** self.p.bit_length()))
        near = st.builds(
            lambda centre, offset: (centre + offset) % limit, centres, st.integers(-2, 2)
        )
        return near | st.integers(0, limit - 1)


@pytest.fixture(scope="module")
def f(request, tmp_path_factory):
    prime, target, choices = request.param
    need_to_run(TARGETS[target])
    folder = tmp_path_factory.mktemp("field")
    scheme = generate(hex(PRIMES[prime]), [target], folder, "fe", choices).plans[0].module.scheme
    return Field(loadable(scheme.target, folder / "fe.c"), scheme, PRIMES[prime])


def mask(bits):
    return sum(bit << lane for lane, bit in enumerate(bits))


def test_is_supported(f):
    assert f.call("supported") == 1


@few
@given(data=st.data(), v=st.sampled_from((0, 1, 2**31, 2**32 - 1)) | st.integers(0, 2**32 - 1))
def test_arithmetic(f, data, v):
    a, b = data.draw(f.elements()), data.draw(f.elements())
    pairs = list(zip(f.values(a), f.values(b), strict=True))
    assert f.result("add", a, b) == [(x + y) % f.p for x, y in pairs]
    assert f.result("sub", a, b) == [(x - y) % f.p for x, y in pairs]
    assert f.result("mul", a, b) == [x * y % f.p for x, y in pairs]
    assert f.result("sqr", a) == [x * x % f.p for x, _ in pairs]
    assert f.result("neg", a) == [-x % f.p for x, _ in pairs]
    assert f.result("mul_u32", a, v) == [x * v % f.p for x, _ in pairs]
    assert f.result("set_u32", v) == [v % f.p] * f.lanes
    assert f.call("is_zero", a) == mask(x == 0 for x, _ in pairs)
    assert f.call("equal", a, b) == mask(x == y for x, y in pairs)
    assert f.call("equal", a, f.of(*f.values(a))) == 2**f.lanes - 1


@few
@given(data=st.data())
def test_bytes_are_reduced_and_reported(f, data):
    values = data.draw(st.lists(f.integers(), min_size=f.lanes, max_size=f.lanes))
    r = f.element()
    assert (f.call("from_bytes", r, f.encode(values)) == 0) == (max(values) < f.p)
    assert f.values(r) == [value % f.p for value in values]


def test_lanes_are_independent_in_tests_and_selections(f):
    xs, ys = [i + 1 for i in range(f.lanes)], [f.p - 1 - i for i in range(f.lanes)]
    for lane in range(f.lanes):
        lone = [f.p if i == lane else 7 for i in range(f.lanes)]
        assert f.call("is_zero", f.of(*lone)) == 1 << lane
        assert f.call("from_bytes", f.element(), f.encode(lone)) != 0
    for lanes in (*(1 << i for i in range(f.lanes + 1)), 0, 0xA5, 0xFFFFFFFF):
        picked = [(x, y)[lanes >> i & 1] for i, (x, y) in enumerate(zip(xs, ys, strict=True))]
        left = [(y, x)[lanes >> i & 1] for i, (x, y) in enumerate(zip(xs, ys, strict=True))]
        a, b = f.of(*xs), f.of(*ys)
        assert f.result("select", a, b, lanes) == picked
        f.call("cswap", a, b, lanes)
        assert (f.values(a), f.values(b)) == (picked, left)


@settings(max_examples=8)
@given(data=st.data())
def test_inverses_and_roots(f, data):
    a, r = data.draw(f.elements()), f.element()
    xs = f.values(a)
    assert f.result("inv", a) == [pow(x, -1, f.p) if x else 0 for x in xs]
    squares = [pow(x, (f.p - 1) // 2, f.p) <= 1 for x in xs]
    assert f.call("sqrt", r, a) == mask(squares)
    for x, square, root in zip(xs, squares, f.values(r), strict=True):
        assert (root * root % f.p, root % 2) == (x * square, 0)
    f.call("sqr", a, a)
    assert f.call("sqrt", a, a) == 2**f.lanes - 1
    assert f.values(a) == [f.p - x if x % 2 else x for x in xs]


def test_known_traps(f):
    every, largest = f.lanes, 256**f.size - 1
    assert f.result("add", f.of(largest), f.of(largest)) == [2 * largest % f.p] * every
    assert f.result("mul", f.of(f.p - 1), f.of(f.p - 1)) == [1] * every
    assert f.result("sqr", f.of(f.p - 1)) == [1] * every
    assert f.result("add", f.of(f.p - 1), f.of(1)) == [0] * every
    assert f.result("inv", f.of(0)) == [0] * every
    assert f.call("sqrt", f.element(), f.of(0)) == 2**every - 1


def test_a_result_may_be_either_input_or_both(f):
    x, y = f.p - 5, f.p // 3
    for name, exact in (
        ("add", int.__add__),
        ("sub", int.__sub__),
        ("mul", int.__mul__),
        ("select", lambda _, v: v),
    ):
        for first, second in ((0, 1), (1, 0), (0, 0)):
            elements, values = (f.of(x), f.of(y)), (x, y)
            f.call(name, elements[0], elements[first], elements[second], 0xFF)
            assert f.values(elements[0]) == [exact(values[first], values[second]) % f.p] * f.lanes
    for name, expected in (
        ("neg", 5),
        ("sqr", 25),
        ("mul_u32", f.p - 15),
        ("inv", pow(x, -1, f.p)),
    ):
        a = f.of(x)
        f.call(name, a, a, 3)
        assert f.values(a) == [expected] * f.lanes
    a = f.of(x)
    f.call("cswap", a, a, 0xFF)
    assert f.values(a) == [x] * f.lanes


def test_any_result_is_a_valid_input_for_ever(f):
    rng, a, b, x, y = random.Random(5), f.of(f.p - 1), f.of(3), f.p - 1, 3
    for _ in range(30):
        name = rng.choice(("add", "add", "sub", "sub", "mul"))
        for _ in range(rng.choice((1, 40))):
            f.call(name, a, a, b)
            x = {"add": x + y, "sub": x - y, "mul": x * y}[name] % f.p
            a, b, x, y = b, a, y, x
    assert (f.values(a), f.values(b)) == ([x] * f.lanes, [y] * f.lanes)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "sqr", "inv"])
def test_packed_encodings_of_any_count_at_any_offset(f, name):
    rng, guard = random.Random(9), b"\x5a" * 64
    for n in sorted({0, 1, 3, f.lanes, f.lanes + 1}):
        xs = [2, 0, 3, 256**f.size - 1, f.p, *(rng.getrandbits(8 * f.size) for _ in range(n))][:n]
        ys = [rng.getrandbits(8 * f.size) for _ in range(n)]
        exact = [
            {"add": x + y, "sub": x - y, "mul": x * y, "sqr": x * x, "inv": pow(x, f.p - 2, f.p)}[
                name
            ]
            % f.p
            for x, y in zip(xs, ys, strict=True)
        ]
        offset = rng.randrange(1, 64)
        memory = ctypes.create_string_buffer(guard[:offset] + f.encode(xs).raw + guard)
        a, b = (ctypes.c_char * (n * f.size)).from_buffer(memory, offset), f.encode(ys)
        f.call(f"{name}_many", a, a, *(() if name in ("sqr", "inv") else (b,)), n)
        assert memory.raw[:-1] == guard[:offset] + f.encode(exact).raw + guard


@pytest.mark.parametrize("at_end", [False, True])
def test_buffers_against_guard_pages(f, at_end):
    xs = [f.p - 1 - i for i in range(f.lanes + 1)]
    group, packed = (guarded(f.encode(part).raw, at_end=at_end) for part in (xs[1:], xs))
    # An element 16 bytes from a page has just the alignment that malloc promises.
    for gap in (0, 16):
        a = guarded(f.element().raw, at_end=at_end, gap=gap)
        f.call("from_bytes", a, group)
        f.call("neg", a, a)
        f.call("to_bytes", group, a)
    f.call("mul_many", packed, packed, packed, len(xs))
    assert (f.decode(group), f.decode(packed)) == (xs[1:], [x * x % f.p for x in xs])
