import re
import shlex
import sys

import pytest

from support.tools import limbsmith, tool

# A compiler that edits the end of one function on its way through.
SABOTEUR = """
import os, sys
compiler, function, fault, *arguments = sys.argv[1:]
for path in (a for a in arguments if a.endswith("/field.c")):
    text = open(path).read()
    end = text.index("\\n}", text.index(f"void timed_field_{function}("))
    open(path, "w").write(text[:end] + fault + text[end:])
os.execv(compiler, [compiler, *arguments])
"""


@pytest.mark.longer
def test_gen_reproduces_the_first_of_the_ranking(tmp_path):
    strict = "-O2 -std=c11 -Wall -Wextra -Werror"
    done = limbsmith("tune", "2^130-5", "-o", "new/plan.json", "--cflags", strict, cwd=tmp_path)
    assert done.returncode == 0
    assert done.stderr == "Planning\nProving\nCompiling\nTiming\nProving the winner\n"
    assert re.search("measured +median +modelled", done.stdout)
    ranked = re.findall(r"^ *\d+ .*  (\d+ \w+ limbs .*)$", done.stdout, re.MULTILINE)
    assert len(set(ranked)) == len(ranked) > 1
    again = limbsmith("gen", "2^130-5", "--plan", "new/plan.json", cwd=tmp_path)
    assert f": {ranked[0]}; proved" in again.stdout


@pytest.mark.parametrize(
    ("function", "fault", "report"),
    [
        ("mul", "r->opaque[1] ^= 1;", "wrong answer in mul"),
        ("sqr", "r->opaque[0] ^= 2;", "wrong answer in sqr"),
        ("sqr", "__builtin_trap();", "crashed"),
        ("mul", "not C", "error"),
    ],
)
def test_faulty_code_is_not_timed_and_the_old_plan_stays(function, fault, report, tmp_path):
    (tmp_path / "cc.py").write_text(SABOTEUR)
    (tmp_path / "plan").write_text("old")
    compiler = shlex.join([sys.executable, str(tmp_path / "cc.py"), tool("cc"), function, fault])
    arguments = ("2^127-1", "-t", "portable64", "--limbs", "3", "--cc", compiler, "-o", "plan")
    done = limbsmith("tune", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert report in done.stderr
    assert not re.search("Timing|Traceback", done.stderr)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cc.py", "plan"]
    assert (tmp_path / "plan").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "plan", "--cc", "no-such-compiler"], "no C compiler"),
        (["-o", "plan", "--cflags", "-fno-such-flag"], "does not work with these flags"),
        (["-o", "plan", "--cflags", "-c"], "do not run here"),
        (["-o", "file/plan"], "is not a folder"),
        (["-o", "folder"], "not a writable file"),
        (["-o", "."], "is a folder"),
    ],
)
def test_obstacles_are_found_ahead_of_planning(arguments, cause, tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    done = limbsmith("tune", "2^130-5", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "plan").exists()
