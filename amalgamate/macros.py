"""Expands the library's macros, to see the names that they paste together."""

from __future__ import annotations

from dataclasses import dataclass

from amalgamate.files import Piece, tokens


@dataclass(frozen=True)
class _Macro:
    parameters: list[str] | None
    body: list[str]


class Macros:
    """Of several definitions, as in the branches of a conditional, the latest holds."""

    def __init__(self) -> None:
        self._known: dict[str, _Macro] = {}

    def follow(self, piece: Piece) -> None:
        if piece.directive == "undef":
            self._known.pop(piece.subject, None)
        elif piece.directive == "define":
            name, *rest = tokens(piece.argument)
            if piece.argument.lstrip().startswith(f"{name}("):
                end = rest.index(")")
                parameters = [each.replace("...", "__VA_ARGS__") for each in rest[1:end:2]]
                self._known[name] = _Macro(parameters, rest[end + 1 :])
            else:
                self._known[name] = _Macro(None, rest)

    def expand(self, given: list[str], outer: tuple[str, ...] = ()) -> list[str]:
        """In what is pending, an empty token ends the body of the innermost active macro."""
        pending, active, done = given[::-1], list(outer), []
        while pending:
            token = pending.pop()
            macro = self._known.get(token)
            if not token:
                active.pop()
            elif macro is None or token in active:
                done.append(token)
            elif macro.parameters is None or next(filter(None, reversed(pending)), "") == "(":
                values = _take_arguments(macro.parameters, pending, active)
                pending += ["", *self._substitute(macro.body, values, tuple(active))[::-1]]
                active.append(token)
            else:
                done.append(token)
        return done

    def _substitute(
        self, body: list[str], values: dict[str, list[str]], active: tuple[str, ...]
    ) -> list[str]:
        expanded = {name: self.expand(value, active) for name, value in values.items()}
        result: list[str] = []
        for i, token in enumerate(body):
            if token == "##":
                continue
            if i and body[i - 1] == "##":
                first, *rest = values.get(token, [token]) or [""]
                result[-1:] = [result[-1] + first, *rest]
            elif body[i + 1 : i + 2] == ["##"]:
                result += values.get(token, [token]) or [""]
            else:
                result += expanded.get(token, [token])
        return [token for token in result if token]


def _take_arguments(
    parameters: list[str] | None, pending: list[str], active: list[str]
) -> dict[str, list[str]]:
    if parameters is None:
        return {}
    arguments: list[list[str]] = [[]]
    depth = 0
    while True:
        token = pending.pop()
        depth += (token == "(") - (token == ")")
        if not token:
            active.pop()
        elif depth == 0:
            return {name: arguments[i] for i, name in enumerate(parameters[: len(arguments)])}
        elif depth == 1 and token == "," and len(arguments) < len(parameters):
            arguments.append([])
        elif (depth, token) != (1, "("):
            arguments[-1].append(token)
