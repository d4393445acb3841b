"""Draws charts on logarithmic axes, as SVG. Each has its own background, light or dark."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

_WIDTH, _TOP = 860, 50
_PANEL, _BAR = 330, 22
_COLOURS = ("#1f83d0", "#2aa876", "#d55e00", "#c770a5", "#c99700", "#8a8a8a", "#8e6fe0", "#a0522d")
_AHEAD, _BEHIND = _COLOURS[0], _COLOURS[2]
_STYLE = """<style>
.page { fill: #fff } text { fill: #1f2328 } .grid { stroke: #dde1e6 } .axis { stroke: #59636e }
@media (prefers-color-scheme: dark) {
.page { fill: #0d1117 } text { fill: #e6edf3 } .grid { stroke: #30363d } .axis { stroke: #9198a1 }
}
</style>"""


@dataclass(frozen=True)
class Bar:
    label: str
    ratio: float
    note: str


@dataclass(frozen=True)
class Panel:
    """`places` gives each label's position on the x axis, and a curve its y at some labels."""

    title: str
    places: Mapping[str, float]
    curves: Mapping[str, Mapping[str, float]]


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    span = math.log(high / low) or 1
    return lambda value: round(start + (end - start) * math.log(value / low) / span, 1)


def _ticks(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [x for power in powers for digit in (1, 2, 5) if low <= (x := digit * 10**power) <= high]


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(text)}</text>'


def _title(y: float, text: str) -> str:
    return f'<text x="20" y="{y:g}" font-weight="bold">{escape(text)}</text>'


def _line(points: Iterable[tuple[float, float]], style: str = 'class="grid"') -> str:
    joined = " ".join(f"{x:g},{y:g}" for x, y in points)
    return f'<polyline fill="none" {style} points="{joined}"/>'


def _svg(height: int, parts: Iterable[str]) -> str:
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
        f' viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="13">'
    )
    page = f'<rect class="page" width="{_WIDTH}" height="{height}" rx="6"/>'
    return "\n".join((head, _STYLE, page, *parts, "</svg>\n"))


def bar_chart(title: str, bars: Sequence[Bar]) -> str:
    """Each bar runs from 1 to its ratio."""
    ratios = [1, *(bar.ratio for bar in bars)]
    low, high, bottom = min(ratios) / 1.1, max(ratios), _TOP + _BAR * len(bars)
    left = 30 + 7 * max((len(bar.label) for bar in bars), default=0)
    x, parts = _scale(low, high, left, _WIDTH - 190), [_title(28, title)]
    for tick in _ticks(low, high):
        style = f'class="{"axis" if tick == 1 else "grid"}"'
        parts.append(_line([(x(tick), _TOP - 4), (x(tick), bottom)], style))
        parts.append(_text(x(tick), bottom + 16, f"{tick:g}\u00d7", "middle"))
    for row, bar in enumerate(bars):
        y, (start, end) = _TOP + _BAR * row, sorted((x(1), x(bar.ratio)))
        colour = _AHEAD if bar.ratio >= 1 else _BEHIND
        parts += [
            _text(left - 10, y + 12, bar.label, "end"),
            f'<rect x="{start:g}" y="{y}" width="{end - start:.1f}" height="15" fill="{colour}"/>',
            _text(end + 6, y + 12, bar.note),
        ]
    return _svg(bottom + 32, parts)


def _panel(panel: Panel, top: int, solid: str) -> Iterator[str]:
    left, right, bottom = 65, _WIDTH - 230, top + _PANEL - 75
    costs = [cost for curve in panel.curves.values() for cost in curve.values()]
    low, high = min(costs) / 1.2, max(costs) * 1.2
    x = _scale(min(panel.places.values()), max(panel.places.values()), left, right)
    y = _scale(low, high, bottom, top)
    yield _title(top - 18, panel.title)
    for label, place in panel.places.items():
        yield _line([(x(place), top), (x(place), bottom)])
        yield _text(x(place), bottom + 18, label, "middle")
    for tick in _ticks(low, high):
        yield _line([(left, y(tick)), (right, y(tick))])
        yield _text(left - 8, y(tick) + 4, f"{tick:g}", "end")
    for row, (name, curve) in enumerate(panel.curves.items()):
        pen = '"2.5"' if name.startswith(solid) else '"1.5" stroke-dasharray="6 3"'
        style = f'stroke="{_COLOURS[row % len(_COLOURS)]}" stroke-width={pen}'
        yield _line([(x(panel.places[label]), y(cost)) for label, cost in curve.items()], style)
        height = top + 10 + 20 * row
        yield _line([(right + 25, height), (right + 55, height)], style)
        yield _text(right + 62, height + 4, name)


def line_chart(panels: Sequence[Panel], solid: str) -> str:
    """One panel under another. Names that start with `solid` get solid lines."""
    drawn = (_panel(panel, _TOP + _PANEL * row, solid) for row, panel in enumerate(panels))
    return _svg(_PANEL * len(panels) + 10, (part for parts in drawn for part in parts))
