"""Compiled formulas against Python integers, on extreme limbs and with results over inputs."""

import ctypes
import dataclasses
import inspect
import random
import runpy
import struct
from functools import cache

import pytest
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey
from cryptography.hazmat.primitives.poly1305 import Poly1305

from limbsmith.plan.choices import Choices
from limbsmith.targets import TARGETS
from limbsmith.toolchain.compiler import Compiler
from limbsmith.toolchain.loaded import LoadedField, buffer
from limbsmith.workflows.check.comparison import within_total
from limbsmith.workflows.generate import generate
from support.schemes import in_range, worth
from support.tools import ROOT, loadable, need_stepper, need_to_run, run, tool

EXAMPLES = ROOT / "examples/formulas"
FILES = {
    "ladder": (EXAMPLES / "curve448_ladder.py", 2**448 - 2**224 - 1),
    "dot": (EXAMPLES / "sum_of_products.py", 2**255 - 19),
    "hash": (EXAMPLES / "polynomial_hash.py", 2**130 - 5),
    "stored": (ROOT / "tests/formulas/stored_formulas.py", 2**127 - 1),
    "montgomery": (ROOT / "tests/formulas/stored_formulas.py", 0x5D3F1C9A7BE24680FEDCBA987654330B),
}
QUICK = [("ladder", "portable64"), ("hash", "portable64"), ("stored", "x86-64")]
CASES = {
    "quick": QUICK,
    "ci": [*QUICK, ("dot", "x86-adx"), ("hash", "avx2"), ("montgomery", "aarch64")],
    "full": [(file, target) for file in FILES for target in TARGETS],
}
ROUNDS = 24


def pytest_generate_tests(metafunc):
    if "case" in metafunc.fixturenames:
        cases = CASES[metafunc.config.getoption("--campaign")]
        marked = [pytest.param(c, id="-".join(c), marks=group(*c)) for c in cases]
        metafunc.parametrize("case", marked)


def group(file, target):
    return pytest.mark.xdist_group(f"formulas-{file}-{target}")


def ports(proof):
    return (*proof.program.outputs, *proof.program.inputs)


def caller(proof):
    """A test can pass only six arguments, so each is an index into a pool, or a condition."""
    spelled = (
        f"at[{i}]" if p.kind == "lanes" else f"pool + at[{i}]" for i, p in enumerate(ports(proof))
    )
    head = f"void fe_call_{proof.name}(fe_t *pool, const uint8_t *at)"
    return f"{head};\n{head} {{ fe_{proof.name}({', '.join(spelled)}); }}\n"


class Formulas(LoadedField):
    def __init__(self, folder, choices, file, target):
        need_to_run(TARGETS[target])
        path, self.p = FILES[file]
        done = generate(hex(self.p), [target], folder, "fe", choices, formula_file=path)
        module = done.plans[0].module
        self.folder, self.proofs = folder, {proof.name: proof for proof in module.formulas}
        source = folder / "callers.c"
        source.write_text('#include "fe.c"\n' + "".join(map(caller, module.formulas)))
        super().__init__(loadable(TARGETS[target], source), "fe", module.scheme)

    def run(self, name, pool, places):
        """The pool afterwards. An element is a list of limbs for each lane."""
        packed = buffer(b"".join(self.element(each).raw for each in pool))
        self.call(f"call_{name}", packed, buffer(bytes(places)))
        pieces = struct.iter_unpack(f"{ctypes.sizeof(packed) // len(pool)}s", packed.raw)
        return [self.limbs(buffer(piece)) for (piece,) in pieces]

    def worth(self, limbs):
        assert in_range(limbs, self.scheme.stored)
        return worth(limbs, self.scheme.stored, self.p) % self.p

    def on_integers(self, name, count, values, *conditions):
        """The first `count` places take the results, which overwrite the inputs."""
        pool = [[self.scheme.layout.digits(value)] * self.lanes for value in values]
        pool += pool[:1] * (count - len(pool))
        after = self.run(name, pool, [*range(count), *range(len(values)), *conditions])
        return [self.worth(element[0]) for element in after[:count]]

    def extreme(self, rng):
        shape, style = self.scheme.stored, rng.randrange(4)
        if style == 0:
            return self.scheme.layout.digits(rng.randint(-2, 2))
        limbs = [rng.choice((x.hi, x.lo, rng.randint(x.lo, x.hi))[:style]) for x in shape]
        return within_total(limbs, shape)


@pytest.fixture(scope="module")
def built(tmp_path_factory, campaign):
    """Pins spare the short campaigns most of the search."""
    pins = Choices() if campaign == "full" else Choices(product="comba", carries="sequential")
    return cache(lambda *case: Formulas(tmp_path_factory.mktemp("formulas"), pins, *case))


class Integer(int):
    def square(self):
        return self * self


def flattened(x):
    if isinstance(x, int):
        return [x]
    x = dataclasses.astuple(x) if dataclasses.is_dataclass(x) else x
    return [each for part in (x.values() if isinstance(x, dict) else x) for each in flattened(part)]


def exactly(function, values):
    parameters = inspect.signature(function).parameters.values()
    names = [each.name for each in parameters if each.default is each.empty]
    return flattened(function(**dict(zip(names, map(Integer, values), strict=True))))


