"""Printed Routines, compiled: both ways to invert, and a square root in nested loops."""

import random
from itertools import count

import pytest
from flint import fmpz

from limbsmith.emit.files import field_files
from limbsmith.emit.many import NEEDED
from limbsmith.plan import module as modules
from limbsmith.plan.module import Contents, build_module
from limbsmith.toolchain.loaded import LoadedField
from support.schemes import CLASSICS, P25519, scheme
from support.tools import loadable


def compiled(module, folder):
    for name, text in field_files("fe", [module], "a test").items():
        (folder / name).write_text(text)
    flags = "-O2 -Wall -Wextra -Wshadow -Werror"
    library = loadable(module.scheme.target, folder / "fe.c", flags=flags)
    return LoadedField(library, "fe", module.scheme)


def in_place(f, name, xs):
    a, data = f.element(), f.encode(xs)
    f.call("from_bytes", a, data)
    status = f.call(name, a, a)
    f.call("to_bytes", data, a)
    return f.decode(data), status


@pytest.mark.parametrize(
    "by_divsteps", [True, pytest.param(False, marks=pytest.mark.longer)], ids=["divsteps", "chain"]
)
@pytest.mark.parametrize("of", CLASSICS.values(), ids=CLASSICS)
def test_both_ways_invert_each_lane_alone(of, by_divsteps, monkeypatch, tmp_path):
    if not by_divsteps:
        monkeypatch.setattr(modules, "divsteps_if_cheaper", lambda *_: None)
    module = build_module(of, Contents(NEEDED))
    assert (module.divsteps is not None, "inv" in module.routines) == (by_divsteps, not by_divsteps)
    f, rng, p = compiled(module, tmp_path), random.Random(6), P25519
    xs = [0, 1, 2, p - 1, p, p // 2, 2**254, 2**60, *(rng.getrandbits(256) for _ in range(24))]
    for at in range(0, len(xs), f.lanes):
        group = xs[at : at + f.lanes]
        assert in_place(f, "inv", group)[0] == [pow(x, -1, p) if x % p else 0 for x in group]


def test_a_root_that_clears_its_logarithm_in_blocks(tmp_path):
    candidates = (2**k - 2**26 * j + 1 for j in count(1, 2) for k in range(150, 160))
    p = next(n for n in candidates if fmpz(n).is_prime())
    module = build_module(scheme("portable64", 4, "fold-chained", p=p), Contents())
    f, rng = compiled(module, tmp_path), random.Random(7)
    for x in (0, 1, p - 1, *(rng.randrange(p) for _ in range(100))):
        (root,), found = in_place(f, "sqrt", [x])
        assert found == (pow(x, p // 2, p) <= 1)
        assert (root * root % p, root % 2) == (x * found, 0)
