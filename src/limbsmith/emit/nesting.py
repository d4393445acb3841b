"""Prints a word that is used just once inside the expression that uses it.

Binary fields have long runs of shifts and XORs, which a statement for each would make three times
as long. No compiler keeps their order anyway.
"""

import re
from collections import Counter
from collections.abc import Iterable

from limbsmith.ir.ops import Op
from limbsmith.ir.program import Program
from limbsmith.targets.target import Target

_LONGEST, _LINE = 72, 94
_DECLARATION = re.compile(r"([@\w]+) (t\d+ = .*;)")


class Nesting:
    """Is shown each operation in turn."""

    def __init__(self, program: Program, target: Target) -> None:
        uses = Counter(word for port in program.outputs for word in port.words * 2)
        for op in program.ops:
            spelling = target.syntax.ops.get((op.kind, op.width), "")
            for index, arg in enumerate(op.args):
                uses[arg] += 1 if spelling.count(f"{{{index}}}") == 1 else 2
        users = {arg: op for op in program.ops for arg in op.args}
        self._users = {
            op.out: users[op.out]
            for op in program.ops
            if op.args and op.kind != "table" and uses[op.out] == 1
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
        # Every target spells XOR as an operator, which binds less tightly than these do.
        is_bare = _is_one_call(expression) or (op.kind in ("xor", "trunc") and user.kind == "xor")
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


def _is_one_call(expression: str) -> bool:
    while (shorter := re.sub(r"\([^()]*\)", "#", expression)) != expression:
        expression = shorter
    return bool(re.fullmatch(r"[@\w]+#", expression))
