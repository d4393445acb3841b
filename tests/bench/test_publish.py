"""The performance page and its charts say what the records say, and nothing else."""

import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from bench.figures.charts import charts
from bench.figures.comparison import comparisons, slower_paths
from bench.figures.page import rewritten
from bench.figures.plot import Bar, bar_chart
from bench.figures.record import Record, read, write
from bench.figures.results import CANNOT_RUN, NOT_INSTALLED
from bench.figures.tables import Table, rounded
from bench.publish import DOCS, outdated, publish
from limbsmith.crypto._timing import Timing

# The peer with the least median is not the one with the least minimum.
ROW = {
    "limbsmith": Timing(2e-6, 4e-6),
    "limbsmith avx2": Timing(1e-6, 1e-6),
    "limbsmith z14": CANNOT_RUN,
    "Hare": Timing(1e-6, 9e-6),
    "Tortoise": Timing(3e-6, 3e-6),
    "(an empty call)": Timing(1e-9, 1e-9),
}


def made_up(row):
    return Record(
        "run", "a CPU", "a compiler", {"Hare": "1.2"}, {"t": Table("Race", "µs", {"lap": row})}
    )


def block(name, row):
    page = "".join(f"<!-- figures: {x} -->\n<!-- end -->\n" for x in ("race", "behind", "setup"))
    text = rewritten(page, {"race": made_up(row)})
    return text.split(f"<!-- figures: {name} -->")[1].split("<!-- end -->")[0].strip()


@pytest.fixture
def docs(tmp_path):
    shutil.copytree(DOCS / "figures", tmp_path / "figures")
    shutil.copy(DOCS / "performance.md", tmp_path)
    return tmp_path


def spoil(file, pattern, replacement):
    text, count = re.subn(pattern, replacement, file.read_text("utf-8"), count=1)
    assert count
    file.write_text(text, "utf-8")


def test_the_page_and_the_charts_are_what_the_records_give():
    assert not list(outdated(DOCS)), "run `python -m bench.publish --redraw`"


def test_the_page_shows_every_chart():
    shown = re.findall(r"\(figures/(\w+\.svg)\)", (DOCS / "performance.md").read_text("utf-8"))
    assert sorted(shown) == sorted(file.name for file in DOCS.glob("figures/*.svg"))


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "stale"),
    [
        ("performance.md", r"\| \*\*(\d)", r"| **1\1", {"performance.md"}),
        ("figures/growth.svg", r'points="', 'points="0,0 ', {"growth.svg"}),
        (
            "figures/x25519.json",
            r'"median": .*',
            '"median": 1',
            {"performance.md", "primitives.svg"},
        ),
    ],
)
def test_a_changed_figure_is_noticed_and_mended(docs, name, pattern, replacement, stale):
    spoil(docs / name, pattern, replacement)
    assert {file.name for file in outdated(docs)} == stale
    publish([], docs)
    assert not outdated(docs)


def test_a_new_run_replaces_its_record_and_leaves_the_prose(docs):
    def prose():
        page = (docs / "performance.md").read_text("utf-8")
        return re.sub(r"<!-- figures.*?<!-- end -->", "", page, flags=re.DOTALL)

    before = prose()
    write(made_up(ROW), docs / "nist.json")
    publish([docs / "nist.json"], docs)
    assert read(docs / "figures/nist.json") == made_up(ROW)
    assert "Race lap" in (docs / "figures/primitives.svg").read_text("utf-8")
    assert "- `nist`: a CPU, with a compiler." in (docs / "performance.md").read_text("utf-8")
    assert prose() == before


@pytest.mark.parametrize(
    ("name", "pattern", "cause"),
    [
        ("performance.md", "<!-- end -->", "lacks its line <!-- end -->"),
        ("performance.md", "<!-- figures: nist -->", "no block <!-- figures: nist -->"),
        ("figures/nist.json", "{", "nist.json is damaged"),
        ("figures/nist.json", "cpu", "nist.json is not the record"),
    ],
)
def test_what_cannot_be_published_changes_nothing(docs, name, pattern, cause):
    spoil(docs / name, pattern, "")
    write(made_up(ROW), docs / "x25519.json")
    before = {file: file.read_bytes() for file in docs.rglob("*.*")}
    with pytest.raises(SystemExit, match=cause):
        publish([docs / "x25519.json"], docs)
    assert {file: file.read_bytes() for file in docs.rglob("*.*")} == before


