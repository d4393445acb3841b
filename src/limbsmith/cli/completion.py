"""Shell completion: the scripts in `shells`, their installation, and the answers to their calls.

A script runs the command line so far with REQUEST set to 1; the last word is the one to complete.
Each line of the answer has a kind (plain, file or dir), a value and a description, between tabs.
Installed scripts outlive a release, so that exchange must stay as it is.
"""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import click
from click.shell_completion import ShellComplete

from limbsmith.errors import InputError

REQUEST = "_LIMBSMITH_COMPLETE"
LOGIN_SHELL = "$SHELL"


def shells() -> list[str]:
    return ["bash", "zsh", "fish"]


def answer(root: click.Command, protocol: str, words: Sequence[str]) -> int:
    """Gives the exit status."""
    if protocol != "1" or not words:
        return 1
    *before, word = words
    for item in ShellComplete(root, {}, "limbsmith", REQUEST).get_completions(before, word):
        print(item.type, item.value, " ".join((item.help or "").split()), sep="\t")
    return 0


def show(name: str) -> None:
    print(_script(_shell(name)), end="")


def install(name: str) -> None:
    """Saves the script. Fish finds it by itself; the others get a line in their start-up file."""
    shell = _shell(name)
    if shell == "fish":
        path = _folder("XDG_CONFIG_HOME", ".config") / "fish/completions/limbsmith.fish"
    else:
        path = _folder("XDG_DATA_HOME", ".local/share") / f"limbsmith/completion.{shell}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_script(shell))
        print(f"wrote {path}")
        if shell != "fish":
            home = _folder("ZDOTDIR", "") if shell == "zsh" else Path.home()
            _load_at_start(path, home / f".{shell}rc")
    except OSError as error:
        raise InputError(f"cannot write {error.filename or path}: {error.strerror}") from None
    print(f"Completion starts with the next {shell}.")


def _load_at_start(script: Path, start_up: Path) -> None:
    quoted = shlex.quote(str(script))
    line = os.fsencode(f"if [ -f {quoted} ]; then . {quoted}; fi")
    if not start_up.exists() or line not in start_up.read_bytes().splitlines():
        with start_up.open("ab") as file:
            file.write(b"\n" + line + b"\n")
        print(f"added a line to {start_up}")


def _folder(variable: str, in_home: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / in_home).absolute()


def _shell(name: str) -> str:
    shell = Path(os.environ.get("SHELL", "") if name == LOGIN_SHELL else name).name.lower()
    if shell not in shells():
        cause = f"there is no completion for {shell[:40]!r}" if shell else "SHELL is not set"
        raise InputError(f"{cause}: name one of {', '.join(shells())} after the option")
    return shell


def _script(shell: str) -> str:
    return (Path(__file__).parent / "shells" / f"limbsmith.{shell}").read_text()
