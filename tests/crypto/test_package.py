"""What holds for every module of limbsmith.crypto: names, types, sizes and the way in."""

import ast
import copy
import gc
import inspect
import pickle
import re
import sys
from importlib import metadata
from pathlib import Path

import pytest

from limbsmith import crypto
from limbsmith.crypto import _native, ed25519, p256, poly1305, sntrup761, x25519
from support.tools import ROOT, run, tool

MODULES = {name: m for name in crypto.__all__ if inspect.ismodule(m := getattr(crypto, name))}
HEADER = (ROOT / "lib/include/limbsmith.h").read_text()
STUB = ast.parse(Path(crypto.__file__).with_name("_native.pyi").read_text())
KEY = bytes(range(32))


def test_the_library_and_the_package_have_one_version():
    assert crypto.version() == metadata.version("limbsmith")


def test_importing_loads_nothing_but_the_bindings():
    """An editable install finds the package through importlib."""
    before = "import importlib.machinery, importlib.util, sys, typing; old = {*sys.modules}"
    script = f"{before}; import limbsmith.crypto; print(*set(sys.modules) - old)"
    ours = {f"limbsmith.crypto.{name}" for name in (*MODULES, "_native")}
    assert set(run(sys.executable, "-c", script).split()) == {
        "limbsmith",
        "limbsmith.crypto",
        *ours,
    }


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF")
def test_the_extension_exports_only_its_entry():
    symbols = run(tool("nm"), "-D", "--defined-only", _native.__file__)
    assert symbols.split()[2::3] == ["PyInit__native"]


def test_every_size_and_batch_of_the_header_is_there():
    sizes = {
        (name.lower(), size): int(value)
        for name, size, value in re.findall(r"LIMBSMITH_([A-Z\d]+)_(\w+_BYTES) (\d+)", HEADER)
    }
    # Python keeps these two inside objects.
    del sizes["ed25519", "SECRET_BYTES"], sizes["poly1305", "STATE_BYTES"]
    assert sizes == {
        (name, size): getattr(module, size)
        for name, module in MODULES.items()
        for size in module.__all__
        if size.isupper()
    }
    for name, kind in re.findall(r"limbsmith_([a-z\d]+)_(\w*)batch\(", HEADER):
        assert f"{kind or 'exchange_'}batch" in MODULES[name].__all__


def declared(name):
    """The members of a class of the stub, with those that it inherits."""
    (node,) = (each for each in STUB.body if getattr(each, "name", None) == name)
    members = {}
    for base in node.bases:
        members |= declared(base.id)
    own = (each for each in node.body if not isinstance(each, ast.Expr))
    return members | {getattr(each, "name", None) or each.target.id: each for each in own}


def assert_matches(function, node):
    """Its documented signature is that of the stub, and its keywords are the ones that it reads."""
    parameters = inspect.signature(function).parameters.values()
    positional = [each.name for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
    options = {each.name: each.default for each in parameters if each.kind == each.KEYWORD_ONLY}
    stub = node.args
    assert function.__doc__
    assert positional == [each.arg for each in stub.args[1:]]
    assert options == {
        a.arg: d.value for a, d in zip(stub.kwonlyargs, stub.kw_defaults, strict=True)
    }
    if positional:
        with pytest.raises(TypeError, match=r"must be .*, not float"):
            function(**dict.fromkeys(positional, 0.5), **options)


@pytest.mark.parametrize("name", MODULES)
def test_the_stub_and_the_module_match_the_extension(name):
    module, native = MODULES[name], getattr(_native, name)
    (kind,) = (
        x.annotation.id for x in STUB.body if isinstance(x, ast.AnnAssign) and x.target.id == name
    )
    members = declared(kind)
    assert set(members) == {
        n for n, x in vars(native).items() if n[0] != "_" and type(x) is not type
    }
    assert set(members) == {n for n in module.__all__ if type(getattr(module, n)) is not type}
    for member, node in members.items():
        found = getattr(module, member)
        assert found is getattr(native, member)
        if isinstance(node, ast.FunctionDef):
            assert_matches(found, node)
            assert pickle.loads(pickle.dumps(found)) is found


@pytest.mark.parametrize("kind", [ed25519.SigningKey, poly1305.Poly1305])
def test_the_stub_matches_the_classes(kind):
    members = declared(kind.__name__)
    assert_matches(kind, members.pop("__new__"))
    assert set(members) == {name for name in vars(kind) if name[0] != "_"}
    for name, node in members.items():
        if callable(method := getattr(kind(KEY), name)):
            assert_matches(method, node)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: poly1305.mac(b""), r"mac\(\) is missing the argument 'key'"),
        (lambda: poly1305.mac(b"", KEY, KEY), "takes 2 positional arguments, not 3"),
        (lambda: poly1305.mac(b"", KEY, key=KEY), "multiple values for argument 'key'"),
        (lambda: poly1305.mac(b"", secret=KEY), "unexpected keyword argument 'secret'"),
        (lambda: x25519.public_batch([], 2), "takes 1 positional argument, not 2"),
        (lambda: x25519.keypair(rng=KEY), "rng must be callable"),
    ],
)
def test_wrong_arguments_are_named(call, cause):
    with pytest.raises(TypeError, match=cause):
        call()


def test_keywords_go_in_any_order():
    peer = x25519.public(bytes(32))
    assert x25519.exchange(peer=peer, secret=KEY) == x25519.exchange(KEY, peer)


def test_a_source_of_randomness_is_used_and_its_failures_come_through():
    assert x25519.keypair(rng=lambda n: KEY[:n]) == (x25519.public(KEY), KEY)
    assert x25519.keypair(rng=None) != x25519.keypair(rng=None)
    public, _ = sntrup761.keypair()
    with pytest.raises(ZeroDivisionError):
        sntrup761.encapsulate(public, rng=lambda n: n // 0)
    with pytest.raises(ValueError, match="what rng gives must be 3044 bytes, not 32"):
        sntrup761.keypair(rng=lambda n: KEY)
    with pytest.raises(ValueError, match="rng gave nothing that makes a key"):
        p256.keypair(rng=bytes)


def test_a_signing_key_can_be_copied_pickled_and_subclassed():
    class Key(ed25519.SigningKey):
        pass

    key = ed25519.SigningKey(KEY)
    for other in (copy.deepcopy(key), pickle.loads(pickle.dumps(key)), Key(seed=KEY)):
        assert other.sign(b"") == key.sign(b"")
    assert type(Key.generate()) is Key


def test_calls_leak_no_object():
    def calls():
        key = ed25519.SigningKey(bytearray(KEY))
        x25519.exchange_batch([KEY] * 2, bytearray(x25519.keypair(rng=bytes)[0] + bytes(32)))
        poly1305.Poly1305(KEY).copy().finalize()
        try:
            ed25519.verify(bytearray(key.sign(bytearray(1))), memoryview(b""), key.public)
        except ValueError:
            sntrup761.keypair_batch(1)

    def blocks_after(times):
        for _ in range(times):
            calls()
        # The cache holds on to the names of attributes that were looked up.
        sys._clear_type_cache()
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(1)
    assert blocks_after(100) - before < 50
