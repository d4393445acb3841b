"""Each kind of change is planted, and must be named or let pass."""

import copy
import struct
import sys
from types import ModuleType

import click
import pytest

from limbsmith.cli.grammar import LIMBSMITH, names
from limbsmith.targets import TARGETS
from surface import c, cmake, commands, environment, outputs, python
from surface.records import compare, read, record

HEADER = """
#include <stdint.h>
#define MY_VERSION "1"
#define MY_BYTES (2 * 16)
typedef int (*my_rng)(void *ctx);
typedef struct { uint64_t opaque[MY_BYTES]; } my_state;
__attribute__((visibility("default"))) int my_mac(uint8_t tag[16], const uint8_t *msg,
                                                  const uint8_t *key, unsigned long);
"""
MODULE = """
__all__ = ["BYTES", "Bad", "Key", "exchange"]
BYTES = 32
def exchange(secret, /, peer, size=1, *, threads=None): ...
class Bad(ValueError): ...
class Key:
    def __init__(self, seed): ...
    @classmethod
    def generate(cls, rng): ...
    @property
    def public(self): ...
    def __len__(self): ...
"""
PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(my C)
option(MY_EXTRA "" OFF)
set(MY_PARTS all CACHE STRING "")
add_library(my SHARED my.c)
set_target_properties(my PROPERTIES SOVERSION 0)
add_library(my::my ALIAS my)
install(TARGETS my EXPORT my)
install(EXPORT my NAMESPACE my:: DESTINATION lib/cmake)
install(FILES my.c DESTINATION share)
"""


def broken(before, after):
    """The names of the items that the messages complain of."""
    return sorted(message.split(": ")[1] for message in compare(before, after).broken)


def planted(text, old, new):
    assert old in text
    return text.replace(old, new)


def header_items(text, folder):
    (folder / "my.h").write_text(text)
    return c.items(folder / "my.h", "my_", folder)


def module_of(text):
    module = ModuleType("my")
    exec(text, vars(module))
    return module


@pytest.fixture(scope="module")
def header(tmp_path_factory):
    return header_items(HEADER, tmp_path_factory.mktemp("header"))


@pytest.mark.parametrize(
    ("old", "new", "items"),
    [
        ("my_mac", "my_tag", ["my_mac"]),
        ("int my_mac", "void my_mac", ["my_mac"]),
        ("const uint8_t *msg", "uint8_t *msg", ["my_mac"]),
        ("tag[16]", "tag[32]", ["my_mac"]),
        ("unsigned long", "unsigned short", ["my_mac"]),
        ("*msg,\n" + " " * 50 + "const uint8_t *key", "*key, const uint8_t *msg", ["my_mac"]),
        ("void *ctx", "void *ctx, int n", ["my_rng"]),
        ("2 * 16", "2 * 17", ["MY_BYTES", "my_state"]),
        ("uint64_t opaque[MY_BYTES]", "uint8_t opaque[8 * MY_BYTES]", ["my_state"]),
        ("*msg", "*message", []),
        ("(2 * 16)", "0x20", []),
        ('"1"', '"2"', []),
    ],
)
def test_a_header(old, new, items, header, tmp_path):
    assert broken(header, header_items(planted(HEADER, old, new), tmp_path)) == items


def test_a_name_without_the_prefix_is_refused(tmp_path):
    with pytest.raises(AssertionError, match="helper"):
        header_items(HEADER + "static inline int helper(void) { return 0; }", tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "item"),
    [
        (', "exchange"', "", "exchange"),
        ("peer", "public", "exchange"),
        ("/, peer", "peer, /", "exchange"),
        ("size=1, *", "*, size=1", "exchange"),
        ("peer, size", "peer, flags=0, size", "exchange"),
        ("size=1", "size=2", "exchange"),
        ("threads=None", "threads", "exchange"),
        ("threads=None", "threads=None, context", "exchange"),
        (", *, threads=None", "", "exchange"),
        ("32", "33", "BYTES"),
        ("ValueError", "Exception", "Bad"),
        ("seed", "secret", "Key()"),
        ("cls, rng", "cls", "Key.generate"),
        ("    @property\n", "", "Key.public"),
        ("__len__", "_length", "Key.__len__"),
        ("secret, /", "key", None),
        ("*, threads=None", "threads=None, *, out=None", None),
        ("cls, rng", "cls, rng=None", None),
        ("ValueError", "UnicodeError", None),
    ],
)
def test_a_module(old, new, item):
    before, after = (python.items([module_of(x)]) for x in (MODULE, planted(MODULE, old, new)))
    assert broken(before, after) == [f"my.{item}"] * bool(item)
    assert item or compare(before, after).new


def test_a_c_function_is_known_by_its_text_signature():
    module = module_of("__all__ = ['unpack']")
    module.unpack = struct.unpack_from
    assert python.items([module])["my.unpack"] == "def(format, /, buffer, offset=0)"
    module.unpack = sys.getsizeof
    with pytest.raises(AssertionError, match=r"my\.unpack has no signature"):
        python.items([module])


def test_an_import_that_shows_is_found():
    assert python.exposed(module_of(MODULE + "import os\nimport sys as _sys")) == ["my.os"]


@pytest.mark.parametrize(
    ("flag", "attribute", "value", "items"),
    [
        ("--name", "opts", ["--prefix"], ["limbsmith gen --name"]),
        ("--output", "opts", ["--output"], ["limbsmith gen -o"]),
        ("--name", "default", "gf", ["limbsmith gen --name"]),
        ("--target", "multiple", False, ["limbsmith gen --target"]),
        ("--radix", "type", click.INT, ["limbsmith gen --radix"]),
        ("--plan", "required", True, ["limbsmith gen"]),
        ("--name", "opts", ["--name", "-n"], []),
    ],
)
def test_an_option(flag, attribute, value, items, monkeypatch):
    before, gen = commands.items(), LIMBSMITH.commands["gen"]
    params = [copy.copy(each) for each in gen.params]
    setattr(next(each for each in params if flag in each.opts), attribute, value)
    monkeypatch.setattr(gen, "params", params)
    assert broken(before, commands.items()) == items


def test_a_command_a_target_and_a_method(monkeypatch):
    before = commands.items()
    monkeypatch.setattr(LIMBSMITH, "commands", dict(LIMBSMITH.commands))
    del LIMBSMITH.commands["selftest"]
    monkeypatch.setattr("limbsmith.targets.TARGETS", {x: None for x in TARGETS if x != "z14"})
    monkeypatch.setattr(names, "ring_products", lambda: ["ntt"])
    gone = {"limbsmith selftest", "targets z14", "products published"}
    assert gone <= set(broken(before, commands.items()))


def test_json():
    before = outputs.shape([{"modulus": "7", "rows": [{"cost": 1}], "cycles": {"zen3": 1}}])
    after = outputs.shape([{"modulus": 7, "rows": [{"price": 1}], "cycles": {"zen5": 1.5}}])
    assert broken(before, after) == [".modulus", ".rows[].cost"]


def test_variables(tmp_path):
    (tmp_path / "a.c").write_text('char *cap = getenv("IN_C");')
    (tmp_path / "b.py").write_text('os.environ.get("DIRECT"), os.environ["INDEXED"], "OTHER"')
    (tmp_path / "c.py").write_text('NAME = "INDIRECT"\nos.getenv(NAME)')
    assert set(environment.items([tmp_path])) == {"IN_C", "DIRECT", "INDEXED", "INDIRECT"}


@pytest.mark.longer
def test_a_cmake_project(tmp_path):
    changes = {"OFF": "ON", "MY_PARTS": "MY_ONLY", "SOVERSION 0": "SOVERSION 1", "my::": "our::"}
    changes["share"] = "src"
    after = PROJECT
    for old, new in changes.items():
        after = planted(after, old, new)
    found = []
    for name, text in (("before", PROJECT), ("after", after)):
        (tmp_path / name / "build").mkdir(parents=True)
        (tmp_path / name / "my.c").touch()
        (tmp_path / name / "CMakeLists.txt").write_text(text)
        found.append(cmake.items(tmp_path / name, tmp_path / name / "build"))
    assert broken(*found) == [
        "FetchContent target my::my",
        "find_package target my::my",
        "installs lib/libmy.so.0",
        "installs share/my.c",
        "option MY_EXTRA",
        "option MY_PARTS",
        "soname libmy.so.0",
    ]


def test_recording_adds_but_never_drops(tmp_path):
    path = tmp_path / "part.txt"
    assert record(path, {"f": "def(a)", "avx2": ""}).new == ["f: def(a)", "avx2"]
    grown = {"f": "def(a, b=1)", "avx2": "", "g": "def()"}
    assert len(record(path, grown).new) == 2
    assert read(path) == grown
    assert record(path, {"f": "def(a, b=1)", "g": "def()", "h": ""}).broken == ["removed: avx2"]
    assert record(path, grown | {"f": "def(a)"}).broken == [
        "changed: f: was `def(a, b=1)`, is `def(a)`"
    ]
    assert read(path) == grown
