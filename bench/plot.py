"""Draws curves on logarithmic axes, as SVG."""

import math
from collections.abc import Callable, Iterator, Mapping
from html import escape

Curve = Mapping[int, float]

_WIDTH, _HEIGHT = 900, 440
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 660, 40, 390
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


def size_name(length: int) -> str:
    for unit, name in ((1 << 20, "MiB"), (1 << 10, "KiB")):
        if length % unit == 0:
            return f"{length // unit} {name}"
    return f"{length} B"


def _scale(low: float, high: float, start: int, end: int) -> Callable[[float], float]:
    span = math.log(high / low) or 1
    return lambda value: round(start + (end - start) * math.log(value / low) / span, 1)


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(points: list[tuple[float, float]], style: str = 'stroke="#ddd"') -> str:
    return f'<polyline fill="none" {style} points="{" ".join(f"{x},{y}" for x, y in points)}"/>'


def _panel(title: str, curves: Mapping[str, Curve], solid: str) -> Iterator[str]:
    lengths = sorted({length for curve in curves.values() for length in curve})
    costs = [cost for curve in curves.values() for cost in curve.values()]
    low, high = min(costs) / 1.2, max(costs) * 1.2
    x, y = _scale(lengths[0], lengths[-1], _LEFT, _RIGHT), _scale(low, high, _BOTTOM, _TOP)
    yield _text(_LEFT, _TOP - 15, title)
    for length in lengths:
        yield _line([(x(length), _TOP), (x(length), _BOTTOM)])
        yield _text(x(length), _BOTTOM + 18, size_name(length), "middle")
    for power in range(math.floor(math.log10(low)), math.ceil(math.log10(high))):
        for tick in (digit * 10.0**power for digit in (1, 2, 5)):
            if low <= tick <= high:
                yield _line([(_LEFT, y(tick)), (_RIGHT, y(tick))])
                yield _text(_LEFT - 8, y(tick) + 4, f"{tick:g}", "end")
    for row, (name, curve) in enumerate(curves.items()):
        dashes = "none" if name.startswith(solid) else "6 3"
        colour = _COLOURS[row % len(_COLOURS)]
        style = f'stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        yield _line([(x(length), y(cost)) for length, cost in sorted(curve.items())], style)
        height = _TOP + 20 * row
        yield _line([(_RIGHT + 25, height), (_RIGHT + 55, height)], style)
        yield _text(_RIGHT + 62, height + 4, name)


def plot(panels: Mapping[str, Mapping[str, Curve]], solid: str) -> str:
    """A panel for each title. Names that start with `solid` get solid lines."""
    groups = (
        f'<g transform="translate(0 {row * _HEIGHT})">\n'
        + "\n".join(_panel(*panel, solid))
        + "</g>\n"
        for row, panel in enumerate(panels.items())
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT * len(panels)}"'
        ' font-family="sans-serif" font-size="13">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{"".join(groups)}</svg>\n'
    )
