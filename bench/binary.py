"""A product in GF(2^191): generated code beside OpenSSL and NTL, by turns in one run."""

import ctypes
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import peers
from bench.figures.results import CANNOT_RUN, NOT_INSTALLED, Absent, Result
from bench.figures.tables import OURS, Table
from bench.ours import SHIMS, Library
from bench.racing.clock import timed
from bench.racing.options import seconds_to_run
from limbsmith.arith.binary.scheme import BASELINES, MONTGOMERY
from limbsmith.errors import InputError
from limbsmith.fields.exact import exact
from limbsmith.plan.choices import Choices
from limbsmith.toolchain.compiler import CompileError, find_compiler
from limbsmith.toolchain.host import local_targets, runs_here
from limbsmith.workflows.fields import built_for, field_of, target_for
from limbsmith.workflows.generate import generate

_FIELD = "GF(2^191)/(t^191 + t^9 + 1)"
_COUNT = 2000
_SHIMS = SHIMS / "binary"


def _ours(folder: Path) -> Iterator[tuple[str, Library]]:
    """The planner's choice for each distinct target, from the highest; then some pinned ones."""
    field, targets = field_of(_FIELD), local_targets()
    distinct = {built_for(field, t, Choices()).summary: t for t in reversed(targets.values())}
    wanted = [(target, Choices()) for target in distinct.values()]
    wanted.append((target_for(field, "native"), Choices(reduction=MONTGOMERY)))
    wanted += [(targets["portable64"], Choices(product=name)) for name in BASELINES]
    for number, (target, choices) in enumerate(wanted):
        label, own = " ".join([OURS, target.name, *choices.flags()]), folder / str(number)
        if not runs_here(built_for(field, target, choices)):
            yield label, CANNOT_RUN
            continue
        generate(_FIELD, [target.name], own, "fe", choices)
        sources = (own / "fe.c", _SHIMS / "limbsmith.c")
        built = find_compiler().shared_library(own / "fe.so", f"-I{own}", *sources)
        yield label, ctypes.CDLL(str(built))


def _peer(folder: Path, shim: str, library: str) -> Library:
    try:
        compiler = find_compiler("c++" if shim.endswith(".cpp") else None)
        built = compiler.shared_library(folder / f"{shim}.so", _SHIMS / shim, library)
        return ctypes.CDLL(str(built))
    except (CompileError, InputError, OSError):
        return NOT_INSTALLED


def _measure(entries: dict[str, Library], seconds: float) -> dict[str, Result]:
    """Seconds for one product of one lane. All must first give the exact answer."""
    field, rng = field_of(_FIELD), random.Random(1)
    a, b, size = rng.getrandbits(field.bits), rng.getrandbits(field.bits), field.byte_length
    expected = exact(field).mul(a, exact(field).power(b, _COUNT)).to_bytes(size, "little")
    operands = (a.to_bytes(size, "little"), b.to_bytes(size, "little"), ctypes.c_size_t(_COUNT))
    calls: dict[str, Callable[[], object] | Absent] = {}
    products = {}
    for name, entry in entries.items():
        if isinstance(entry, Absent):
            calls[name] = entry
            continue
        result = ctypes.create_string_buffer(size)
        calls[name] = call = partial(entry.shim_chain, result, *operands)
        products[name] = _COUNT * call()
        if result.raw != expected:
            sys.exit(f"{name} gives a wrong product")
    return timed(calls, seconds, products)


def main() -> None:
    seconds = seconds_to_run(__doc__, default=5)
    with TemporaryDirectory() as name:
        entries = dict(_ours(Path(name)))
        entries["OpenSSL"] = _peer(Path(name), "openssl.c", "-lcrypto")
        entries["NTL"] = _peer(Path(name), "ntl.cpp", "-lntl")
        results = _measure(entries, seconds)
    table = Table("Multiplication", "ns", {"GF(2^191), latency": results})
    peers.record_with_versions("binary", multiplication=table)


if __name__ == "__main__":
    main()
