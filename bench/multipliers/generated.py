"""Generates and compiles fields in parallel, and keeps them until the generator changes."""

import hashlib
import shutil
import subprocess
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import limbsmith
from bench.figures.results import CANNOT_RUN, Absent
from bench.multipliers.primes import Prime
from bench.ours import ROOT
from limbsmith.errors import InputError
from limbsmith.plan.choices import Choices
from limbsmith.targets import target_named
from limbsmith.targets.target import Target
from limbsmith.toolchain.host import runs_here
from limbsmith.toolchain.loaded import compiler_for
from limbsmith.workflows.generate import generate

_CACHE = ROOT / "build" / "fields"
_SIZE = Path(__file__).with_name("size.c")


@dataclass(frozen=True)
class Recipe:
    prime: Prime
    target: str
    product: str | None = None


@dataclass(frozen=True)
class Built:
    """A field named `fe`. The library also exports `fe_size`, the bytes in an `fe_t`."""

    source: Path
    library: Path


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def _current() -> Path:
    package = Path(limbsmith.__file__).parent
    sources = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".c", ".h"))
    return _CACHE / _digest(*((path.name, path.read_bytes()) for path in sources))


def _folder_of(recipe: Recipe) -> Path:
    """Where to keep whatever this version of the generator makes of a recipe."""
    folder = _current() / f"{recipe.target}-{_digest(recipe.prime.text, recipe.product)}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _compile(source: Path, target: Target) -> Path:
    compiler = compiler_for(target)
    version = subprocess.check_output([*compiler.command, "--version"])
    library = source.with_name(f"fe-{_digest(compiler, version, _SIZE.read_bytes())}.so")
    if not library.exists():
        # Calls within the field stay as direct as in a static link.
        flags = ("-fno-semantic-interposition", f"-I{source.parent}")
        compiler.shared_library(library.with_suffix(".new"), *flags, source, _SIZE).replace(library)
    return library


def _build(recipe: Recipe) -> Built | Absent:
    try:
        if not runs_here(target_named(recipe.target)):
            return CANNOT_RUN
        folder = _folder_of(recipe)
        if not (folder / "fe.c").exists():
            choices = Choices(product=recipe.product)
            generate(recipe.prime.text, [recipe.target], folder, "fe", choices)
    except InputError as error:
        return Absent("refused", str(error))
    return Built(folder / "fe.c", _compile(folder / "fe.c", target_named(recipe.target)))


def build(recipes: Iterable[Recipe]) -> dict[Recipe, Built | Absent]:
    """Call it before any timing, which pins this process and its children to one core."""
    for folder in _CACHE.glob("*"):
        if folder != _current():
            shutil.rmtree(folder)
    wanted = list(recipes)
    slowest_first = sorted(set(wanted), key=lambda recipe: -recipe.prime.modulus)
    with ProcessPoolExecutor() as pool:
        built = dict(zip(slowest_first, pool.map(_build, slowest_first), strict=True))
    return {recipe: built[recipe] for recipe in wanted}
