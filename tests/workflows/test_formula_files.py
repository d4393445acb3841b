"""What a file of formulas may hold, and how each fault in one is reported."""

import codecs
import re
from pathlib import Path

import pytest

from limbsmith import formula as public
from limbsmith.errors import InputError
from limbsmith.fields.expressions import evaluate
from limbsmith.fields.prime import PrimeField
from limbsmith.workflows.formula_files import MAX_BYTES, contents_with, load_formulas

P = 2**255 - 19
FIELD = PrimeField(P)
HEAD = "from limbsmith.formula import *\ndef f(a, b, c: Condition):\n    t = a * b\n"


@pytest.fixture
def load(tmp_path):
    def loaded(source, prefix="fe", field=FIELD):
        path = tmp_path / "mine.py"
        path.write_bytes(source.encode() if isinstance(source, str) else source)
        return {each.formula.name: each for each in load_formulas(path, field, prefix)}

    return loaded


def refusal(load, source, **options):
    """The line, if one is named, and the cause."""
    with pytest.raises(InputError) as caught:
        load(source, **options)
    line, cause = re.fullmatch(r".*?mine\.py(?::(\d+))?: (.*)", str(caught.value)).groups()
    return line and int(line), cause


def results(loaded, **inputs):
    values = {f"in_{name}": value for name, value in inputs.items()}
    return [evaluate(node, values, P) for node in loaded.formula.outputs.values()]


