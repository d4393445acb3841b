"""Every command has help, an example that works, and a place in docs/commands.md."""

import inspect
import re
import shlex

import click
import pytest

from limbsmith.cli.grammar import LIMBSMITH
from limbsmith.cli.grammar.kinds import Command
from limbsmith.simulator.machine import DEFAULT_LIMIT
from limbsmith.toolchain.mips import GCC
from support.commands import context_of, example_program, parameters, printed, walk
from support.tools import tool

COMMANDS = walk()
# The first campaign that runs these examples. The others only parse them.
SLOW = dict.fromkeys(("gen", "explain", "hash", "selftest"), "ci")
SLOW |= dict.fromkeys(("tune", "check", "speed", "table"), "full")
CAMPAIGNS = ("quick", "ci", "full")


def examples(path):
    _, found, lines = re.split(r"\n(Examples?):\n", printed(f"{path} --help"))
    assert found == ("Example" if len(lines.splitlines()) == 1 else "Examples")
    return [line.strip() for line in lines.splitlines()]


def parsed(line):
    """The context of the command that a line calls. Raises click's error for a misuse."""
    path = max((path for path in COMMANDS if f"{line} ".startswith(f"{path} ")), key=len)
    context = context_of(LIMBSMITH, path)
    context.command.parse_args(context, shlex.split(line.removeprefix(path)))
    return context


@pytest.mark.parametrize("path", COMMANDS)
def test_each_command_has_examples_that_work(path, campaign, tmp_path):
    assert examples(path)
    for line in examples(path):
        assert f"{line} ".startswith(f"{path} ")
        if not line.endswith(" --help"):
            first = SLOW.get(parsed(line).command.name, "quick")
            if CAMPAIGNS.index(campaign) < CAMPAIGNS.index(first):
                continue
        if "program.elf" in line:
            example_program(tmp_path)
        if " ise table" in line:
            tool(GCC)
        assert printed(line, tmp_path)


@pytest.mark.parametrize("path", COMMANDS)
def test_a_narrow_terminal_wraps_the_help_but_not_its_examples(path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    text = printed(f"{path} -h")
    assert text.isascii()
    assert examples(path) == list(COMMANDS[path].examples)
    assert max(map(len, text.partition("\nExample")[0].splitlines())) <= 60
    assert not re.search(r"\w-\n|\w\.\.\.\n", text)


def test_an_example_with_a_mistake_is_caught():
    with pytest.raises(click.NoSuchOption):
        parsed("limbsmith ise table --drop-all")
    with pytest.raises(AssertionError):
        printed("limbsmith gen 2^255-21")


@pytest.mark.parametrize("path", [x for x in COMMANDS if isinstance(COMMANDS[x], Command)])
def test_each_function_takes_the_parameters_of_its_command(path):
    command = COMMANDS[path]
    inspect.signature(command.implementation()).bind(**{x.name: None for x in command.params})


@pytest.mark.parametrize("path", COMMANDS)
def test_each_option_is_described(path):
    printed(f"{path} --help")
    assert all(x.help for x in parameters(LIMBSMITH, path) if isinstance(x, click.Option))


def test_the_cycle_limit_is_the_simulators():
    assert parsed("limbsmith ise run program.elf").params["limit"] == DEFAULT_LIMIT
