"""Poly1305 and ChaCha20-Poly1305, one call for each message with the key set-up included: every
path of the library beside its peers, by turns in one run."""

import argparse
import ctypes
import os
import random
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from unittest import mock

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.poly1305 import Poly1305

from bench.ours import ROOT, build_library, load_paths
from bench.plot import plot, size_name
from bench.results import CANNOT_RUN, NOT_INSTALLED, Absent, Result, against_floor, show
from limbsmith.crypto._timing import Timing, race
from limbsmith.toolchain.compiler import CompileError, find_compiler
from limbsmith.toolchain.host import architecture, cpu_name, local_targets

BUILD = ROOT / "build" / "poly1305"
LENGTHS = tuple(64 << shift for shift in range(0, 15, 2))
TITLES = {"mac": "Poly1305", "seal": "ChaCha20-Poly1305"}
# Without a cap, which also admits what the CPU has beyond its highest target.
BEST, OPENSSL_AVX2 = "limbsmith", "OpenSSL held to AVX2"
_IPSEC_FLOORS = {64: 1.0, 1 << 10: 1.1, 1 << 14: 1.4, 1 << 20: 1.6}
# The function, the length, our path, the peer, and the least ratio that it must reach.
FLOORS = (
    *(("mac", n, "limbsmith avx512ifma", "ipsec-mb", x) for n, x in _IPSEC_FLOORS.items()),
    ("mac", 1 << 14, "limbsmith avx2", OPENSSL_AVX2, 1.0),
    ("seal", 1 << 14, BEST, "ipsec-mb", 1.0),
)
_KEY, _NONCE, _AD = (random.Random(n).randbytes(n) for n in (32, 12, 13))
# A burst of calls handles about this many bytes, counting each call as some bytes more.
_BURST_BYTES, _CALL_BYTES = 1 << 20, 256

Shim = ctypes.CDLL | Absent
Results = dict[tuple[str, int, str], Result]


class _Job(ctypes.Structure):
    """`struct job` of loops.h."""

    _fields_ = (
        *((name, ctypes.c_char_p) for name in ("key", "nonce", "ad")),
        *((name, ctypes.c_void_p) for name in ("msg", "ct", "tag")),
        ("len", ctypes.c_size_t),
    )


def _build(shim: str, *libraries: str | Path) -> Path | None:
    source = Path(__file__).parent / "shims" / "poly1305" / f"{shim}.c"
    try:
        return find_compiler().shared_library(BUILD / f"{shim}.so", source, *libraries)
    except CompileError:
        return None


def _load(built: Path | None, name: str, **environment: str) -> Shim:
    """A copy of its own, which reads the environment for itself."""
    if not built:
        return NOT_INSTALLED
    copy = BUILD / f"copy of {name}.so"
    copy.unlink(missing_ok=True)
    with mock.patch.dict(os.environ, environment):
        try:
            shim = ctypes.CDLL(str(shutil.copy(built, copy)))
            return shim if shim.shim_prepare(_KEY) else CANNOT_RUN
        except (OSError, AttributeError):
            return NOT_INSTALLED


def _contestants(prefix: Path) -> Iterator[tuple[str, Shim]]:
    BUILD.mkdir(parents=True, exist_ok=True)
    ours = _build("limbsmith", f"-I{prefix}/include", prefix / "lib/liblimbsmith.a")
    runnable = load_paths(prefix)
    for path in reversed(local_targets()):
        shim = _load(ours, path, LIMBSMITH_TARGET=path) if path in runnable else CANNOT_RUN
        yield f"limbsmith {path}", shim
    # The users of AVX-512 run together: the clock that they lower is slow to rise again.
    yield BEST, _load(ours, BEST, LIMBSMITH_TARGET="")
    for name, source, library in (
        ("ipsec-mb", "ipsec_mb", "-lIPSec_MB"),
        ("OpenSSL", "openssl", "-lcrypto"),
        ("libsodium", "libsodium", "-lsodium"),
        ("Nettle", "nettle", "-lnettle"),
    ):
        yield name, _load(_build(source, library), name)
    if architecture() == "x86_64":
        # Linked statically, to have capabilities of its own. The bits are those of AVX-512.
        private = _build("openssl", "-l:libcrypto.a", "-Wl,--exclude-libs,ALL")
        yield OPENSSL_AVX2, _load(private, OPENSSL_AVX2, OPENSSL_ia32cap=":~0xC0230000")


