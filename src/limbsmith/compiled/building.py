"""Generates, proves and compiles what the cache lacks. Importing this loads the generator."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from limbsmith.compiled.linking import link
from limbsmith.compiled.records import Build, Description, Kind, Request
from limbsmith.errors import InputError, LimbsmithError
from limbsmith.fields import exact
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.parser import parse_any
from limbsmith.fields.rings import PolynomialRing
from limbsmith.plan.choices import Choices
from limbsmith.plan.files import parse_plan
from limbsmith.plan.ring_files import parse_ring_plan
from limbsmith.targets.target import Target
from limbsmith.toolchain.compiler import CompileError, Compiler
from limbsmith.toolchain.host import cpu_flags, runs_here
from limbsmith.workflows.fields import built_for, target_for
from limbsmith.workflows.generate import generate
from limbsmith.workflows.rings.generate import RingRequest, generate_ring, resolve_ring_target

_EXPORTS = Path(__file__).with_name("exports.c")
_TRIAL = (
    "#include <stdint.h>\n#include <string.h>\nint trial(void);\nint trial(void) { return 0; }\n"
)


@dataclass(frozen=True)
class Job:
    """A request that is understood, and that this CPU can run. `target` is as it will be built."""

    text: str
    field: exact.Field | PolynomialRing
    target: Target
    plan: bytes | None

    @property
    def request(self) -> Request:
        """The same for every way to ask for this."""
        return Request(str(self.field), self.target.name, self.plan)


def understand(request: Request) -> Job:
    field = parse_any(request.field)
    if request.plan is None:
        target = _target_named(field, "native" if request.target is None else request.target)
    else:
        target = _planned_target(field, request.plan, request.target)
    if not runs_here(target):
        raise InputError(
            f"this CPU cannot run the target {target.name}: `limbsmith targets` lists those it can"
        )
    return Job(request.field, field, target, request.plan)


def build(job: Job, compiler: Compiler, spare_folders: Sequence[Path]) -> Build:
    flags = (*job.target.compiler_flags, *compiler.flags, "-fvisibility=hidden")
    compiler = Compiler(compiler.command, flags)
    with _scratch() as folder:
        # A compiler that does not work is found out before the slow planning.
        (folder / "trial.c").write_text(_TRIAL)
        link(_compiled(compiler, folder / "trial.c"), spare_folders)
        _generate(job, folder)
        library = _compiled(compiler, folder / "fe.c", "-I", folder, _EXPORTS)
    # A command of the user's may use all that this CPU has, as -march=native does.
    needed = job.target.cpu_flags if compiler.command == ("cc",) else sorted(cpu_flags())
    return Build(_description(job, tuple(needed)), library)


def _target_named(field: exact.Field | PolynomialRing, name: str) -> Target:
    if isinstance(field, PolynomialRing):
        return resolve_ring_target(name)
    return built_for(field, target_for(field, name), Choices())


def _planned_target(field: exact.Field | PolynomialRing, plan: bytes, name: str | None) -> Target:
    try:
        if isinstance(field, PolynomialRing):
            target, _ = parse_ring_plan(plan, field)
        else:
            target = parse_plan(plan, field).target
    except InputError as error:
        raise InputError(f"cannot use the plan: {error}") from None
    if name is not None and (asked := _target_named(field, name).name) != target.name:
        raise InputError(f"cannot use the plan: it is for the target {target.name}, not {asked}")
    return target


@contextmanager
def _scratch() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix="limbsmith-build-") as folder:
            yield Path(folder)
    except OSError as error:
        raise LimbsmithError(f"cannot build in a temporary folder; set TMPDIR: {error}") from None


def _generate(job: Job, folder: Path) -> None:
    plan_file, targets = None, [job.target.name]
    if job.plan is not None:
        plan_file = folder / "plan.json"
        plan_file.write_bytes(job.plan)
    if isinstance(job.field, PolynomialRing):
        generate_ring(RingRequest(job.field, targets, plan_file=plan_file), folder, "fe")
    else:
        generate(job.text, targets, folder, "fe", Choices(), plan_file)


def _compiled(compiler: Compiler, source: Path, *others: str | Path) -> bytes:
    try:
        return compiler.shared_library(source.with_suffix(".so"), source, *others).read_bytes()
    except (CompileError, OSError) as error:
        problem = (
            f"the C compiler {compiler.command[0]!r} made no library; set CC to one that works"
        )
        raise CompileError(f"{problem}. {str(error).strip()}") from None


def _description(job: Job, needed: tuple[str, ...]) -> Description:
    field = job.field
    kind: Kind
    if isinstance(field, PolynomialRing):
        kind, modulus, degree, tail = "ring", field.q, field.degree, field.tail
    elif isinstance(field, BinaryField):
        kind, modulus, degree, tail = "binary", field.modulus, field.bits, ()
    else:
        kind, modulus, degree, tail = "prime", field.modulus, 1, ()
    size, target = field.byte_length, job.target.name
    return Description(str(field), kind, modulus, degree, tail, size, target, needed)
