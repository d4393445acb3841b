"""Builds the shim of each peer that can be had. Peers live under build/, and are never vendored."""

import os
import shutil
import subprocess
import sys
import tomllib
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from bench.figures.record import record
from bench.figures.results import CANNOT_RUN, NOT_INSTALLED, Absent
from bench.figures.tables import Table
from bench.ours import ROOT, SHIMS, Library, compiled
from limbsmith.toolchain.compiler import CompileError
from limbsmith.toolchain.host import architecture, cpu_flags, cpu_name

_Entry = TypeVar("_Entry")

_MANIFESTS = ROOT / "bench" / "crates"
BUILD = ROOT / "build" / "peers"
_CRYPTO_MB = BUILD / "crypto_mb"
_CRYPTO_MB_VERSION = "2026.2.0"
_AWSLC = BUILD / "awslc" / "release"
_PQCLEAN = BUILD / "pqclean" / "release"


def _awslc() -> list[str | Path]:
    """The archive that cargo builds. Its names have a prefix, which this header puts on."""
    for archive in _AWSLC.glob("build/aws-lc-sys-*/out/libaws_lc_*_crypto.a"):
        names = archive.parent / "include/openssl/boringssl_prefix_symbols.h"
        return ["-include", names, archive, "-pthread"]
    return []


def _pqclean() -> list[str | Path]:
    """The archives that cargo builds: the KEM, and then the SHA-512 that it calls."""
    names = ("sntrup761_avx2", "pqclean_common")
    return [path for name in names for path in _PQCLEAN.glob(f"build/*/out/lib{name}.a")]


# What a shim of each peer is compiled and linked with.
_FLAGS: dict[str, Callable[[], list[str | Path]]] = {
    "crypto_mb": lambda: [
        f"-I{_CRYPTO_MB}/include/aggregator",
        _CRYPTO_MB / "lib/libcrypto_mb.a",
        "-lcrypto",
    ],
    "AWS-LC": _awslc,
    "PQClean": _pqclean,
    "OpenSSL": lambda: ["-lcrypto"],
    # With capabilities of its own, which it reads from the environment.
    "static OpenSSL": lambda: ["-l:libcrypto.a", "-Wl,--exclude-libs,ALL"],
    "libsodium": lambda: ["-lsodium"],
    "Nettle": lambda: ["-lhogweed", "-lnettle", "-lgmp"],
    "libdecaf": lambda: ["-isystem", "/usr/include/decaf", "-ldecaf"],
    "ipsec-mb": lambda: ["-lIPSec_MB"],
}
# For the versions: the folder of each crate, and the others' names in pkg-config and in Debian.
_CRATES = {"AWS-LC": "awslc", "PQClean": "pqclean", "fiat-crypto": "fiat"}
_PACKAGES = {
    "OpenSSL": ("libcrypto", "libssl-dev"),
    "libsodium": ("libsodium", "libsodium-dev"),
    "Nettle": ("nettle", "nettle-dev"),
    "libdecaf": ("libdecaf", "libdecaf-dev"),
    "ipsec-mb": ("libipsec-mb", "libipsec-mb-dev"),
    "GMP": ("gmp", "libgmp-dev"),
    "NTL": ("ntl", "libntl-dev"),
}


def _version(peer: str) -> str:
    if peer == "crypto_mb":
        return _CRYPTO_MB_VERSION
    if peer in _CRATES:
        manifest = tomllib.loads((_MANIFESTS / _CRATES[peer] / "Cargo.toml").read_text())
        ((crate, pin),) = manifest["dependencies"].items()
        return pin.lstrip("=") if crate == peer else f"from {crate} {pin.lstrip('=')}"
    module, package = _PACKAGES[peer]
    for command in (
        ["pkg-config", "--modversion", module],
        ["dpkg-query", "--show", "--showformat=${source:Upstream-Version}", package],
    ):
        if shutil.which(command[0]):
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if not done.returncode and done.stdout:
                return done.stdout.strip()
    return "of unknown version"