def _aligned(size: int) -> "ctypes.Array[ctypes.c_char]":
    room = ctypes.create_string_buffer(size + 64)
    return (ctypes.c_char * size).from_buffer(room, -ctypes.addressof(room) % 64)


def _race_at(function: str, length: int, shims: Mapping[str, Shim], seconds: float) -> Results:
    """All must first give the answer of `cryptography`."""
    message, ct, tag = _aligned(length), _aligned(length), _aligned(16)
    message.raw = random.Random(length).randbytes(length)
    job = _Job(_KEY, _NONCE, _AD, *map(ctypes.addressof, (message, ct, tag)), length)
    if function == "mac":
        expected = bytes(length) + Poly1305.generate_tag(_KEY, message.raw)
    else:
        expected = ChaCha20Poly1305(_KEY).encrypt(_NONCE, message.raw, _AD)
    times = max(1, _BURST_BYTES // (length + _CALL_BYTES))
    calls: dict[str, Callable[[], object]] = {}
    for name, shim in shims.items():
        if not isinstance(shim, Absent):
            loop = getattr(shim, f"shim_{function}")
            calls[name] = partial(loop, ctypes.byref(job), ctypes.c_size_t(times))
            ct.raw, tag.raw = bytes(length), bytes(16)
            if not calls[name]() or ct.raw + tag.raw != expected:
                sys.exit(f"{name} disagrees with cryptography on {length} bytes")
    timings = {
        name: Timing(burst.minimum / times, burst.median / times)
        for name, burst in race(calls, seconds).items()
    }
    return {
        (function, length, name): shim if isinstance(shim, Absent) else timings[name]
        for name, shim in shims.items()
    }


def measure(prefix: Path, lengths: Sequence[int], seconds: float) -> Results:
    shims, share = dict(_contestants(prefix)), seconds / (len(TITLES) * len(lengths))
    races = (_race_at(each, n, shims, share) for each in TITLES for n in lengths)
    return {key: result for results in races for key, result in results.items()}


def report(results: Results) -> None:
    """Prints the tables, and writes the plot."""
    lengths = list(dict.fromkeys(length for _, length, _ in results))
    panels = {}
    for function, primitive in TITLES.items():
        title = f"{primitive}: median nanoseconds a byte, on one core of {cpu_name()}"
        rows: list[list[object]] = [["", *map(size_name, lengths), ""]]
        curves = {}
        for name in dict.fromkeys(name for *_, name in results):
            row = {n: results[function, n, name] for n in lengths}
            curve = {
                n: 1e9 * each.median / n for n, each in row.items() if isinstance(each, Timing)
            }
            if curve:
                curves[name] = curve
                rows.append([name, *(f"{cost:.3f}" for cost in curve.values()), ""])
            else:
                rows.append([name, *"-" * len(lengths), row[lengths[0]]])
        show(title, rows, f"<{'>' * len(lengths)}<")
        panels[title] = curves
    (BUILD / "cost.svg").write_text(plot(panels, solid=BEST))
    print(f"\nThe plot is {BUILD / 'cost.svg'}\n")


def judge(results: Results) -> None:
    for function, length, ours, peer, floor in FLOORS:
        if (function, length, ours) not in results:
            continue
        mine, theirs, best = (results[function, length, name] for name in (ours, peer, BEST))
        what = f"{TITLES[function]} at {size_name(length)}, {ours} against {peer}"
        print(f"{what} (floor {floor}x): {against_floor(mine, theirs, floor)}")
        if isinstance(mine, Absent) and isinstance(theirs, Timing) and isinstance(best, Timing):
            print(
                f"    this CPU's best path, which has no floor: {theirs.median / best.median:.2f}x"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=24, help="of timing, in all")
    parser.add_argument("--lengths", type=int, nargs="+", default=LENGTHS, metavar="BYTES")
    arguments = parser.parse_args()
    results = measure(build_library(), arguments.lengths, arguments.seconds)
    report(results)
    judge(results)


if __name__ == "__main__":
    main()
