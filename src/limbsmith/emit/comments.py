"""Comments for the auditor of generated code."""

import math
import textwrap
from collections.abc import Iterable
from itertools import groupby

from limbsmith.arith.binary.scheme import LEAK, BinaryScheme
from limbsmith.arith.scheme import AnyScheme
from limbsmith.prove.claim import Shape


def comment(*paragraphs: str) -> str:
    """A C comment, wrapped, with a line break between paragraphs. Numbers stay whole, and so
    does a command between backticks, so that each can be copied."""
    lines = [
        line
        for paragraph in paragraphs
        for line in textwrap.wrap(
            paragraph.replace("*/", "* /").replace("/*", "/ *"),
            len(paragraph) + 1 if "`limbsmith " in paragraph else 94,
            break_on_hyphens=False,
            break_long_words=False,
        )
        or [""]
    ]
    if len(lines) == 1:
        return f"/* {lines[0]} */\n"
    return "/* " + "\n".join(f" * {line}".rstrip() for line in lines)[3:] + "\n */\n"


def _bound(n: int, *, away: bool) -> str:
    """A power of two on the safe side of n, to two decimal places in the exponent."""
    if abs(n) < 1024:
        return str(n)
    exponent = 100 * math.log2(abs(n))
    rounded = math.ceil(round(exponent, 6)) if away else math.floor(round(exponent, 6))
    return f"{'-' if n < 0 else ''}2^{rounded / 100:g}"


def limb_range(lo: int, hi: int) -> str:
    return f"{_bound(lo, away=lo < 0)}..{_bound(hi, away=hi > 0)}"


def ranges(shape: Shape) -> str:
    runs = groupby(limb_range(limb.lo, limb.hi) for limb in shape)
    counted = ((text, len(list(run))) for text, run in runs)
    limbs = ", ".join(text + f" ({count} limbs)" * (count > 1) for text, count in counted)
    return limbs if shape[-1].total is None else f"{limbs}; in all at most {shape[-1].total:#x}"


def describe(scheme: AnyScheme) -> Iterable[str]:
    target = scheme.target
    yield f"Target {target.name} ({target.summary}), {target.lanes} lane{'s' * (target.lanes > 1)}."
    yield f"Plan: {scheme}."
    if isinstance(scheme, BinaryScheme):
        yield from _describe_binary(scheme)
        return
    layout = scheme.layout
    yield f"The limbs start at bits {', '.join(map(str, layout.positions))}."
    if layout.montgomery:
        yield f"The limbs of an element x hold x 2^{layout.span} modulo p."
    yield f"Stored limbs lie in {ranges(scheme.stored)}."


def _describe_binary(scheme: BinaryScheme) -> Iterable[str]:
    layout = scheme.layout
    yield f"Stored limbs hold a polynomial of degree below {layout.degree}; bit i is that of t^i."
    if layout.montgomery:
        yield f"The limbs of an element x hold x t^{layout.span}."
    if scheme.leaks:
        yield LEAK
