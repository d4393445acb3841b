"""What the manual points to is there, and nothing is left that it should point to."""

import re

import pytest

from docs.pages import PAGES, ROOT, blocks, broken_links, links, spans
from docs.stand_ins import is_module, make_targets

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
SOURCE = ROOT / "src/limbsmith"


def is_missing(span):
    """A make target, a module, or a path from the top of the checkout or of the package."""
    if target := re.match(r"make ([a-z][\w-]*)", span):
        return target[1] not in make_targets()
    if module := re.match(r"python -m ((?:bench|limbsmith)\.[a-z][\w.]*)", span):
        return not is_module(module[1])
    path = re.fullmatch(r"(\.?[a-z]+)/[a-z0-9_./-]+", span)
    if not path or path[1] == "build" or re.search(r"\.(so|a)\b", span):
        return False
    tops = [top for top in (ROOT, SOURCE) if (top / path[1]).is_dir()]
    return bool(tops) and not any((top / span).exists() for top in tops)


@every_page
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


@every_page
def test_the_files_and_commands_that_a_page_names_exist(page):
    assert list(filter(is_missing, spans(page))) == []


def test_broken_references_are_caught(tmp_path):
    (tmp_path / "other.md").write_text("# The `fe_t` type, again\n```sh\n# a comment\n```\n")
    page = tmp_path / "page.md"
    page.write_text(
        "# Top\n[a](#top) [b](other.md#the-fe_t-type-again) [c](https://example.org) `x[i](j)`\n"
        "[d](gone.md) [e](other.md#a-comment) [f](#bottom) ![g](gone.svg)\n"
        "`make test` `make tset` `python -m bench.demo` `python -m bench.gone`\n"
        "`lib/kernels.toml` `lib/gone.toml` `targets/gone.py` `out/fe.c`\n"
    )
    assert broken_links(page) == ["gone.md", "other.md#a-comment", "page.md#bottom", "gone.svg"]
    gone = ["make tset", "python -m bench.gone", "lib/gone.toml", "targets/gone.py"]
    assert list(filter(is_missing, spans(page))) == gone


def test_the_readme_lists_every_page():
    readme = ROOT / "README.md"
    assert set(PAGES) - {file for file, _ in links(readme)} <= {readme}


def test_something_runs_every_program_in_examples():
    tests = (file.read_text() for file in ROOT.glob("tests/**/test_*.py"))
    shells = (block.text for page in PAGES for block in blocks(page) if block.language == "sh")
    text = "".join([*tests, *shells])
    programs = [*ROOT.glob("examples/**/*.c"), *ROOT.glob("examples/**/*.py")]
    named = {file: rf'(examples/[\w/]*|EXAMPLES / "){re.escape(file.name)}' for file in programs}
    assert programs
    assert [file.name for file, name in named.items() if not re.search(name, text)] == []
