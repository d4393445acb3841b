"""Copies the benchmarks' records to docs/figures, and makes the charts and the tables of
docs/performance.md from them."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from bench.figures.charts import charts
from bench.figures.page import PageError, rewritten
from bench.figures.record import RECORDED, read

DOCS = Path(__file__).parent.parent / "docs"


def outdated(docs: Path, fresh: Iterable[Path] = ()) -> dict[Path, str]:
    """The right text of each file that lacks it, given these new records."""
    folder, page = docs / "figures", docs / "performance.md"
    files = {file.stem: file for file in (*sorted(folder.glob("*.json")), *fresh)}
    records = {name: read(file) for name, file in files.items()}
    texts = {folder / file.name: file.read_text("utf-8") for file in files.values()}
    texts |= {folder / name: chart for name, chart in charts(records).items()}
    texts[page] = rewritten(page.read_text("utf-8"), records)
    return {f: text for f, text in texts.items() if not f.exists() or f.read_text("utf-8") != text}


def publish(fresh: Iterable[Path], docs: Path = DOCS) -> None:
    """Writes nothing unless all can be written."""
    try:
        texts = outdated(docs, fresh)
    except (OSError, PageError, ValueError) as error:
        sys.exit(f"cannot publish: {error}")
    for file, text in texts.items():
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, "utf-8")
        print(f"wrote {file}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.publish", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all in build/figures")
    parser.add_argument(
        "--redraw", action="store_true", help="copy none: use docs/figures as it is"
    )
    options = parser.parse_args()
    fresh = [RECORDED / f"{name}.json" for name in options.names] or sorted(RECORDED.glob("*.json"))
    publish([] if options.redraw else fresh)


if __name__ == "__main__":
    main()
