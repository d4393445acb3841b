"""Commands in the manual that CI runs by itself, or cannot repeat.

An example's shell sends each command of STAND_INS here first. A stand-in checks what it can, and
returns True. It returns False for any other use of the command, which then really runs.
"""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from docs.pages import ROOT

# .ci/run makes some of these, and the rest take hours or change the checkout.
_NOT_MADE = {
    *("test", "demo", "lint", "check-generated"),
    *("assure", "fields", "fuzz", "bench", "model", "format", "generated", "lock", "clean"),
}
_NOT_COPIED = shutil.ignore_patterns(".git", ".venv", "build", "dist", "__pycache__", ".*_cache")


def copy_checkout(folder):
    """Examples build in a copy, so that they leave nothing in the real one."""
    return shutil.copytree(ROOT, folder, ignore=_NOT_COPIED)


def make_targets():
    return set(re.findall(r"^([a-z][\w-]*):(?!=)", (ROOT / "Makefile").read_text(), re.MULTILINE))


def is_module(name):
    path = Path(*name.split("."))
    files = (path.with_suffix(".py"), path / "__main__.py")
    return any((folder / file).exists() for folder in (ROOT, ROOT / "src") for file in files)


def _require(condition, complaint):
    if not condition:
        sys.exit(complaint)


def _make(arguments):
    """The Makefile must be there, and must know the way to each target."""
    if not _NOT_MADE.intersection(arguments):
        return False
    subprocess.run(["make", "--dry-run", *arguments], stdout=subprocess.DEVNULL, check=True)
    return True


def _git(arguments):
    """`git clone URL FOLDER` copies the checkout."""
    if arguments[:2] != ["clone", "URL"]:
        return False
    copy_checkout(*arguments[2:])
    return True


def _pip(arguments):
    """.ci/install really installs: from a git URL, spelt as the example must spell it."""
    _require(arguments[0] in ("install", "wheel"), "only `pip install` and `pip wheel` stand in")
    wanted = next(word for word in arguments[1:] if not word.startswith("-"))
    if url := re.fullmatch(r"(.* @ git\+)URL", wanted):
        tried = (ROOT / ".ci/install").read_text()
        _require(f'"{url[1]}' in tried, f".ci/install does not install {wanted}")
        return True
    place, _, extras = wanted.removesuffix("]").partition("[")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    is_archive = re.fullmatch(rf"(.*/)?{project['name']}-.*\.(whl|tar\.gz)", place)
    _require(is_archive or Path(place, "pyproject.toml").exists(), f"no project at {place}")
    for extra in filter(None, extras.split(",")):
        _require(extra in project["optional-dependencies"], f"no extra is named {extra}")
    return True


def _python(arguments):
    """A new environment is the one at hand. A benchmark or a test must exist."""
    if len(arguments) < 2 or arguments[0] != "-m":
        return False
    module, *rest = arguments[1:]
    if module == "pip":
        return _pip(rest)
    if module == "venv":
        Path(rest[0], "bin").mkdir(parents=True)
        Path(rest[0], "bin/activate").touch()
    elif module == "pytest":
        for path in (word for word in rest if word.startswith("tests")):
            _require(Path(path).exists(), f"no tests at {path}")
    elif module.startswith("bench."):
        _require(is_module(module), f"no module is named {module}")
    else:
        return False
    return True


def _sudo(arguments):
    """An example may ask only for packages that CI installs."""
    _require(arguments[:2] == ["apt-get", "install"], "only `sudo apt-get install` stands in")
    listed = re.search(r"packages=\((.*?)\)", (ROOT / ".ci/run").read_text(), re.DOTALL)[1]
    expanded = subprocess.check_output(
        ["bash", "-c", " ".join(["echo", *listed.split()])], text=True
    )
    for package in arguments[2:]:
        _require(package in expanded.split(), f".ci/run does not install {package}")
    return True


STAND_INS = {
    "make": _make,
    "git": _git,
    "pip": _pip,
    "python": _python,
    "python3": _python,
    "sudo": _sudo,
}

if __name__ == "__main__":
    command, *arguments = sys.argv[1:]
    if not STAND_INS[command](arguments):
        sys.exit(subprocess.run([command, *arguments], check=False).returncode)
