"""The amalgamation on a small library, whose files clash in every way."""

import subprocess

import pytest

from amalgamate import printing
from amalgamate.files import AmalgamationError, Library
from amalgamate.renaming import Renaming
from amalgamate.selection import select
from support.tools import tool

FILES = {
    "include/limbsmith.h": """#ifndef LIMBSMITH_H
#define LIMBSMITH_H

#define LIMBSMITH_ONE_BYTES 1
int limbsmith_one(void);

#define LIMBSMITH_TWO_BYTES 2
int limbsmith_two(void);

#endif
""",
    "generated/targets.h": "",
    "src/shared.h": """#ifndef SHARED_H
#define SHARED_H
#define SCALE 1000
struct box { int value; };
int limbsmith_open(const struct box *box);
#endif
""",
    "src/shared.c": """#include "shared.h"
int limbsmith_open(const struct box *box) { return SCALE * box->value; }
""",
    "src/width.h": """#ifndef WIDTH_H
#define WIDTH_H
#if defined(WIDE)
typedef char word[8];
#else
typedef char word[4];
#endif
#endif
""",
    "src/instance.h": "static int NAME(get)(void) { return STEP; }\n",
    "src/one.c": """#include "limbsmith.h"
#include "shared.h"
#define WIDE
#include "width.h"
#define NAME(name) fast_##name
#define INSTANCE "instance.h"
enum { STEP = 10 };
#include INSTANCE
struct pair { int a; };
static int tentative;
static const struct box value = {.value = 1};
int limbsmith_one(void)
{
    return limbsmith_open(&value) + fast_get() + (int)sizeof(word) + tentative;
}
""",
    "src/two.c": """#include "limbsmith.h"
#include "width.h"
#define NAME(name) fast_##name
enum { SCALE = 100, STEP = 20 };
#include "instance.h"
struct pair { long a, b; };
static int tentative = 1, (*value)(void) = fast_get;
int limbsmith_two(void) { return SCALE + value() + (int)sizeof(word) + tentative; }
""",
}
MAIN = """#include "limbsmith.h"
int main(void) { return limbsmith_one() != 1018 || limbsmith_two() != 125; }
"""


def library_in(folder, **changed):
    for name, text in (FILES | {f"src/{name}.c": text for name, text in changed.items()}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return Library(folder)


def works(folder):
    library = library_in(folder)
    selection = select(library, ())
    (folder / "limbsmith.h").write_text(selection.header)
    (folder / "limbsmith.c").write_text(printing.source(library, selection))
    (folder / "main.c").write_text(MAIN)
    command = [tool("cc"), "-Wall", "-Wextra", "-Werror", "limbsmith.c", "main.c"]
    built = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return built.returncode == 0 and subprocess.call(folder / "a.out") == 0


def test_each_file_keeps_its_own_names_and_macros(tmp_path):
    assert works(tmp_path)


@pytest.mark.parametrize(
    "fault",
    [
        (Renaming, "new_names", lambda self, file: {}),
        (Renaming, "with_safe_members", lambda self, text: text),
        (Library, "_is_self_contained", lambda self, header: True),
    ],
    ids=lambda fault: fault[1],
)
def test_the_small_library_needs_every_measure(fault, monkeypatch, tmp_path):
    monkeypatch.setattr(*fault)
    assert not works(tmp_path)


def test_a_primitive_brings_what_it_calls(tmp_path):
    library = library_in(tmp_path)
    for name, units in (("one", ["src/one.c", "src/shared.c"]), ("two", ["src/two.c"])):
        selection = select(library, [name])
        assert [unit.name for unit in selection.units] == units
        assert selection.header.count("_BYTES") == selection.header.count(f"limbsmith_{name}(") == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('#pragma GCC target("avx2")', "in src/two.c would reach other files"),
        ('#include "absent.h"', "src/two.c includes absent.h, which is not in the library"),
    ],
)
def test_what_cannot_be_joined_is_refused(line, message, tmp_path):
    library = library_in(tmp_path, two=f"{line}\n{FILES['src/two.c']}")
    with pytest.raises(AmalgamationError, match=message):
        printing.source(library, select(library, ()))
