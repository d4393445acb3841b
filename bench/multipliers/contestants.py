"""Loads each contestant's multiplication, with its way into and out of its own representation."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import peers
from bench.figures.results import CANNOT_RUN, NOT_INSTALLED, Absent
from bench.multipliers.generated import Built, Recipe
from bench.multipliers.primes import P256, P25519, Prime
from limbsmith.targets import target_named
from limbsmith.toolchain.compiler import CompileError, find_compiler
from limbsmith.toolchain.loaded import Loaded, buffer

_FIAT_NAMES = {P25519: "p25519", P256: "p256"}


@dataclass(frozen=True)
class Multiplier:
    """A C function `mul(r, a, b)` at `address`, on elements of `size` bytes.

    `encode` makes an element from an integer for each lane, and `decode` undoes it.
    """

    address: int
    modulus: int
    lanes: int
    size: int
    encode: Callable[[Sequence[int]], bytes]
    decode: Callable[[bytes], list[int]]


def _field(library: Path, name: str, modulus: int, lanes: int) -> Multiplier:
    loaded = Loaded(library, stepped=False)
    size = ctypes.c_size_t.from_address(loaded.address(f"{name}_size")).value
    width = (modulus.bit_length() + 7) // 8

    def encode(values: Sequence[int]) -> bytes:
        element = buffer(bytes(size))
        packed = b"".join(value.to_bytes(width, "little") for value in values)
        loaded.call(f"{name}_from_bytes", element, buffer(packed))
        return element.raw

    def decode(element: bytes) -> list[int]:
        packed = buffer(bytes(width * lanes))
        loaded.call(f"{name}_to_bytes", packed, buffer(element))
        starts = range(0, width * lanes, width)
        return [int.from_bytes(packed.raw[at : at + width], "little") for at in starts]

    return Multiplier(loaded.address(f"{name}_mul"), modulus, lanes, size, encode, decode)


def ours(recipe: Recipe, built: Built | Absent) -> Multiplier | Absent:
    if isinstance(built, Absent):
        return built
    return _field(built.library, "fe", recipe.prime.modulus, target_named(recipe.target).lanes)


def fiat(prime: Prime) -> Multiplier | Absent:
    library = peers.fetch_fiat()
    return _field(library, _FIAT_NAMES[prime], prime.modulus, 1) if library else NOT_INSTALLED


def gmp(prime: Prime, method: str) -> Multiplier | Absent:
    """`method` is `fold`, `montgomery`, or `product`, whose result is not a valid input."""
    p, bits = prime.modulus, prime.modulus.bit_length()
    # The modulus is a global variable, so each prime needs a library of its own.
    library = peers.BUILD / f"gmp-{method}-{bits}-{p % 2**64:x}.so"
    peers.BUILD.mkdir(parents=True, exist_ok=True)
    try:
        source = Path(__file__).with_name("gmp.c")
        find_compiler().shared_library(library, "-fno-plt", source, "-lgmp")
    except CompileError:
        return NOT_INSTALLED
    loaded, width = Loaded(library, stepped=False), bits // 8
    modulus = buffer(p.to_bytes(width, "little"))
    if sys.byteorder != "little" or not loaded.call("peer_prepare", modulus, bits) & 1:
        return CANNOT_RUN
    size = 2 * width if method == "product" else width
    scale = 2**bits if method == "montgomery" else 1
    return Multiplier(
        loaded.address(f"peer_{method}"),
        p,
        1,
        size,
        encode=lambda values: (values[0] * scale % p).to_bytes(size, "little"),
        decode=lambda element: [int.from_bytes(element, "little") * pow(scale, -1, p) % p],
    )
