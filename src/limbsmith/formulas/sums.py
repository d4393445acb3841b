"""Finds the sums of several products in a formula, and orders the operations that feed them."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from limbsmith.fields.expressions import Expr
from limbsmith.ir.ops import MULTIPLIES, Op


@dataclass(frozen=True)
class Terms:
    """A tree of additions, taken apart. `inner` are the additions below its root."""

    products: tuple[Expr, ...]
    addends: tuple[Expr, ...]
    inner: tuple[Expr, ...]


def terms_of(root: Expr, is_open: Callable[[Expr], bool]) -> Terms:
    """From left to right. Only an open node can be taken apart: nothing else needs its value."""
    products, addends, inner = [], [], []
    pending = list(reversed(root.args))
    while pending:
        node = pending.pop()
        if node.kind == "add" and is_open(node):
            inner.append(node)
            pending += reversed(node.args)
        elif node.kind == "mul" and is_open(node):
            products.append(node)
        else:
            addends.append(node)
    return Terms(tuple(products), tuple(addends), tuple(inner))


def sums_in(nodes: Sequence[Expr], is_open: Callable[[Expr], bool]) -> dict[Expr, Terms]:
    """The largest trees of additions that hold two products or more. Arguments come first among
    the nodes."""
    sums, seen = {}, set[Expr]()
    for node in reversed(nodes):
        if node.kind == "add" and node not in seen:
            terms = terms_of(node, is_open)
            seen.update(terms.inner)
            if len(terms.products) > 1:
                sums[node] = terms
    return sums


def just_in_time(ops: Sequence[Op], results: Container[int]) -> tuple[Op, ...]:
    """Whatever only prepares a factor waits until it is needed, so that it holds no register."""
    by_word = {op.out: op for op in ops}
    waiting: dict[int, Op] = {}
    prepared: set[int] = set()
    order: list[Op] = []

    def emit(op: Op) -> None:
        pending = [op]
        while pending:
            arg = next((arg for arg in pending[-1].args if arg in waiting), None)
            if arg is None:
                order.append(pending.pop())
            else:
                pending.append(waiting.pop(arg))

    for op in ops:
        multiplies = op.kind in MULTIPLIES and all(by_word[x].kind != "const" for x in op.args[-2:])
        if prepared.issuperset(op.args) and not multiplies and op.out not in results:
            prepared.add(op.out)
            waiting[op.out] = op
        else:
            emit(op)
    return tuple(order)
