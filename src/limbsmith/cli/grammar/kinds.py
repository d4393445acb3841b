"""The kinds of command and option: they import what they need only when it is needed."""

import difflib
import importlib
import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, Literal, cast

import click
from click.shell_completion import CompletionItem

# Stands for a hyphen while help is wrapped, so that no line ends inside a name.
_UNBROKEN = "\N{NON-BREAKING HYPHEN}"


class _Documented(click.Command):
    examples: Sequence[str]

    def get_help(self, ctx: click.Context) -> str:
        return super().get_help(ctx).replace(_UNBROKEN, "-")

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Never wrapped, so that each line can be pasted."""
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            formatter.write("".join(f"  {line}\n" for line in self.examples))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            if not ctx.resilient_parsing:
                self._refuse_a_single_dash(args)
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            error.ctx = error.ctx or ctx
            raise

    def _refuse_a_single_dash(self, words: Sequence[str]) -> None:
        """-target would be read as -t arget."""
        options = [each for each in self.params if isinstance(each, click.Option)]
        names = {name for each in options for name in each.opts}
        valued = {name for each in options if not each.is_flag for name in each.opts}
        for before, word in pairwise(["", *takewhile("--".__ne__, words)]):
            if word.startswith("-") and f"-{word}" in names and before not in valued:
                raise click.NoSuchOption(word, possibilities=[f"-{word}"])


class Command(_Documented):
    """`function` is a module of `commands` and a name in it; it takes the parameters by name."""

    def __init__(
        self,
        name: str,
        function: str,
        description: str,
        params: Sequence[click.Parameter],
        *examples: str,
        plans: bool = False,
    ) -> None:
        super().__init__(name, params=list(params), help=description)
        self.examples, self._function, self._plans = examples, function, plans

    def implementation(self) -> Callable[..., None]:
        module, name = self._function.split(".")
        found = getattr(importlib.import_module(f"limbsmith.cli.commands.{module}"), name)
        return cast(Callable[..., None], found)

    def invoke(self, ctx: click.Context) -> None:
        if self._plans:
            from limbsmith.formulas.signatures import MAX_OPERATIONS

            # A formula's longest sum nests as deep as it has operations, at a few frames for each.
            sys.setrecursionlimit(max(sys.getrecursionlimit(), 8 * MAX_OPERATIONS))
        self.implementation()(**ctx.params)


class Group(_Documented, click.Group):
    def __init__(
        self,
        name: str,
        description: str,
        commands: Sequence[click.Command],
        *examples: str,
        params: Sequence[click.Parameter] = (),
    ) -> None:
        settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
        super().__init__(
            name,
            commands=commands,
            params=list(params),
            help=description,
            context_settings=settings,
        )
        self.examples = examples

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each summary is wrapped, not cut short."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary(each)) for name, each in self.commands.items()])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name in self.commands or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        near = difflib.get_close_matches(name[:40].lower(), self.commands, n=1)
        near = [each for each in self.commands if name.startswith(each)] or near
        guess = f"Did you mean {near[0]}?" if near else f"There are {', '.join(self.commands)}."
        raise click.UsageError(f"No such command {name[:40]!r}. {guess}", ctx)


def summary(command: click.Command) -> str:
    """The first paragraph of its help."""
    return " ".join(inspect.cleandoc(command.help or "").split("\n\n")[0].split())


class Option(click.Option):
    """Its help may be a function, which is called only when the help is shown."""

    def __init__(self, names: str, text: str | Callable[[], str], **settings: Any) -> None:  # noqa: ANN401
        super().__init__(names.split(), help=text if isinstance(text, str) else None, **settings)
        self._text = text

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        if callable(self._text):
            self.help = self._text()
        record = super().get_help_record(ctx)
        return record and (record[0], record[1].replace("-", _UNBROKEN))


class Name(click.types.StringParamType):
    """Any text, which its command checks. Completion offers the usual values."""

    def __init__(self, values: Callable[[], Iterable[str]]) -> None:
        self.values = values

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        """Names are read in any case, so what was typed is kept."""
        typed = incomplete.lower()
        rests = (name[len(typed) :] for name in self.values() if name.lower().startswith(typed))
        return [CompletionItem(incomplete + rest) for rest in dict.fromkeys(rests)]


class Place(click.Path):
    """A path, which its command checks: only that can say what is wrong with it."""

    def __init__(self, kind: Literal["file", "dir"]) -> None:
        super().__init__(file_okay=kind == "file")

    def convert(
        self,
        value: Any,  # noqa: ANN401
        param: click.Parameter | None,
        ctx: click.Context | None,
    ) -> Any:  # noqa: ANN401
        return Path(value)
