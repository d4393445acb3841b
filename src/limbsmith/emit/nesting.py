"""Prints a word that is used just once inside the expression that uses it.

A statement for each would make the long runs of shifts and XORs in a binary field three times as
long. No compiler keeps their order anyway. Elsewhere the order stays as it was scheduled.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from limbsmith.ir.ops import Op
from limbsmith.ir.program import Program
from limbsmith.targets.target import Target

_LONGEST, _LINE = 72, 94
# Where a target spells these as operators, they bind less tightly than the operations listed.
_TIGHTER = {"xor": ("xor", "trunc"), "add": ("mul", "mulu"), "sub": ("mul", "mulu")}
_DECLARATION = re.compile(r"([@\w]+) (t\d+ = .*;)")


class Nesting:
    """Is shown each operation in turn. If `in_order`, only the next one takes it in."""

    def __init__(self, program: Program, target: Target, *, in_order: bool = False) -> None:
        uses = Counter(word for port in program.outputs for word in port.words * 2)
        for op in program.ops:
            spelling = target.syntax.ops.get((op.kind, op.width), "")
            # A helper of a prime field may be a macro that repeats its argument.
            is_plain = not (in_order and "@" in spelling)
            for index, arg in enumerate(op.args):
                uses[arg] += 1 if is_plain and spelling.count(f"{{{index}}}") == 1 else 2
        users = {arg: op for op in program.ops for arg in op.args}
        self._users = {
            op.out: users[op.out]
            for op, following in pairwise(op for op in program.ops if op.args)
            if op.kind != "table" and uses[op.out] == 1
            if not in_order or users[op.out] is following
        }
        self._waiting: dict[int, str] = {}

    def arguments(self, op: Op) -> list[str]:
        return [self._waiting.get(arg, f"t{arg}") for arg in op.args]

    def defers(self, op: Op, expression: str) -> bool:
        """Whether the expression will be printed in its user, and so needs no statement."""
        user = self._users.get(op.out)
        if user is None or user.phase != op.phase:
            return False
        if len(expression) + sum(map(len, self.arguments(user))) > _LONGEST:
            return False
        is_bare = _is_primary(expression) or op.kind in _TIGHTER.get(user.kind, ())
        self._waiting[op.out] = expression if is_bare else f"({expression})"
        return True


def side_by_side(lines: Iterable[str]) -> list[str]:
    """Declarations of one type that follow one another share a line while it has room."""
    joined: list[str] = []
    kind = None
    for line in lines:
        found = _DECLARATION.fullmatch(line)
        if found and found[1] == kind and len(joined[-1]) + len(found[2]) < _LINE:
            joined[-1] = f"{joined[-1].removesuffix(';')}, {found[2]}"
        else:
            joined.append(line)
        kind = found and found[1]
    return joined


def _is_primary(expression: str) -> bool:
    """A call, or a cast of a word or of something in brackets."""
    while (shorter := re.sub(r"\([^()]*\)", "#", expression)) != expression:
        expression = shorter
    return bool(re.fullmatch(r"[@\w]+#|##|#t\d+", expression))
