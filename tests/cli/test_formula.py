import json
import re
import shlex

from support.tools import ROOT, limbsmith, run, tool

PINS = shlex.split("--limbs 3 --reduction fold-carried --product comba --carries sequential")
SOURCE = """
def map1(a, b): return a * b + a
def portable32_mul(a): return a - 1
"""


def test_the_command_in_the_header_gives_the_same_bytes(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    options = ("-t", "portable64", "-t", "portable32", *PINS, "--formula", tmp_path / "mine.py")
    done = limbsmith("gen", "2^61-1", *options, "-o", tmp_path / "a", env={"PYTHONHASHSEED": "1"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "formulas: fe_map1, fe_portable32_mul\n" in done.stdout
    command = shlex.split(re.search(r"`limbsmith (.*?)`", (tmp_path / "a/fe.h").read_text())[1])
    assert limbsmith(*command, cwd=tmp_path, env={"PYTHONHASHSEED": "2"}).returncode == 0
    for name in ("fe.c", "fe.h"):
        assert (tmp_path / name).read_bytes() == (tmp_path / "a" / name).read_bytes()
    # Private functions had both of those names.
    run(tool("gcc"), "-Wall", "-Wextra", "-Werror", "-fsyntax-only", tmp_path / "fe.c")


def test_a_fault_is_one_message_and_changes_no_file(tmp_path):
    (tmp_path / "mine.py").write_text("def f(a):\n    return a / 2\n")
    (tmp_path / "fe.h").write_text("old")
    done = limbsmith("gen", "2^61-1", "--formula", "mine.py", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(r"limbsmith: mine\.py:2: / is not supported.*\n", done.stderr)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fe.h", "mine.py"]
    assert (tmp_path / "fe.h").read_text() == "old"


def test_a_saved_plan_takes_even_the_longest_formula(tmp_path):
    plan, file = ROOT / "tests/plan/format1.json", tmp_path / "mine.py"
    file.write_text("def longest(a, b): return sum([a * b, a * a, *[b] * 497])")
    done = limbsmith("gen", "2^130-5", "--plan", plan, "--formula", file, "-o", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "\nvoid fe_longest(" in (tmp_path / "fe.c").read_text()


def test_explain_costs_each_formula(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    options = ("-t", "portable64", "--json", *PINS, "--formula", tmp_path / "mine.py")
    costs = json.loads(limbsmith("explain", "2^61-1", *options).stdout)["modelled_costs"]
    assert costs["map1"]["multiplications"] >= costs["mul"]["multiplications"] > 0
    assert costs["portable32_mul"]["multiplications"] == 0
