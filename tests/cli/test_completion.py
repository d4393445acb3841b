"""Completion, in the shells themselves."""

import os
import shlex
import shutil
import sys

import pytest

from limbsmith.arith.carries import chain_named
from limbsmith.arith.rings.methods import method_named
from limbsmith.cli.app import run as status_of
from limbsmith.cli.grammar import names
from limbsmith.fields.parser import parse_any
from support.commands import printed
from support.tools import run, tool

# What was typed after `limbsmith`, and what is offered for its last word.
CASES = {
    "s": ["selftest", "speed"],
    "ise ": ["check", "run", "table"],
    "gen 2^255 - 19 --r": ["--radix", "--reduction"],
    "gen x -t x86": ["x86-64", "x86-adx"],
    "gen x --target=x86-a": ["x86-adx"],
    "explain -t avx2 secp256k": ["secp256k1", "secp256k1-scalar"],
    "tune x --product karatsuba-re": ["karatsuba-reduced", "karatsuba-refined"],
    "gen x --plan p": ["plan one.json", "plans"],
    "gen x -o p": ["plans"],
    "gen x --limbs ": [],
    "nonsense x": [],
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """With the command on the PATH, and some files."""
    for folder in ("bin", "plans"):
        (tmp_path / folder).mkdir()
    (tmp_path / "plan one.json").touch()
    command = tmp_path / "bin/limbsmith"
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m limbsmith "$@"\n')
    command.chmod(0o755)
    monkeypatch.setenv("PATH", str(command.parent), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "ZDOTDIR"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize("typed", CASES)
def test_bash_completes(typed, home):
    (home / "script").write_text(printed("limbsmith --show-completion bash"))
    words = ["limbsmith", *typed.replace("=", " = ").split(" ")]
    script = f"""
        set -u; source ./script
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        read -r _ _ function _ < <(complete -p limbsmith)
        $function limbsmith
        for each in "${{COMPREPLY[@]}}"; do echo "$each"; done
    """
    assert sorted(run(tool("bash"), "-c", script, cwd=home).splitlines()) == CASES[typed]


@pytest.mark.longest
@pytest.mark.skipif(not shutil.which("fish"), reason="fish is missing")
@pytest.mark.parametrize("typed", CASES)
def test_fish_completes(typed, home):
    printed("limbsmith --install-completion fish")
    lines = run("fish", "-c", f"complete -C 'limbsmith {typed}'", cwd=home).splitlines()
    offers = (line.partition("\t")[0].rpartition("=")[2].rstrip("/") for line in lines)
    assert sorted(offers) == CASES[typed]


@pytest.mark.longest
@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is missing")
@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("sel", "selftest"),
        ("gen x --target=x86-a", "gen x --target=x86-adx"),
        ("gen 'x y' --prod\tkaratsuba-ref", "gen x y --product karatsuba-refined"),
        ("gen x --plan plan\\\\ ", "gen x --plan plan one.json"),
        ("gen x -o p", "gen x -o plans"),
    ],
)
def test_zsh_completes(typed, line, home):
    """Zsh completes only on a terminal. Once it has, Ctrl-A and `print` show the line."""
    printed("limbsmith --install-completion zsh")
    script = f"""
        zmodload zsh/zpty; zpty shell zsh -d -i
        zpty -w shell 'bindkey -e; print ready$?'; zpty -r shell output '*ready0*'
        zpty -w shell "limbsmith {typed}\t"$'\\x01print -r -- \\x05 >line; exit'
        while zpty -r shell output; do :; done
    """
    run("timeout", "60", "zsh", "-fc", script, cwd=home)
    assert (home / "line").read_text().rstrip("/\n") == f"limbsmith {line}"


def test_installing_twice_adds_one_line_and_keeps_the_rest(home, monkeypatch):
    monkeypatch.setenv("SHELL", "/usr/bin/bash")
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "it's here"))
    (home / ".bashrc").write_bytes(b"kept=yes # \xff, and no newline")
    for _ in range(2):
        printed("limbsmith --install-completion")
    assert (home / ".bashrc").read_bytes().count(b"\nif ") == 1
    shown = run(tool("bash"), "-c", ". .bashrc; echo $kept; complete -p limbsmith", cwd=home)
    assert shown == "yes\ncomplete -F _limbsmith limbsmith\n"


@pytest.mark.parametrize(
    ("shell", "words", "cause"),
    [
        ("", ["--show-completion"], "SHELL is not set: name one of bash, zsh, fish"),
        ("/bin/tcsh", ["--install-completion"], "no completion for 'tcsh'"),
        ("/bin/bash", ["--show-completion", "cmd"], "no completion for 'cmd'"),
        ("", ["--install-completion", "fish"], "cannot write"),
    ],
)
def test_what_cannot_be_done_is_one_message(shell, words, cause, home, monkeypatch, capsys):
    monkeypatch.setenv("SHELL", shell)
    (home / ".config").touch()
    assert status_of(words) == 2
    assert cause in capsys.readouterr().err


def test_completing_a_line_does_not_run_it(home, monkeypatch):
    monkeypatch.setenv("_LIMBSMITH_COMPLETE", "1")
    offers = printed("limbsmith --version --install-completion bash fi")
    assert offers.startswith("plain\tfields\tList the")
    assert not (home / ".bashrc").exists()


def test_the_generator_takes_the_names_that_are_spelled_out_for_completion():
    assert [str(chain_named(name)) for name in names.chains()] == names.chains()
    assert all(map(method_named, names.ring_products()))


@pytest.mark.longest
def test_every_field_that_is_offered_can_be_read():
    assert all(map(parse_any, names.fields()))
