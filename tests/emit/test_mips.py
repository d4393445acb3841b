"""Fields for the two MIPS32 targets, compiled: under qemu, and on the simulator."""

import pytest

from limbsmith.plan.choices import Choices
from limbsmith.simulator.core import Core
from limbsmith.simulator.leaks import find_leak, sample_secrets
from limbsmith.toolchain.loaded import LoadedField, buffer
from limbsmith.toolchain.mips import GCC, build_elf, load
from limbsmith.toolchain.server import CrashError
from limbsmith.toolchain.simulated import Simulated
from limbsmith.workflows.check import check
from limbsmith.workflows.check.comparison import compare
from limbsmith.workflows.generate import generate
from support.primes import PRIMES
from support.tools import loadable, tool

TARGETS = ("mips32", "mips32-ise")
STRICT = "-std=c11 -Wall -Wextra -Wpedantic -Werror"
LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os")
# A prime of no shape, a middle term above m / 2, and a polynomial that only Montgomery reduces.
FIELDS = (
    hex(PRIMES["shapeless-65"]),
    "GF(2^39)/(t^39+t^35+1)",
    "GF(2^8)/(t^8+t^7+t^6+t^5+t^4+t^2+1)",
)
LARGE = ("P-521", "GF(2^163)", "GF(2^571)")


@pytest.fixture(autouse=True)
def _cross_compiler():
    tool(GCC)


def generated(folder, field, target):
    return generate(field, [target], folder, "fe", Choices()).plans[0].module.scheme


@pytest.mark.parametrize("field", [*FIELDS, *LARGE])
@pytest.mark.parametrize("target", TARGETS)
def test_a_field_is_exact_at_any_level_of_optimisation(target, field, tmp_path, campaign):
    builds = [(compiler, level) for level in LEVELS for compiler in ("gcc", "clang")]
    if campaign != "full":
        if field in LARGE:
            pytest.skip("left to the full campaign")
        builds = [("gcc", LEVELS[(FIELDS.index(field) * 2 + TARGETS.index(target)) % len(LEVELS)])]
    scheme = generated(tmp_path, field, target)
    for compiler, level in builds[: 1 if field in LARGE else None]:
        code = loadable(scheme.target, tmp_path / "fe.c", compiler, f"{level} {STRICT}")
        assert compare(LoadedField(code, "fe", scheme), 6) > 70


@pytest.mark.parametrize(
    ("target", "order", "leaks"), [("mips32", "-EB", False), ("mips32-ise", "-EL", True)]
)
def test_only_base_code_hides_a_multiplier_that_finishes_early(target, order, leaks, tmp_path):
    """The files are linked without a C library."""
    p = PRIMES["shapeless-128"]
    generated(tmp_path, hex(p), target)
    elf = build_elf(tmp_path / "fe.elf", order, "-Wl,-e,fe_mul", tmp_path / "fe.c")

    def leak(core):
        machine = load(elf, core)
        packed = machine.allocate(16)

        def run(secret, trace):
            machine.write(packed, secret)
            machine.call("fe_inv_many", packed, packed, 1, trace=trace)
            inverse = pow(int.from_bytes(secret, "little"), p - 2, p)
            assert machine.read(packed, 16) == inverse.to_bytes(16, "little")

        return find_leak(run, sample_secrets(16))

    assert leak(Core()) is None
    assert ("multiplication" in str(leak(Core(finishes_early=True)))) == leaks


def test_a_wild_address_on_the_simulator_is_a_crash(tmp_path):
    (tmp_path / "a.c").write_text("void poke(char *p) { p[64] = 1; }\n")
    code = Simulated(build_elf(tmp_path / "a.elf", "-Wl,-e,poke", tmp_path / "a.c"))
    with pytest.raises(CrashError, match="poke"):
        code.call("poke", buffer(bytes(8)))


@pytest.mark.longer
@pytest.mark.parametrize(
    ("flags", "verdict"), [("-O2", "ok"), ("-O2 -include {}", "FAILED")], ids=["clean", "planted"]
)
def test_check_follows_the_extended_code_on_the_simulator(flags, verdict, tmp_path):
    """The planted header makes each statement of assembly wait for a word of the secret."""
    header = tmp_path / "planted.h"
    header.write_text(
        "#include <string.h>\n"
        "extern volatile unsigned char secret[] __attribute__((weak));\n"
        '#define volatile(...) volatile(__VA_ARGS__); if (secret && *secret) __asm__("nop")\n'
    )
    rows = check("2^31 - 1", "mips32-ise", None, flags.format(header), Choices())
    verdicts = {row.subject: row.verdict for row in rows}
    assert (verdicts["arithmetic"], verdicts["trace"]) == ("ok", verdict)
