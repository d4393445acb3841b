"""Builds the shim of each peer that can be had. Peers live under build/, and are never vendored."""

import ctypes
import os
import shutil
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from limbsmith.toolchain.compiler import CompileError, find_compiler
from limbsmith.toolchain.host import architecture, cpu_flags, cpu_name

HERE = Path(__file__).parent
BUILD = HERE.parent / "build" / "peers"
_CRYPTO_MB = BUILD / "crypto_mb"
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
    "libsodium": lambda: ["-lsodium"],
    "Nettle": lambda: ["-lhogweed", "-lnettle", "-lgmp"],
    "libdecaf": lambda: ["-isystem", "/usr/include/decaf", "-ldecaf"],
    "ipsec-mb": lambda: ["-lIPSec_MB"],
}


def for_this_machine(names: Iterable[str]) -> list[str]:
    """Intel's libraries are for x86-64 alone."""
    intel = ("crypto_mb", "ipsec-mb")
    return [name for name in names if name not in intel or architecture() == "x86_64"]


def fetch_crypto_mb() -> None:
    if not (_CRYPTO_MB / "lib/libcrypto_mb.a").exists():
        packages = ["ipp-crypto-static==2026.2.0", "ipp-crypto-include==2026.2.0"]
        pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        subprocess.run([*pip, "--no-deps", "--prefix", str(_CRYPTO_MB), *packages], check=False)


def _cargo_build(crate: str, folder: Path, **flags: str) -> bool:
    """Flags that are already in the environment win."""
    cargo = shutil.which("cargo")
    if not cargo:
        return False
    command = [cargo, "build", "--release", "--quiet", "--target-dir", str(folder)]
    done = subprocess.run(command, cwd=HERE / crate, env={**flags, **os.environ}, check=False)
    return not done.returncode


def fetch_awslc() -> None:
    if _awslc():
        return
    # gcc for POWER has no -march.
    native = "-mcpu=native" if architecture() == "ppc64le" else "-march=native"
    _cargo_build("awslc", _AWSLC.parent, CFLAGS=native)


def fetch_pqclean() -> None:
    if not _pqclean():
        _cargo_build("pqclean", _PQCLEAN.parent, CFLAGS="-march=native")


@cache
def fetch_fiat() -> Path | None:
    """The library, optimised for this CPU, if it can be built."""
    # Cargo does not notice when `native` comes to mean another CPU.
    folder = BUILD / f"fiat-{zlib.crc32(repr((cpu_name(), sorted(cpu_flags()))).encode()):08x}"
    if not _cargo_build("fiat", folder, RUSTFLAGS="-C target-cpu=native"):
        return None
    return folder / "release" / f"libpeer_fiat.{'dylib' if sys.platform == 'darwin' else 'so'}"


def load_shim(peer: str, shim: str) -> ctypes.CDLL | None:
    """shims/SHIM.c, linked with the peer; or None if that is not installed.

    A shim of AWS-LC declares what it calls, by the plain names, so that it lints without AWS-LC.
    """
    BUILD.mkdir(parents=True, exist_ok=True)
    source, flags = HERE / "shims" / f"{shim}.c", _FLAGS[peer]()
    if not flags:
        return None
    try:
        built = find_compiler().shared_library(BUILD / f"{shim}-{peer}.so", source, *flags)
        return ctypes.CDLL(str(built))
    except (CompileError, OSError):
        return None
