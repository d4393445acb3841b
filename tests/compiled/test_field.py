"""The operations of a compiled field, against Python's integers and FLINT."""

import ctypes
import mmap
import random
import sys
import threading
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import nmod_poly

import limbsmith
from support.tools import run

P = 2**31 - 1
WIDE = 2**89 - 1
RING = "GF(263)[x]/(x^3 - 2x - 5)"


@pytest.fixture(scope="module")
def f(compiled):
    return compiled(P, target="portable64")


@pytest.fixture(scope="module")
def wide(compiled):
    return compiled("2^89 - 1")


@pytest.fixture(scope="module")
def ring(compiled):
    return compiled(RING, target="portable64")


@pytest.fixture(scope="module")
def np():
    return pytest.importorskip("numpy")


def packed(values, size=4):
    return b"".join(value.to_bytes(size, "little") for value in values)


def check_prime_field(field, p):
    rng = random.Random(p)
    edges = [0, 1, p - 1, p, p + 1, 256**field.element_bytes - 1]
    for count in (0, 1, 2, 3, 4, 5, 9, 33):
        pool = edges + [rng.randrange(p) for _ in range(12)]
        a, b = rng.choices(pool, k=count), rng.choices(pool, k=count)
        for name, operands, model in (
            ("add", (a, b), lambda x, y: x + y),
            ("sub", (a, b), lambda x, y: x - y),
            ("mul", (a, b), lambda x, y: x * y),
            ("neg", (a,), lambda x: -x),
            ("sqr", (a,), lambda x: x * x),
            ("inv", (a,), lambda x: pow(x, p - 2, p)),
        ):
            expected = [value % p for value in map(model, *operands)]
            assert getattr(field, name)(*operands) == expected
            buffers = (packed(each, field.element_bytes) for each in operands)
            assert getattr(field, name)(*buffers) == packed(expected, field.element_bytes)
        roots = field.sqrt(a)
        for x, root in zip(a, roots, strict=True):
            if pow(x, p // 2, p) == p - 1:
                assert root is None
            else:
                assert (root * root % p, root % 2) == (x % p, 0)
        assert field.unpack(field.sqrt(field.pack(a))) == [root or 0 for root in roots]


def test_prime_fields_agree_with_python(f, wide):
    check_prime_field(f, P)
    check_prime_field(wide, WIDE)


@pytest.mark.longest
@pytest.mark.parametrize("p", [2**255 - 19, 2**64 - 2**32 + 1, 2**521 - 1])
def test_larger_prime_fields_agree_with_python(compiled, p):
    check_prime_field(compiled(p), p)


def test_attributes(f, ring):
    assert isinstance(f, limbsmith.Field)
    assert (f.kind, f.modulus, f.degree, f.element_bytes) == ("prime", P, 1, 4)
    assert (ring.kind, ring.modulus, ring.degree, ring.element_bytes) == ("ring", 263, 3, 6)
    assert (str(f), f.target, str(ring)) == ("2^31 - 1", "portable64", RING)
    with pytest.raises(AttributeError):
        f.modulus = 7


def test_any_integer_of_any_iterable_is_reduced(f, wide):
    values = [-1, True, -(10**50), 10**50, 2**32, 2**96]
    for field in (f, wide):
        p = field.modulus
        assert field.add(iter(values), range(6)) == [(x + i) % p for i, x in enumerate(values)]
        assert field.pack((*values, p)) == packed(
            [x % p for x in (*values, p)], field.element_bytes
        )
        assert field.unpack(packed([p + 5], field.element_bytes)) == [5]


@pytest.mark.longer
def test_a_binary_field_agrees_with_flint(compiled):
    field = compiled("GF(2^13)/(t^13 + t^4 + t^3 + t + 1)")
    assert (field.kind, field.modulus, field.degree) == ("binary", 0x201B, 13)

    def product(x, y):
        x, y, f = (nmod_poly([*map(int, f"{n:b}"[::-1])], 2) for n in (x, y, 0x201B))
        return sum(int(bit) << i for i, bit in enumerate((x * y % f).coeffs()))

    rng = random.Random(1)
    a, b = ([0, 0x201B, 0xFFFF, *(rng.getrandbits(bits) for _ in range(20))] for bits in (13, 70))
    assert field.mul(a, b) == list(map(product, a, b))
    assert field.add(a, b) == [product(x ^ y, 1) for x, y in zip(a, b, strict=True)]
    assert field.neg(b) == [product(y, 1) for y in b]
    assert field.sqrt([product(x, x) for x in a]) == [product(x, 1) for x in a]
    assert list(map(product, field.inv(a), a)) == [int(product(x, 1) != 0) for x in a]
    with pytest.raises(ValueError, match="not negative"):
        field.neg([-1])


def test_a_ring_agrees_with_flint(ring):
    modulus, rng = nmod_poly([-5, -2, 0, 1], 263), random.Random(2)

    def expected(model, *operands):
        results = map(model, *([nmod_poly(x, 263) for x in each] for each in operands))
        return [[int((x % modulus)[i]) for i in range(3)] for x in results]

    # Of every length up to 7, so that some are padded and some reduced.
    a, b = ([[rng.randrange(-999, 99999) for _ in range(n)] for n in range(8)] for _ in "ab")
    assert ring.mul(a, b) == expected(lambda x, y: x * y, a, b)
    assert ring.sub(a, b) == expected(lambda x, y: x - y, a, b)
    assert ring.neg(a) == expected(lambda x: -x, a)
    assert expected(lambda x, y: x * y, ring.inv(a), a) == [[0, 0, 0]] + [[1, 0, 0]] * 7
    assert ring.pack([[1, -1]]) == packed([1, 262, 0], 2)
    assert ring.unpack(ring.sqr(array("H", [0, 1, 0]))) == [[0, 0, 1]]
    for element in (1, b"\1\0\0", {0: 1}):
        with pytest.raises(TypeError, match="list of coefficients"):
            ring.neg([element])
    with pytest.raises(ValueError, match="only fields offer square roots"):
        ring.sqrt([[1]])


def test_every_kind_of_buffer_goes_in(f, tmp_path):
    data = packed([2, 3])
    (tmp_path / "data").write_bytes(data)
    with (tmp_path / "data").open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    unaligned = memoryview(b"." + data)[1:]
    words = (array("I", [2, 3]), array("i", [2, 3]), (ctypes.c_uint32 * 2)(2, 3))
    for buffer in (data, bytearray(data), unaligned, mapped, array("b", data), *words):
        assert f.sqr(buffer) == packed([4, 9])
    mapped.close()


def test_out_may_overlap_the_operands_in_any_way(f, wide):
    for field in (f, wide):
        size, values = field.element_bytes, list(range(2, 22))
        for shift in (0, 1, size, -size, -3):
            memory = memoryview(bytearray(22 * size))
            a, out = memory[size:][: 20 * size], memory[size + shift :][: 20 * size]
            a[:] = packed(values, size)
            assert field.mul(a, a, out=out) is out
            assert out == packed([x * x for x in values], size)


@pytest.mark.parametrize(
    ("a", "b", "out", "error", "cause"),
    [
        ([1], [1, 2], None, ValueError, "a has 1, and b has 2"),
        (bytes(8), bytes(4), None, ValueError, "a has 2, and b has 1"),
        (b"", b"", bytearray(b"kept"), ValueError, "a has 0, and out has 1"),
        (bytes(5), bytes(5), None, ValueError, "a has 5 bytes"),
        (bytes(4), bytes(4), bytes(4), ValueError, "out is read-only"),
        (bytes(4), memoryview(bytes(8))[::2], None, ValueError, "b is not contiguous"),
        (bytes(4), bytes(4), memoryview(bytearray(8))[::2], ValueError, "out is not contiguous"),
        (array("Q", [2]), bytes(8), None, ValueError, r"items of 8 bytes.*a\.tolist"),
        (array("H", [2, 3]), bytes(4), None, ValueError, "items of 2 bytes"),
        (array("i", [2, -1]), bytes(8), None, ValueError, "negative items"),
        (array("f", [2]), bytes(4), None, ValueError, "format 'f'"),
        ((ctypes.c_uint32.__ctype_be__ * 1)(2), bytes(4), None, ValueError, "big-endian"),
        (memoryview(bytes(8)).cast("B", (4, 2)), bytes(8), None, ValueError, "rows of 2 bytes"),
        ([1], bytes(4), None, TypeError, "a must be a packed buffer, as b is"),
        ([1], [1], bytearray(b"kept"), TypeError, "a must be a packed buffer, as out is"),
        (bytes(4), bytes(4), [0], TypeError, "out must be a writable buffer"),
        ([1.0], [1], None, TypeError, "must be an integer, not float"),
        (2, 3, None, TypeError, "a must hold elements"),
        ("", "", None, TypeError, "a must hold elements"),
    ],
)
def test_bad_operands_are_refused(f, a, b, out, error, cause):
    with pytest.raises(error, match=cause):
        f.mul(a, b, out=out)
    assert not isinstance(out, bytearray) or out == b"kept"


def test_pack_and_unpack_refuse_each_others_input(f):
    with pytest.raises(TypeError, match="packed already"):
        f.pack(bytes(4))
    with pytest.raises(TypeError, match="takes a packed buffer"):
        f.unpack([1])


def test_numpy_arrays_go_in_where_their_meaning_is_plain(np, f, wide, ring):
    values = np.array([[2, 3], [4, 5]], np.uint32)
    assert f.sqr(values, out=values) is values
    assert values.tolist() == [[4, 9], [16, 25]]
    data, squares = packed([2**40, 3], 12), packed([2**80, 9], 12)
    for dtype in ("u1", "i1", "<u2", "<u4", "<i4"):
        assert wide.sqr(np.frombuffer(data, dtype).reshape(2, -1)) == squares
    for dtype in ("u1", "V12", "S12"):
        assert wide.sqr(np.frombuffer(data, dtype)) == squares
    assert wide.sqr(np.array([2**70, -3], object)) == [2**140 % WIDE, 9]
    assert wide.pack(np.array([2**40, 3])) == data
    assert wide.sqr(np.zeros((0, 12), "u1")) == b""
    assert ring.sqr(np.array([[0, 1, 0]], np.int16)) == packed([0, 0, 1], 2)
    assert ring.pack(np.array([[0, -1, 0]])) == packed([0, 262, 0], 2)


def test_other_numpy_arrays_are_refused(np, wide, ring):
    for field, operand in (
        (wide, np.array([2, 3, 4])),
        (wide, np.array([2, 3, 4], np.uint32)),
        (wide, np.zeros((2, 3), ">u4")),
        (wide, np.zeros((2, 3), np.float32)),
        (wide, np.zeros(12, bool)),
        (wide, np.zeros(3, "datetime64[s]")),
        (wide, np.zeros((2, 12), "u1", order="F")),
        (ring, np.zeros((1, 6), np.uint16)),
    ):
        with pytest.raises(limbsmith.InputError):
            field.sqr(operand)


def test_threads_share_a_field(f):
    def squares(start):
        return f.sqr(range(start, start + 3000)) == [x * x for x in range(start, start + 3000)]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(squares, range(0, 40000, 5000)))


def test_a_call_releases_the_gil_and_pins_its_buffers(f):
    data, seen, interval = bytearray(1 << 18), [], sys.getswitchinterval()

    def work():
        for _ in range(200):
            if not seen:
                f.sqrt(data, out=data)

    worker = threading.Thread(target=work)
    # Now a thread loses the GIL only by giving it up.
    sys.setswitchinterval(1000)
    try:
        worker.start()
        with pytest.raises(BufferError):
            data.clear()
    finally:
        seen.append(True)
        sys.setswitchinterval(interval)
        worker.join()


def test_importing_the_package_loads_nothing_else():
    code = "import sys, limbsmith; print(*(x for x in sys.modules if x.startswith('limbsmith')))"
    assert run(sys.executable, "-c", code).split() == ["limbsmith"]
    assert all(name in dir(limbsmith) and getattr(limbsmith, name) for name in limbsmith.__all__)
    assert not hasattr(limbsmith, "compiler")