def test_the_public_names_stay():
    assert public.__all__ == ["Condition", "Value", "cswap", "select"]
    assert (public.select(3, 4, False), public.select(3, 4, True)) == (3, 4)
    assert (public.cswap(3, 4, False), public.cswap(3, 4, True)) == ((3, 4), (4, 3))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("if t: pass", "cannot branch on a field value"),
        ("if c: pass", "cannot branch on a condition"),
        ("while t: pass", "cannot branch"),
        ("a and b", "cannot branch"),
        ("a or b", "cannot branch"),
        ("not c", "cannot branch"),
        ("t == 0", "cannot compare"),
        ("0 != t", "cannot compare"),
        ("a < b", "cannot compare"),
        ("min(a, b)", "cannot compare"),
        ("t in [0, 1]", "cannot compare"),
        ("t in {0, 1}", "cannot look a field value up"),
        ("[a, b][c]", "as a Python number or an index"),
        ("int(t)", "as a Python number"),
        ("range(t)", "as a Python number"),
        ("t[0]", "not a sequence"),
        ("x, y = t", "not a sequence"),
        ("a / b", "/ is not supported"),
        ("1 / b", "/ is not supported"),
        ("t %= 7", "% is not supported"),
        ("pow(t, 2, 7)", "% is not supported"),
        ("t // 2", "// is not supported"),
        ("t >> 1", ">> is not supported"),
        ("t ^ 2", "^ is not supported"),
        ("t * 0.5", "a float is not supported"),
        ("2.0 + t", "a float is not supported"),
        ("a ** b", "not supported as an exponent"),
        ("2 ** b", "not supported as an exponent"),
        ("a ** -1", "exponent is not supported"),
        ("a ** 0.5", "exponent is not supported"),
        ("a * c", "a condition is not a field value"),
        ("1 - c", "arithmetic is not supported on a condition"),
        ("select(c, a, b)", "the condition last"),
        ("select(c, a, 0)", "the condition last"),
        ("select(t, a, 0)", "the condition last"),
        ("cswap(a, b, t)", "marked `: Condition`"),
        ("Value(3)", "write a constant as an int"),
        ("t +", "syntax error"),
        ("unknown", "NameError: name 'unknown'"),
        ("raise KeyError('two\\nlines')", "KeyError"),
        ("raise OSError('two\\nlines')", "OSError: two lines"),
        ("raise SystemExit(0)", "the file exits"),
        ("f(a, b, c) if 0 else (lambda g: g(g))(lambda g: g(g))", "RecursionError"),
        ("while True: t = t + a", "too large"),
        ("t ** (1 << 10**6)", "too large"),
    ],
)
def test_a_fault_is_reported_at_its_line(load, statement, cause):
    line, said = refusal(load, f"{HEAD}    {statement}\n    return t\n")
    assert (line, cause in said) == (4, True), said


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        ("", "returns None"),
        ("a, None", "returns None"),
        ("1.5", "returns a float"),
        ("True", "returns a bool"),
        ("'t'", "returns a str"),
        ("c", "returns a Condition"),
        ("(x for x in (a, b))", "returns a generator"),
        ("{}", "returns no result"),
        ("[t] * 98", "101 parameters and results, and the limit is 100"),
        ("t ** 2**200", "201 products of 255 bits, and the limit is 200"),
        ("sum([t] * 501)", "501 operations, and the limit is 500"),
    ],
)
def test_a_wrong_result_is_reported_at_its_function(load, returned, cause):
    line, said = refusal(load, f"{HEAD}    return {returned}\n")
    assert (line, cause in said) == (2, True), said


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("", None, "no public function"),
        ("def _f(a): return a", None, "no public function"),
        ("\nimport no_such_module", 2, "ModuleNotFoundError"),
        ("import sys\nsys.exit()", 2, "the file exits"),
        ("def f(*xs): return 1", 1, "takes *xs"),
        ("\ndef mul(a): return a", 2, "fe_mul is part of every generated field"),
        ("def t(a): return a", 1, "fe_t is part"),
        ("def inv_many(a): return a", 1, "fe_inv_many is part"),
        ("def größe(a): return a", 1, "cannot name a C function"),
        ("def _g(a):\n return a / 2\ndef f(a):\n return _g(a)", 2, "/ is not"),
        ("def g(xs):\n return sum(xs)\ndef f(a):\n return g([a])", 2, "call it _g"),
        ("k = []\ndef f(a):\n k.append(a)\n return k[0] + a\ng = f", 4, "another formula"),
        ("__all__ = ['g']", None, "no attribute 'g'"),
        ("".join(f"def f{i}(): return 1\n" for i in range(65)), None, "the limit is 64"),
        (
            HEAD.replace("c: ", ": Condition, ".join(f"c{i}" for i in range(9)) + ": ")
            + "    return t",
            2,
            "9 conditions",
        ),
        (b"\x7fELF\0\0", None, "binary"),
        ("def f(a): return a".encode("utf-16"), None, "UTF-16"),
        (b"\ndef f(a): return '\xe9'", 2, "syntax error"),
        (b"#" * (MAX_BYTES + 1), None, "too large"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused(load, source, line, cause):
    found, said = refusal(load, source)
    assert (found, cause in said) == (line, True), said


@pytest.mark.parametrize("name", ["absent.py", "."])
def test_an_unreadable_file_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot read the formulas"):
        load_formulas(tmp_path / name, FIELD, "fe")


def test_a_larger_field_allows_fewer_products(load):
    source = "def f(a): return a ** 2**49"
    assert "the limit is 48" in refusal(load, source, field=PrimeField(2**521 - 1))[1]


PLAIN = 'def f(a):\n    "\u00e9"\n    return a + 1\n'


@pytest.mark.parametrize(
    "source",
    [
        codecs.BOM_UTF8 + PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("    ", "\t").rstrip(),
        f"# coding: cp1252\n{PLAIN}".encode("cp1252"),
        f"{PLAIN}if __name__ == '__main__':\n    raise SystemExit(f(1))",
    ],
)
def test_a_file_is_read_as_python_reads_it(load, source):
    (f,) = load(source).values()
    assert (results(f, a=4), f.summary) == ([5], "\u00e9")


def test_only_the_files_own_public_functions_count(load):
    source = (
        "import functools\nfrom math import prod\nfrom statistics import mean\nclass K: pass\n"
        "def b(x): return prod([x, x])\na = lambda x: x\ndef _c(x): return x\n"
    )
    assert list(load(source)) == ["b", "a"]
    assert list(load(f"{source}__all__ = ['a', 'K']")) == ["a"]


def test_a_decorated_function_counts(load):
    source = (
        "def _twice(g):\n    def wrapper(x):\n        return g(g(x))\n    return wrapper\n"
        "@_twice\ndef f(x): return x * x\n"
    )
    assert results(load(source)["f"], x=3) == [81]


def test_a_file_may_import_its_neighbour_and_change_folder(load, tmp_path):
    (tmp_path / "curve_constants.py").write_text("B = 7")
    before = Path.cwd()
    source = f"import os\nfrom curve_constants import B\nos.chdir({str(tmp_path)!r})\nf = lambda: B"
    assert (results(load(source)["f"]), Path.cwd()) == ([7], before)


@pytest.mark.parametrize("mark", ["C", "'C'", "'formula.Condition'", "C = False"])
def test_a_condition_is_known_however_it_is_marked(load, mark):
    source = f"from limbsmith.formula import select, Condition as C\ndef f(a, b, c: {mark}):\n"
    f = load(f"{source}    return select(a, b, c)")["f"]
    assert [results(f, a=3, b=4, c=c) for c in (0, 1)] == [[3], [4]]


def test_ports_get_distinct_names_that_the_prefix_cannot_make(load):
    f = load("def f(t, é): return {1: t, '1': é, 't': t}", prefix="in")["f"].formula
    assert [*f.inputs, *f.outputs] == ["in0", "in1", "out_1", "out1", "out_t"]


def test_what_is_written_twice_or_never_used_costs_nothing(load):
    f = load("def f(a, b):\n    a**9\n    return a * b + 0, 1 * b * a, a * 0 * b")["f"]
    assert f.formula.count() == 1


def test_the_planner_judges_by_the_formulas_that_it_can_afford(load):
    loaded = load("def long(a): return a ** 2**40\ndef short(a): return a ** 5")
    assert contents_with(list(loaded.values()), FIELD).unjudged == ("long",)
