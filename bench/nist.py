"""ECDH on P-256 and P-192: every path of the library beside its peers, by turns in one run."""

import argparse
import ctypes
import random
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from bench import peers
from bench.ours import build_library, load_paths
from bench.results import CANNOT_RUN, NOT_INSTALLED, Absent, Result, against_floor, show, spread
from limbsmith.crypto._timing import race
from limbsmith.toolchain.host import cpu_name, local_targets

BATCH = 64
_SHIMS = {
    "AWS-LC": "nist_ec_key",
    "OpenSSL": "nist_ec_key",
    "Nettle": "nist_nettle",
    "crypto_mb": "nist_crypto_mb",
}

_Fill = Callable[[object], object]


@dataclass(frozen=True)
class _Curve:
    """`floors` gives, for a way of calling, the peer and the least ratio to it."""

    name: str
    reference: ec.EllipticCurve
    peers: tuple[str, ...]
    floors: Mapping[str, tuple[str, float]]


_CURVES = (
    _Curve(
        "p256", ec.SECP256R1(), tuple(_SHIMS), {"one": ("AWS-LC", 1), "batch": ("crypto_mb", 1)}
    ),
    _Curve("p192", ec.SECP192R1(), ("OpenSSL", "Nettle"), {"one": ("Nettle", 1.5)}),
)


class _Inputs:
    def __init__(self, curve: _Curve) -> None:
        rng, self.size = random.Random(1), curve.reference.key_size // 8
        numbers = [rng.getrandbits(8 * self.size) for _ in range(2 * BATCH)]
        keys = [ec.derive_private_key(number, curve.reference) for number in numbers]
        theirs = [key.public_key() for key in keys[BATCH:]]
        self.secrets = [number.to_bytes(self.size) for number in numbers[:BATCH]]
        self.points = [
            k.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint) for k in theirs
        ]
        self.shared = b"".join(a.exchange(ec.ECDH(), b) for a, b in zip(keys, theirs, strict=False))


def _ours(curve: _Curve, library: ctypes.CDLL, inputs: _Inputs) -> dict[str, _Fill]:
    """Single calls are made from Python, which adds about a microsecond to each."""
    one, batch = (getattr(library, f"limbsmith_{curve.name}{end}") for end in ("", "_batch"))
    length, n = ctypes.c_size_t(len(inputs.points[0])), ctypes.c_size_t(BATCH)
    secrets, points = b"".join(inputs.secrets), b"".join(inputs.points)

    def singly(shared: object) -> None:
        assert isinstance(shared, ctypes.Array)
        for i, secret in enumerate(inputs.secrets):
            one(ctypes.byref(shared, i * inputs.size), secret, inputs.points[i], length)

    return {"one": singly, "batch": lambda shared: batch(shared, None, secrets, points, n)}


def _peer(name: str, inputs: _Inputs) -> _Fill | Absent:
    shim, points = peers.load_shim(name, _SHIMS[name]), b"".join(inputs.points)
    if shim is None:
        return NOT_INSTALLED
    if not shim.shim_prepare(ctypes.c_size_t(inputs.size), b"".join(inputs.secrets), points):
        return CANNOT_RUN
    return lambda shared: shim.shim_ecdh(shared, points)


def _measure(curve: _Curve, paths: Mapping[str, ctypes.CDLL], seconds: float) -> dict[str, Result]:
    """All must first give the answers of `cryptography`."""
    inputs, entries = _Inputs(curve), dict[str, _Fill | Absent]()
    for name in reversed(local_targets()):
        ways = _ours(curve, paths[name], inputs) if name in paths else {}
        entries |= {f"{name}, {way}": ways.get(way, CANNOT_RUN) for way in ("one", "batch")}
    entries |= {name: _peer(name, inputs) for name in peers.for_this_machine(curve.peers)}
    calls = {}
    for name, entry in entries.items():
        if not isinstance(entry, Absent):
            shared = ctypes.create_string_buffer(len(inputs.shared))
            calls[name] = partial(entry, shared)
            calls[name]()
            if shared.raw != inputs.shared:
                sys.exit(f"{name} disagrees with cryptography")
    timings = race(calls, seconds)
    return {name: e if isinstance(e, Absent) else timings[name] for name, e in entries.items()}


def _report(curve: _Curve, results: Mapping[str, Result], paths: Iterable[str]) -> None:
    rows = [[name, spread(result, 1e-6 * BATCH)] for name, result in results.items()]
    title = f"ECDH on {curve.name}, per item, on one core of {cpu_name()}"
    show(title, [["", "us: min / median"], *rows], "<>")
    for path in paths:
        for way, (peer, floor) in curve.floors.items():
            verdict = against_floor(results[f"{path}, {way}"], results.get(peer, CANNOT_RUN), floor)
            print(f"{path}, {way}, against {peer} (floor {floor}x): {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="for each curve")
    seconds = parser.parse_args().seconds
    if peers.for_this_machine(["crypto_mb"]):
        peers.fetch_crypto_mb()
    peers.fetch_awslc()
    paths = load_paths(build_library())
    held = dict.fromkeys([next(iter(paths)), *(name for name in paths if name == "avx2")])
    for curve in _CURVES:
        _report(curve, _measure(curve, paths, seconds), held)


if __name__ == "__main__":
    main()
