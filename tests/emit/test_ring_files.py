"""Generated rings, compiled and compared with python-flint."""

import ctypes
import threading

import pytest

from limbsmith.fields.parser import parse_any
from limbsmith.toolchain.loaded import buffer, load
from limbsmith.workflows.check.comparison import MismatchError
from limbsmith.workflows.rings.comparison import Exact, compare_ring
from limbsmith.workflows.rings.generate import RingRequest, generate_ring
from support.tools import loadable, run, tool

longer = pytest.mark.longer
SMALL = "GF(4591)[x]/(x^37-x-1)"
SIZES = [f"sntrup{p}" for p in (653, 761, 857, 953, 1013, 1277)]


def generated(folder, text, *targets, product=None):
    ring = parse_any(text)
    return ring, generate_ring(RingRequest(ring, targets, product), folder, "fe")[0].target


@pytest.mark.parametrize(
    ("text", "target", "compiler"),
    [
        ("GF(3)[x]/(x^2+1)", "portable32", "gcc"),
        ("GF(2^31-1)[x]/(x^6-7)", "portable64", "gcc"),
        ("GF(2^32-5)[x]/(x^5-2)", "avx2", "clang"),
        ("GF(65537)[x]/(x^8+x^7+30000)", "x86-adx", "gcc"),
        ("GF(251)[x]/(x^33-1)", "avx512", "gcc"),
        pytest.param("GF(32749)[x]/(x^40)", "avx2", "gcc", marks=pytest.mark.longest),
        pytest.param(SMALL, "aarch64-neon", "gcc", marks=longer),
        pytest.param(SMALL, "armv7-neon", "gcc", marks=longer),
        pytest.param("GF(65521)[x]/(x^9-x-1)", "z14", "gcc", marks=longer),
    ],
)
def test_every_function_is_right(tmp_path, text, target, compiler):
    ring, target = generated(tmp_path, text, target)
    assert compare_ring(loadable(target, tmp_path / "fe.c", compiler), "fe", ring, target, 24) > 900


@pytest.mark.parametrize("target", ["avx2", "avx512", "portable64", "aarch64-neon"])
@pytest.mark.parametrize("text", [*SIZES, "GF(3)[x]/(x^761-x-1)"])
def test_the_rings_of_ntru_prime_are_right(tmp_path, campaign, text, target):
    if campaign != "full" and (campaign, text, target) != ("ci", "sntrup653", "avx2"):
        pytest.skip("left to the longer campaigns")
    ring, target = generated(tmp_path, text, target)
    path = loadable(target, tmp_path / "fe.c")
    assert compare_ring(path, "fe", ring, target, 9) > 300
    if target.name in ("avx2", "portable64"):
        check_on_a_small_stack(load(path, target), ring)


def check_on_a_small_stack(loaded, ring):
    exact = Exact(ring)
    x = exact.packed([1, 2, 3])
    items = buffer(x * 20)
    usual = threading.stack_size(64 * 1024)
    thread = threading.Thread(target=loaded.call, args=("fe_inv_many", items, items, 20))
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert items.raw == exact.encoded(exact.inverse(exact.decoded(x))) * 20


def test_the_comparison_catches_a_planted_fault(tmp_path):
    ring, target = generated(tmp_path, "GF(7)[x]/(x^3-2)", "portable32")
    source = tmp_path / "fe.c"
    source.write_text(source.read_text().replace("fe_difference(r->", "fe_sum(r->"))
    with pytest.raises(MismatchError, match="sub differs"):
        compare_ring(loadable(target, source, flags="-O1"), "fe", ring, target, 24)


@pytest.mark.parametrize("text", ["GF(7)[x]/(x^3-2)", "GF(7)[x]/(x^3-1)"])
def test_several_targets_share_one_pair_of_files(tmp_path, text):
    ring, target = generated(tmp_path, text, "portable32", "avx2", "avx512", "aarch64-neon")
    path = loadable(target, tmp_path / "fe.c", flags="-O1 -std=c11 -Wall -Wextra -Werror -pedantic")
    assert compare_ring(path, "fe", ring, target, 9) > 300
    assert ctypes.CDLL(str(path)).fe_supported()
    symbols = [line.split()[-1] for line in run("nm", "-D", "--defined-only", path).splitlines()]
    assert len([name for name in symbols if name.startswith("fe_")]) == 20
    run(tool("g++"), "-fsyntax-only", "-Wall", "-Werror", "-x", "c++", tmp_path / "fe.h")
