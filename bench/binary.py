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
from bench.ours import SHIMS, Library, compiled
from bench.racing.clock import timed
from bench.racing.options import seconds_to_run
from limbsmith.arith.binary.scheme import BASELINES, MONTGOMERY
from limbsmith.errors import InputError
from limbsmith.fields.exact import exact
from limbsmith.plan.choices import Choices
from limbsmith.toolchain.compiler import CompileError
from limbsmith.toolchain.host import local_targets, runs_here
from limbsmith.workflows.fields import built_for, field_of, target_for
from limbsmith.workflows.generate import generate

_FIELD = "GF(2^191)/(t^191 + t^9 + 1)"
_COUNT = 2000
_SHIMS = SHIMS / "binary"


def _ours() -> Iterator[tuple[str, Library]]:
    """The planner's choice for each distinct target, from the highest; then some pinned ones."""
    field, targets = field_of(_FIELD), local_targets()
    distinct = {built_for(field, t, Choices()).summary: t for t in reversed(targets.values())}
    wanted = [(target, Choices()) for target in distinct.values()]
    wanted.append((target_for(field, "native"), Choices(reduction=MONTGOMERY)))
    wanted += [(targets["portable64"], Choices(product=name)) for name in BASELINES]
    for target, choices in wanted:
        label = " ".join([OURS, target.name, *choices.flags()])
        if not runs_here(built_for(field, target, choices)):
            yield label, CANNOT_RUN
            continue
        with TemporaryDirectory() as folder:
            generate(_FIELD, [target.name], Path(folder), "fe", choices)
            yield label, compiled(f"-I{folder}", Path(folder, "fe.c"), _SHIMS / "limbsmith.c")


def _peer(shim: str, library: str) -> Library:
    try:
        return compiled(_SHIMS / shim, library, compiler="c++" if shim.endswith(".cpp") else None)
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
    entries = dict(_ours())
    entries |= {"OpenSSL": _peer("openssl.c", "-lcrypto"), "NTL": _peer("ntl.cpp", "-lntl")}
    results = _measure(entries, seconds)
    table = Table("Multiplication", "ns", {"GF(2^191), latency": results})
    peers.record_with_versions("binary", multiplication=table)


if __name__ == "__main__":
    main()