def test_formulas_match_integers_whatever_overwrites_what(built, case):
    f, rng = built(*case), random.Random(1)
    functions = runpy.run_path(FILES[case[0]][0])
    for name, proof in f.proofs.items():
        inputs, count = proof.program.inputs, len(proof.program.outputs)
        for turn in range(ROUNDS):
            size = len(inputs) + count
            pool = [[f.extreme(rng) for _ in range(f.lanes)] for _ in range(size)]
            if turn == 0:
                pool = [
                    [within_total([x.hi for x in f.scheme.stored], f.scheme.stored)] * f.lanes
                ] * size
            results = rng.sample(range(max(count, len(inputs)) if turn % 2 else size), count)
            given = [
                rng.randrange(256)
                if port.kind == "lanes"
                else i
                if turn % 3
                else rng.randrange(size)
                for i, port in enumerate(inputs)
            ]
            after = f.run(name, pool, [*results, *given])
            for lane in range(f.lanes):
                values = [
                    at >> lane & 1 if port.kind == "lanes" else f.worth(pool[at][lane])
                    for port, at in zip(inputs, given, strict=True)
                ]
                expected = [value % f.p for value in exactly(functions[name], values)]
                assert [f.worth(after[at][lane]) for at in results] == expected, name
            assert all(after[at] == pool[at] for at in range(size) if at not in results)


@group("ladder", "portable64")
def test_the_ladder_example_computes_x448(built):
    f, secret = built("ladder", "portable64"), random.Random(2).randbytes(56)
    scalar = int.from_bytes(secret, "little") & ~3 | 1 << 447
    points = [1, 0, 5, 1]
    for i in reversed(range(448)):
        swap = (scalar >> i ^ scalar >> (i + 1)) & 1
        points = f.on_integers("ladder_step", 4, [5, *points], swap)
    public = X448PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()
    assert (points[0] * pow(points[1], -1, f.p) % f.p).to_bytes(56, "little") == public


@group("hash", "portable64")
def test_the_hash_example_computes_poly1305(built):
    f, rng = built("hash", "portable64"), random.Random(3)
    key, message = rng.randbytes(16), rng.randbytes(80)
    r = int.from_bytes(key, "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
    first, *rest = (int.from_bytes(message[i : i + 16] + b"\1", "little") for i in range(0, 80, 16))
    (h,) = f.on_integers("absorb", 1, [0, first, r])
    (h,) = f.on_integers("absorb4", 1, [h, *rest, r, *f.on_integers("key_powers", 3, [r])])
    assert (h % 2**128).to_bytes(16, "little") == Poly1305.generate_tag(key + bytes(16), message)


@group("stored", "x86-64")
def test_a_stored_file_keeps_its_declarations(built):
    header = (built("stored", "x86-64").folder / "fe.h").read_text()
    for declaration in (
        "fe_polynomial(fe_t *out, const fe_t *in_x, const fe_t *in_lowest)",
        "fe_chosen(fe_t *out_x, fe_t *out_y, const fe_t *in_a, unsigned in_first, "
        "const fe_t *in_b, unsigned in_second)",
        "fe_nested(fe_t *out_0_x, fe_t *out_0_y, fe_t *out_1_0, fe_t *out_1_1_0, "
        "const fe_t *in_a, const fe_t *in_b)",
        "fe_nothing(fe_t *out)",
    ):
        assert f"\nvoid {declaration};\n" in header
    assert "/* A default is a constant, and a keyword is a parameter.\n" in header
    assert "horner" not in header


@group("stored", "x86-64")
@pytest.mark.parametrize(
    ("compiler", "file", "flags"),
    [("gcc", "fe.c", "-std=c11 -O0"), ("clang", "fe.c", "-O0"), ("clang++", "fe.h", "-xc++")],
)
def test_awkward_names_and_text_compile_cleanly(built, compiler, file, flags):
    folder = built("stored", "x86-64").folder
    strict = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
    run(tool(compiler), *flags.split(), *strict, "-c", folder / file, "-o", folder / "strict.o")


@group("ladder", "portable64")
def test_the_ladder_example_takes_constant_time(built):
    need_stepper()
    from limbsmith.toolchain.checkers.harness import build_harness
    from limbsmith.toolchain.checkers.tracing import Tracer

    folder = built("ladder", "portable64").folder
    (folder / "cases.c").write_text(
        '#include "cases.h"\n#include "fe.h"\nstatic fe_t x[5];\n'
        "static void step(void) {\n"
        "    for (int i = 0; i < 5; i++) (void)fe_from_bytes(x + i, secret + i * FE_BYTES);\n"
        "    fe_ladder_step(x + 1, x + 2, x + 3, x + 4, x, x + 1, x + 2, x + 3, x + 4, *secret);\n"
        "}\nCASE(step, step())\nCASE(planted, if (*secret & 1) step())\n"
    )
    compiler = Compiler((tool("gcc"),), ("-O2",))
    linked = folder / "fe.c"
    tracer = Tracer(
        build_harness(compiler, folder / "cases.so", folder / "cases.c", [folder], linked), 1
    )
    assert (tracer.leak("step"), tracer.steering("step")) == (None, None)
    assert tracer.leak("planted")
    assert tracer.steering("planted")