def record_with_versions(name: str, **tables: Table) -> None:
    """Records the tables, and the version of each peer that has a figure in them."""
    rows = (row for table in tables.values() for row in table.rows.values())
    ran = [who for row in rows for who, cell in row.items() if not isinstance(cell, Absent)]
    known = ("crypto_mb", *_CRATES, *_PACKAGES)
    record(name, tables, {p: _version(p) for p in known if any(who.startswith(p) for who in ran)})


def fetch_crypto_mb() -> None:
    if not (_CRYPTO_MB / "lib/libcrypto_mb.a").exists():
        packages = [f"ipp-crypto-{part}=={_CRYPTO_MB_VERSION}" for part in ("static", "include")]
        pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        subprocess.run([*pip, "--no-deps", "--prefix", str(_CRYPTO_MB), *packages], check=False)


def _cargo_build(crate: str, folder: Path, **flags: str) -> bool:
    """Flags that are already in the environment win."""
    cargo = shutil.which("cargo")
    if not cargo:
        return False
    command = [cargo, "build", "--release", "--quiet", "--target-dir", str(folder)]
    done = subprocess.run(command, cwd=_MANIFESTS / crate, env={**flags, **os.environ}, check=False)
    return not done.returncode


def _fetch_awslc() -> None:
    if _awslc():
        return
    # gcc for POWER has no -march.
    native = "-mcpu=native" if architecture() == "ppc64le" else "-march=native"
    _cargo_build("awslc", _AWSLC.parent, CFLAGS=native)


def _fetch_pqclean() -> None:
    if not _pqclean():
        compiler = shutil.which("clang-19") or shutil.which("clang") or "cc"
        _cargo_build("pqclean", _PQCLEAN.parent, CC=compiler, CFLAGS="-march=native")


_FETCH = {"crypto_mb": fetch_crypto_mb, "AWS-LC": _fetch_awslc, "PQClean": _fetch_pqclean}


@cache
def fetch_fiat() -> Path | None:
    """The library, optimised for this CPU, if it can be built."""
    # Cargo does not notice when `native` comes to mean another CPU.
    folder = BUILD / f"fiat-{zlib.crc32(repr((cpu_name(), sorted(cpu_flags()))).encode()):08x}"
    if not _cargo_build("fiat", folder, RUSTFLAGS="-C target-cpu=native"):
        return None
    return folder / "release" / f"libpeer_fiat.{'dylib' if sys.platform == 'darwin' else 'so'}"


def load_shim(peer: str, shim: str, *definitions: str) -> Library:
    """shims/SHIM.c, linked with the peer, which is fetched if it can be.

    A shim of AWS-LC declares what it calls, by the plain names, so that it lints without AWS-LC.
    """
    if peer in ("crypto_mb", "ipsec-mb") and architecture() != "x86_64":
        return CANNOT_RUN
    if peer in _FETCH:
        _FETCH[peer]()
    source, flags = SHIMS / f"{shim}.c", _FLAGS[peer]()
    if not flags:
        return NOT_INSTALLED
    try:
        return compiled(*definitions, source, *flags)
    except (CompileError, OSError):
        return NOT_INSTALLED


def prepared(
    shims: Mapping[str, str], arguments: Sequence[object], *definitions: str
) -> dict[str, Library]:
    """Each peer's shim, after its untimed set-up with these arguments."""
    loaded = {peer: load_shim(peer, shim, *definitions) for peer, shim in shims.items()}
    return {
        peer: shim if isinstance(shim, Absent) or shim.shim_prepare(*arguments) else CANNOT_RUN
        for peer, shim in loaded.items()
    }


def offering(shims: Mapping[str, _Entry], *, batches: bool) -> dict[str, _Entry]:
    """crypto_mb has only batches. The others do a batch one item at a time."""
    return {peer: shim for peer, shim in shims.items() if batches or peer != "crypto_mb"}
