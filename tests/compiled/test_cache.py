"""The cache of `limbsmith.compile`, under damage, races and a missing compiler.

Most tests count the builds that are asked for, and answer each with a library that was built once.
"""

import os
import pickle
import shlex
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import limbsmith
from limbsmith.compiled import building, cache, loading
from limbsmith.compiled.records import Request
from limbsmith.fields.parser import parse_any
from limbsmith.plan.ring_files import ring_plan_text
from limbsmith.targets import TARGETS
from limbsmith.toolchain import host
from support.tools import run, tool

P = 2**31 - 1
RING = "GF(7)[x]/(x^2 + 1)"
USE = (
    "import limbsmith, sys; f = limbsmith.compile('2^31 - 1', target='portable64'); "
    "assert f.mul([2, -3], [5, 7]) == [10, 2**31 - 22]; print(*sys.modules)"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Where entries go. The home and temporary folders are the test's own too."""
    for name in ("HOME", "TMPDIR"):
        (tmp_path / f"my {name}").mkdir()
        monkeypatch.setenv(name, str(tmp_path / f"my {name}"))
    monkeypatch.setattr(tempfile, "tempdir", os.environ["TMPDIR"])
    monkeypatch.setenv("LIMBSMITH_CACHE", str(tmp_path / "my cache"))
    for name in ("CC", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "my cache" / "fields"


@pytest.fixture
def builds(compiled, monkeypatch):
    compiled(P, target="portable64")
    built = cache.Cache(compiled.folder, "cc").find(Request("2^31 - 1", "portable64", None))
    jobs = []
    monkeypatch.setattr(building, "build", lambda job, *_: jobs.append(job) or built)
    return jobs


def use(field="2^31 - 1", target="portable64"):
    """As a new process would."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "_fields", {})
        f = limbsmith.compile(field, target=target)
    assert f.mul([2, -3], [5, 7]) == [10, P - 21]
    return f


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return shlex.quote(str(path))


def test_a_hit_needs_no_compiler_and_no_generator(builds):
    use()
    for environment in ({}, {"PATH": "", "CC": "absent"}):
        modules = set(run(sys.executable, "-c", USE, env=environment).split())
        assert not modules & {"z3", "flint", "limbsmith.workflows", "limbsmith.prove"}


def test_every_spelling_shares_a_build(builds, monkeypatch):
    use("0x7fffffff"), use(P), use("2**31-1", " Portable64")
    monkeypatch.setenv("PATH", "")
    use("2147483647")
    assert len(builds) == 1


def test_a_process_loads_a_field_once(builds):
    f = limbsmith.compile(P, target="portable64")
    assert limbsmith.compile(P, target="portable64") is f
    assert pickle.loads(pickle.dumps(f)) is f


def test_a_pickle_serves_another_process(builds):
    code = f"import pickle; print(pickle.loads({pickle.dumps(use())}).sqr([9]))"
    assert run(sys.executable, "-c", code) == "[81]\n"


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: patch.setenv("CC", "cc -g"),
        lambda patch: patch.setattr(cache, "cpu_flags", lambda: frozenset({"other"})),
        lambda patch: patch.setattr(cache, "architecture", lambda: "other"),
        lambda patch: patch.setattr(cache, "_generator_digest", lambda: "other"),
    ],
)
def test_what_changes_the_code_changes_the_key(builds, monkeypatch, change):
    use()
    change(monkeypatch)
    use(), use()
    assert len(builds) == 2


def test_the_generators_digest_follows_its_source(tmp_path, monkeypatch):
    (tmp_path / "package" / "emit").mkdir(parents=True)
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "package" / "compiled" / "cache.py"))
    digests = set()
    for name, text in (("a.py", "1"), ("a.py", "2"), ("b.c", "3")):
        (tmp_path / "package" / "emit" / name).write_text(text)
        digests.add(cache._generator_digest.__wrapped__())
    assert len(digests) == 3


def flip(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 1
    path.write_bytes(data)


def swap(path, make):
    path.rename(path.parent.parent / "moved")
    make(path)


def another_fields(path):
    use(target="portable32")
    shutil.copy(next(each for each in path.parent.iterdir() if each != path), path)


def give_away(path):
    if os.geteuid():
        pytest.skip("only root can give a file to another user")
    os.chown(path, 12345, -1)


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "longer": lambda path: path.write_bytes(path.read_bytes() + b"\0"),
    "digest": lambda path: flip(path, 0),
    "description": lambda path: flip(path, 50),
    "library": lambda path: flip(path, -5000),
    "another field's": another_fields,
    "folder": lambda path: swap(path, lambda at: (at / "inner").mkdir(parents=True)),
    "pipe": lambda path: swap(path, os.mkfifo),
    "link": lambda path: swap(path, lambda at: at.symlink_to("../moved")),
    "writable by others": lambda path: path.chmod(0o666),
    "another user's": give_away,
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_entry_is_built_again(builds, folder, kind):
    use()
    loaded, (entry,) = use(), folder.iterdir()
    DAMAGE[kind](entry)
    builds.clear()
    use(), use()
    assert len(builds) == 1
    assert loaded.sqr([3]) == [9]


def test_the_cache_is_private_and_tidy(builds, folder):
    mask = os.umask(0)
    try:
        use()
    finally:
        os.umask(mask)
    paths = (folder.parent, folder, *folder.iterdir())
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o700, 0o600]
    assert not os.listdir(os.environ["TMPDIR"])  # noqa: PTH208


@pytest.mark.parametrize("expose", [lambda path: path.chmod(0o777), give_away])
def test_a_folder_that_others_can_write_is_ignored(builds, folder, expose):
    use()
    expose(folder)
    with pytest.warns(UserWarning, match="ignores the cache"):
        use(), use()
    assert len(builds) == 2


def test_the_folder_follows_the_environment(builds, tmp_path, monkeypatch):
    def holds_an_entry(path):
        use()
        return len(list(path.iterdir())) == 1

    home, spare = Path.home(), Path(os.environ["TMPDIR"], f"limbsmith-{os.geteuid()}")
    monkeypatch.delenv("LIMBSMITH_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    assert holds_an_entry(tmp_path / "xdg/limbsmith/fields")
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    assert holds_an_entry(home / ".cache/limbsmith/fields")
    shutil.rmtree(home)
    assert holds_an_entry(spare)
    assert not home.exists()
    (tmp_path / "file").touch()
    monkeypatch.setenv("LIMBSMITH_CACHE", str(tmp_path / "file" / "cache"))
    assert holds_an_entry(spare)
    assert len(builds) == 3


def test_it_works_with_no_folder_for_a_cache(builds, folder):
    folder.parent.touch()
    Path(os.environ["TMPDIR"], f"limbsmith-{os.geteuid()}").touch()
    with pytest.warns(UserWarning, match="ignores the cache"):
        use()


def test_threads_build_once(builds):
    with ThreadPoolExecutor(8) as pool:
        fields = set(pool.map(lambda _: limbsmith.compile(P, target="portable64"), range(8)))
    assert len(fields) == len(builds) == 1


@pytest.mark.longer
def test_processes_build_once_even_after_one_was_killed(tmp_path, monkeypatch, folder):
    log, fuse = tmp_path / "log", tmp_path / "fuse"
    body = f"""if rm '{fuse}' 2>/dev/null; then kill -9 $PPID; exit 1; fi
        echo "$@" >>'{log}'; exec {tool("cc")} "$@" -O0"""
    monkeypatch.setenv("CC", script(tmp_path / "my cc", body))
    command = [sys.executable, "-c", USE]
    fuse.touch()
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: run(*command), range(3)))
    assert log.read_text().count("fe.c") == 1
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (None, "no C compiler 'absent'.* CC"),
        ("echo out of order >&2; exit 1", "(?s)set CC.*out of order"),
        ("exit 0", "made no library; set CC"),
        ('for last; do :; done; echo text >"$last"', "does not load.*CC"),
    ],
)
def test_a_useless_compiler_is_named_before_planning(tmp_path, monkeypatch, folder, body, cause):
    monkeypatch.setenv("CC", script(tmp_path / "cc", body) if body else "absent")
    monkeypatch.setattr(building, "generate", lambda *_: pytest.fail("it planned"))
    with pytest.raises(limbsmith.CompileError, match=cause):
        use()
    assert not list(folder.iterdir())


@pytest.mark.parametrize("command", ["cc", "absent"])
@pytest.mark.parametrize(
    ("field", "options", "cause"),
    [
        (2**31 + 1, {}, "composite"),
        (-7, {}, "not prime"),
        ("", {}, "empty"),
        (P, {"target": "avx3"}, "unknown target"),
        (P, {"target": "mips32-ise"}, "cannot run the target"),
        (RING, {"target": "mips32-ise"}, "cannot run the target"),
        (P, {"plan": "absent.json"}, "cannot use the plan 'absent.json'"),
        (P, {"plan": __file__}, "cannot use the plan"),
    ],
)
def test_bad_requests_are_refused(monkeypatch, command, field, options, cause):
    monkeypatch.setenv("CC", command)
    with pytest.raises(ValueError, match=cause):
        limbsmith.compile(field, **options)


def test_a_field_is_text_or_an_integer():
    with pytest.raises(TypeError, match="not float"):
        limbsmith.compile(2.0**31 - 1)


def test_code_for_a_better_cpu_is_never_loaded(compiled, monkeypatch):
    best = compiled("2^89 - 1").target
    if not TARGETS[best].cpu_flags:
        pytest.skip("the native target asks nothing of the CPU")
    monkeypatch.setenv("LIMBSMITH_CACHE", str(compiled.folder))
    monkeypatch.setattr(loading, "link", lambda *_: pytest.fail("it was loaded"))
    for module in (host, cache):
        monkeypatch.setattr(module, "cpu_flags", frozenset)
    with pytest.raises(limbsmith.InputError, match="cannot run the target"):
        use("2^89 - 1", best)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(limbsmith.CompileError, match="not in the cache"):
        use("2^89 - 1", None)


@pytest.mark.longer
def test_a_plan_gives_the_target_and_counts_by_its_contents(tmp_path):
    plan = tmp_path / "plan.json"
    for target in ("portable32", "portable64"):
        plan.write_text(ring_plan_text(parse_any(RING), TARGETS[target], "schoolbook", ()))
        ring = limbsmith.compile(RING, plan=plan)
        assert (ring.target, ring.sqr([[0, 1]])) == (target, [[6, 0]])
    with pytest.raises(ValueError, match="for the target portable64, not portable32"):
        limbsmith.compile(RING, plan=plan, target="portable32")
    with pytest.raises(ValueError, match="it is for a ring"):
        limbsmith.compile(P, plan=plan)