def test_the_ratio_is_of_the_default_path_to_the_fastest_peer():
    assert block("race", ROW).splitlines() == [
        "Race, in µs (`run`). `z14`: cannot run here.",
        "",
        "|  | lap |",
        "|---|---:|",
        "| **limbsmith** | 4.00 |",
        "| `avx2` | 1.00 |",
        "| Hare | 9.00 |",
        "| Tortoise | 3.00 |",
        "| (an empty call) | 0.00100 |",
        "| **Ratio** | **0.75×** |",
        "| By minimums | 1.50× |",
    ]
    assert block("behind", ROW).splitlines() == [
        "- Race: lap (0.75× Tortoise).",
        "- Race, against our own lower paths: lap, the default (0.25× avx2).",
    ]


def test_generated_code_has_a_ratio_for_each_target():
    row = {name: cell for name, cell in ROW.items() if name != "limbsmith"}
    assert "| `avx2` | 1.00 (3.00×) |" in block("race", row)


def test_plain_numbers_are_compared_only_if_they_are_times():
    row = {"limbsmith": 2.0, "Hare": 5.0}
    assert block("race", row).splitlines()[-1] == "| **Ratio** | **2.50×** |"
    assert not comparisons(Table("Size", "bytes", {"flash": row}))


def test_a_missing_peer_gives_no_ratio():
    text = block("race", {"limbsmith": ROW["limbsmith"], "Hare": NOT_INSTALLED})
    assert "Hare: not installed." in text
    assert "×" not in text


def test_a_bar_is_as_long_as_the_logarithm_of_its_ratio():
    chart = bar_chart("<&>", [Bar("a", ratio, "") for ratio in (2, 8, 0.5)])
    _, *bars = ElementTree.fromstring(chart).findall("{*}rect")
    (one, twice), (start, eightfold), (left, half) = (
        (float(bar.get("x")), float(bar.get("width"))) for bar in bars
    )
    assert (start, eightfold, half, left + half) == pytest.approx(
        (one, 3 * twice, twice, one), abs=0.3
    )


@pytest.mark.parametrize(
    ("number", "text"),
    [(0.15449, "0.154"), (9.996, "10.0"), (36.64, "36.6"), (1112.4, "1,112"), (7, "7"), (0.0, "0")],
)
def test_figures_have_three_digits(number, text):
    assert rounded(number) == text


def test_the_bound_is_no_rival_and_goes_last():
    row = {"(port bound, zen4 model)": Timing(5e-7, 6e-7)} | ROW
    assert block("race", row).splitlines()[-4:] == [
        "| (port bound, zen4 model) | 0.600 |",
        "| **Ratio** | **0.75×** |",
        "| By minimums | 1.50× |",
        "| Bound reached | 25% |",
    ]


@pytest.mark.parametrize(
    ("adx", "found"),
    [
        (Timing(8, 8), ["lap, avx2 (0.80× x86-adx)"]),
        (Timing(9.8, 9.8), []),
        (Timing(10, 8), []),
        (Timing(8, 10), []),
        (CANNOT_RUN, []),
    ],
)
def test_a_path_is_flagged_if_one_below_it_clearly_wins(adx, found):
    row = {"limbsmith x86-adx": adx, "limbsmith avx2": Timing(10, 10), "limbsmith": Timing(1, 1)}
    row |= {"limbsmith portable64": Timing(20, 20), "limbsmith avx2, without ADX": Timing(30, 30)}
    assert list(slower_paths(Table("Race", "s", {"lap": row}))) == found


def test_tables_from_different_machines_say_so():
    other = replace(made_up(ROW), cpu="another CPU", peers={"Hare": "3.4"})
    records = {"x25519": made_up(ROW), "x448": other, "nist": made_up(ROW)}
    page = "".join(f"<!-- figures: {x} -->\n<!-- end -->\n" for x in ("setup", *records))
    lines = rewritten(page, records).splitlines()
    assert lines[2:6] == [
        "- `x25519`, `nist`: a CPU, with a compiler.",
        "  Peers: Hare 1.2.",
        "- `x448`: another CPU, with a compiler.",
        "  Peers: Hare 3.4.",
    ]
    captions = [line.partition(".")[0] for line in lines if line.startswith("Race")]
    assert captions[1] == "Race, in µs (`run`, on another CPU, with a compiler)"
    assert captions[0] == captions[2] == "Race, in µs (`run`)"
    assert "on 2 different machines" in charts(records)["primitives.svg"]
