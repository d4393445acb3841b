"""docs/commands.md has every command, option, default, JSON key and variable, and no others."""

import re

import click
import pytest

from limbsmith.cli.grammar.options import CHOICES
from support.commands import walk
from support.tools import ROOT
from surface.parts import RECORDED
from surface.records import read

PAGE = (ROOT / "docs/commands.md").read_text()


def flags(options):
    options = (each for each in options if isinstance(each, click.Option))
    return {name for each in options for name in (*each.opts, *each.secondary_opts)}


def named(text):
    return set(re.findall(r"`(--?[a-z][a-z-]*)", text))


def faults(page):
    _, *parts = re.split(r"^#+ `?(.*?)`?\n", page, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    commands = walk()
    root = commands.pop("limbsmith")
    yield from (f"no {flag}" for flag in flags(root.params) if not re.search(f"{flag}[ `]", page))
    yield from (f"Choices: {flag}" for flag in flags(CHOICES) ^ named(sections["Choices"]))
    described = {title for title in sections if title.startswith("limbsmith ")}
    yield from (f"section {path}" for path in described ^ set(commands))
    for path in described & set(commands):
        yield from (f"{path}: {x}" for x in command_faults(commands[path], sections[path]))
    rows = dict(re.findall(r"^\| `(.*?)` \| (.*)", sections["JSON"], re.MULTILINE))
    for item in read(RECORDED / "json.txt"):
        if key := re.fullmatch(r"(.*) \.(?:\[\]\.)?(\w+)", item):
            text = rows.get(key[1], "") + rows.get(key[1].partition(" (")[0], "")
            yield from [f"JSON: {item}"] * (f"`{key[2]}`" not in text)
    variables = read(RECORDED / "environment.txt")
    yield from (f"no {name}" for name in variables if f"`{name}`" not in sections["Environment"])


def command_faults(command, text):
    own = [each for each in command.params if each not in CHOICES]
    yield from flags(own) ^ named(text)
    yield from ["CHOICES"] * (("CHOICES" in text) != (own != command.params))
    for each in own:
        if isinstance(each, click.Argument):
            yield from [each.metavar] * (each.metavar not in text)
        elif each.show_default is True and isinstance(each.default, str | int):
            row = rf"`{each.opts[0]} .*Default: `{re.escape(str(each.default))}`"
            yield from [f"default of {each.opts[0]}"] * (not re.search(row, text))


def test_the_reference_is_complete():
    assert not list(faults(PAGE))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("## `limbsmith selftest`", "## Selftest", "section limbsmith selftest"),
        ("`--drop-each`", "", "limbsmith ise table: --drop-each"),
        ("`--groups K`", "`--groups K`, `--blocks`", "limbsmith hash: --blocks"),
        ("`16384`", "`1024`", "limbsmith hash: default of --length"),
        ("`--unsigned`", "", "Choices: --unsigned"),
        ("--version", "", "no --version"),
        ("`runs_here`", "", "JSON: targets .[].runs_here"),
        ("`CC`", "", "no CC"),
    ],
)
def test_a_planted_gap_is_found(old, new, fault):
    assert list(faults(PAGE.replace(old, new))) == [fault]
