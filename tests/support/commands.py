"""The command line from inside: its tree of commands, and running one in this process."""

import contextlib
import io
import shlex

import click

from limbsmith.cli.app import run
from limbsmith.cli.grammar import LIMBSMITH
from support.mips import assembled

_PROGRAM = """
    .globl __start, idle
    __start: li $2, 4020; syscall; li $2, 4999; syscall; li $4, 0; li $2, 4001; syscall
    idle: jr $31; nop
    .data; .type key, @object; .size key, 4; key: .word 5
"""


def walk(command=LIMBSMITH, above=""):
    """Every command and group, by the words that call it."""
    path = f"{above} {command.name}".strip()
    inner = (walk(each, path) for each in getattr(command, "commands", {}).values())
    return {path: command} | {name: each for found in inner for name, each in found.items()}


def context_of(root, path):
    context = click.Context(root, info_name=root.name, **root.context_settings)
    for name in path.split()[1:]:
        context = click.Context(context.command.commands[name], context, name)
    return context


def parameters(root, path):
    """With --help."""
    context = context_of(root, path)
    return context.command.get_params(context)


def printed(line, folder="."):
    """The standard output of a command line, which must succeed."""
    program, *words = shlex.split(line)
    output = io.TextIOWrapper(io.BytesIO(), write_through=True)
    with contextlib.chdir(folder), contextlib.redirect_stdout(output):
        assert (program, run(words)) == ("limbsmith", 0), line
    return output.buffer.getvalue().decode()


def example_program(folder):
    """The program.elf of the examples in the help."""
    return assembled(folder, _PROGRAM)
