"""A product in GF(2^191): generated code beside OpenSSL and NTL, by turns in one run."""

import ctypes
import random
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import peers
from bench.record import OURS, Table, seconds_to_run
from bench.results import CANNOT_RUN, NOT_INSTALLED, Absent, Result
from limbsmith.arith.binary.scheme import BASELINES, MONTGOMERY
from limbsmith.crypto._timing import Timing, race
from limbsmith.errors import InputError
from limbsmith.fields.exact import exact
from limbsmith.plan.choices import Choices
from limbsmith.toolchain.compiler import CompileError, find_compiler
from limbsmith.toolchain.host import local_targets, runs_here
from limbsmith.workflows.fields import built_for, field_of, target_for
from limbsmith.workflows.generate import generate

_FIELD = "GF(2^191)/(t^191 + t^9 + 1)"
_COUNT = 2000
_SHIMS = Path(__file__).parent / "shims" / "binary"

_Entry = tuple[str, ctypes.CDLL | Absent]


def _ours(folder: Path) -> Iterator[_Entry]:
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


def _peer(folder: Path, shim: str, library: str) -> ctypes.CDLL | Absent:
    try:
        compiler = find_compiler("c++" if shim.endswith(".cpp") else None)
        built = compiler.shared_library(folder / f"{shim}.so", _SHIMS / shim, library)
        return ctypes.CDLL(str(built))
    except (CompileError, InputError, OSError):
        return NOT_INSTALLED


def _measure(entries: dict[str, ctypes.CDLL | Absent], seconds: float) -> dict[str, Result]:
    """Seconds for one product of one lane. All must first give the exact answer."""
    field, rng = field_of(_FIELD), random.Random(1)
    a, b, size = rng.getrandbits(field.bits), rng.getrandbits(field.bits), field.byte_length
    expected = exact(field).mul(a, exact(field).power(b, _COUNT)).to_bytes(size, "little")
    operands = (a.to_bytes(size, "little"), b.to_bytes(size, "little"), ctypes.c_size_t(_COUNT))
    calls, products = {}, {}
    for name, entry in entries.items():
        if not isinstance(entry, Absent):
            result = ctypes.create_string_buffer(size)
            calls[name] = partial(entry.shim_chain, result, *operands)
            products[name] = _COUNT * calls[name]()
            if result.raw != expected:
                sys.exit(f"{name} gives a wrong product")
    each = {
        name: Timing(timing.minimum / products[name], timing.median / products[name])
        for name, timing in race(calls, seconds).items()
    }
    return {name: e if isinstance(e, Absent) else each[name] for name, e in entries.items()}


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
