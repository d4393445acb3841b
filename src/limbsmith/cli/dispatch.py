"""Hands a command line to its command, and turns a misuse into one message."""

import os
import re
import sys
from collections.abc import Sequence

import click
from click.exceptions import Exit, NoArgsIsHelpError

from limbsmith.cli import completion
from limbsmith.cli.grammar import LIMBSMITH
from limbsmith.errors import InputError


def dispatch(words: Sequence[str]) -> int:
    if protocol := os.environ.get(completion.REQUEST):
        return completion.answer(LIMBSMITH, protocol, words)
    try:
        with LIMBSMITH.make_context("limbsmith", list(words)) as context:
            LIMBSMITH.invoke(context)
    except Exit as done:
        return done.exit_code
    except NoArgsIsHelpError as error:
        print(error.format_message(), file=sys.stderr)
        return 2
    except click.UsageError as error:
        raise InputError(_misuse(error)) from None
    return 0


def _misuse(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption) and re.match(r"-\d", error.option_name):
        return (
            "a word that starts with a minus sign is read as an option: "
            "put the whole field in quotes, or -- before a negative number"
        )
    cause = " ".join(error.format_message().split())
    command = error.ctx.command_path if error.ctx else "limbsmith"
    return f"{cause}{'.' * (not cause.endswith(('.', '?', '?)')))} See `{command} --help`."
