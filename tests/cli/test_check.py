import re
import shlex
import sys

import pytest

from limbsmith.toolchain.emulation import ARCHITECTURES
from support.tools import limbsmith, need_emulator, need_stepper, tool

# A compiler that edits the end of fe_neg on its way through.
SABOTEUR = """
import os, sys
for path in (a for a in sys.argv[3:] if a.endswith("/fe.c")):
    text = open(path).read()
    end = text.index("\\n}", text.index("void fe_neg("))
    open(path, "w").write(text[:end] + sys.argv[2] + text[end:])
os.execv(sys.argv[1], [sys.argv[1], *sys.argv[3:]])
"""
SINK = "static volatile uint64_t sink[256];"


def verdicts(done):
    return dict(re.findall(r"^(\w[\w ]*?)  +(ok|FAILED|not checked)", done.stdout, re.MULTILINE))


@pytest.fixture(autouse=True)
def checkers():
    need_stepper()
    tool("valgrind")


@pytest.mark.parametrize(
    ("target", "memcheck"),
    [("avx2", "ok"), pytest.param("avx512ifma", "not checked", marks=pytest.mark.longest)],
)
def test_says_what_was_and_was_not_checked(target, memcheck):
    done = limbsmith(
        "check",
        "2^130-5",
        "-t",
        target,
        "--cc",
        tool("clang"),
        "--cflags",
        "-O3 -fvisibility=hidden",
    )
    assert done.returncode == 0
    assert verdicts(done) == {
        **dict.fromkeys(("proof", "compilation", "arithmetic", "trace", "taint"), "ok"),
        "memcheck": memcheck,
        "other leaks": "not checked",
    }


@pytest.mark.parametrize(
    ("fault", "failed", "report"),
    [
        (
            f"{SINK} if (r->opaque[0] & 1) sink[0] = 1;",
            {"trace", "taint", "memcheck"},
            r"a branch .* at `j\w+ .*` in fe_neg\+0x",
        ),
        ("r->opaque[1] ^= a->opaque[0] >> 43;", {"arithmetic"}, r"fe_neg gives .* for limbs"),
        pytest.param("__builtin_trap();", {"arithmetic"}, "crashed", marks=pytest.mark.longer),
        ("not C", {"compilation"}, "error"),
    ],
    ids=["branch", "value", "crash", "syntax"],
)
def test_a_failure_names_the_function_and_exits_1(fault, failed, report, tmp_path):
    (tmp_path / "cc.py").write_text(SABOTEUR)
    compiler = shlex.join([sys.executable, str(tmp_path / "cc.py"), tool("cc"), fault])
    done = limbsmith("check", "2^130-5", "-t", "portable64", "--cc", compiler)
    assert done.returncode == 1
    assert {subject for subject, verdict in verdicts(done).items() if verdict == "FAILED"} == failed
    assert re.search(report, done.stdout)
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--cc", "no-such-compiler", "no C compiler 'no-such-compiler'"),
        ("--cflags", "-fno-such-flag", "does not work with these flags"),
        ("--cflags", "-fsanitize=address", "cannot be loaded"),
        ("--cflags", "'open", "cannot read"),
    ],
)
def test_a_bad_compiler_is_bad_input(option, value, cause):
    done = limbsmith("check", "2^130-5", option, value)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("fault", "failed", "report"),
    [
        ("", set(), "trace +ok .*under qemu-aarch64"),
        (f"{SINK} sink[r->opaque[0] & 255] = 1;", {"trace"}, r"a memory access .* in fe_neg\+0x"),
        (f"{SINK} sink[0] /= r->opaque[0];", {"trace"}, r"variable time, at `udiv .*` in fe_neg"),
        ("__builtin_trap();", {"arithmetic", "trace"}, "crashed under qemu-aarch64"),
    ],
    ids=["sound", "index", "division", "crash"],
)
def test_another_architecture_is_checked_under_qemu(fault, failed, report, campaign, tmp_path):
    if campaign == "quick" and fault:
        pytest.skip("left to the longer campaigns")
    architecture = ARCHITECTURES["aarch64"]
    need_emulator(architecture)
    (tmp_path / "cc.py").write_text(SABOTEUR)
    compiler = shlex.join([sys.executable, str(tmp_path / "cc.py"), tool(architecture.gcc), fault])
    done = limbsmith("check", "2^130-5", "-t", "aarch64", *(("--cc", compiler) if fault else ()))
    assert done.returncode == bool(failed)
    assert verdicts(done) == {
        **dict.fromkeys(("proof", "compilation", "arithmetic", "trace"), "ok"),
        **dict.fromkeys(("taint", "memcheck", "other leaks"), "not checked"),
        **dict.fromkeys(failed, "FAILED"),
    }
    assert re.search(report, done.stdout)


def test_code_for_another_cpu_is_not_called_checked():
    done = limbsmith("check", "2^130-5", "-t", "portable64", "--cc", tool("s390x-linux-gnu-gcc"))
    assert [subject for subject, verdict in verdicts(done).items() if verdict == "ok"] == [
        "proof",
        "compilation",
    ]
    assert "another CPU" in done.stdout
