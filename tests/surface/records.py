"""Compares the items of a part with its file, and adds to that."""

from dataclasses import dataclass

from surface.compatibility import is_compatible


@dataclass(frozen=True)
class Differences:
    """A message for each item. One that has changed compatibly is new."""

    broken: list[str]
    new: list[str]


def read(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return dict(line.partition(": ")[::2] for line in lines)


def compare(recorded, items):
    broken = [f"removed: {_line(x, old)}" for x, old in recorded.items() if x not in items]
    new = []
    for name, now in items.items():
        old = recorded.get(name)
        if old is None:
            new.append(_line(name, now))
        elif old != now:
            change = f"{name}: was `{old}`, is `{now}`"
            if is_compatible(old, now):
                new.append(change)
            else:
                broken.append(f"changed: {change}")
    return Differences(broken, new)


def record(path, items):
    """Writes nothing if anything is broken."""
    differences = compare(read(path), items)
    if not differences.broken:
        path.write_text("".join(f"{_line(*each)}\n" for each in sorted(items.items())))
    return differences


def _line(name, description):
    return f"{name}: {description}" if description else name
