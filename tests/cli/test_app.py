"""How the command starts, and how it ends after an ordinary mistake."""

import os
import signal
import subprocess
import sys

import pytest

from limbsmith.cli.app import run as status_of

COMMAND = (sys.executable, "-m", "limbsmith")


@pytest.mark.parametrize(
    ("line", "completing", "unwanted"),
    [
        ("--help", "", {"flint", "limbsmith.targets"}),
        ("--version", "", {"flint", "limbsmith.targets"}),
        ("targets", "", {"flint"}),
        ("gen --help", "", set()),
        ("gen x -t a", "1", {"flint"}),
        ("gen c", "1", set()),
    ],
)
def test_quick_commands_import_no_planner(line, completing, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *line.split()],
        env={**os.environ, "_LIMBSMITH_COMPLETE": completing},
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert done.stdout
    assert "click" in loaded
    assert not loaded & {"z3", "limbsmith.workflows", "limbsmith.crypto", *unwanted}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["explian"], "Did you mean explain?"),
        (["generate"], "Did you mean gen?"),
        (["ise", "x"], "There are table, run, check. See `limbsmith ise --help`."),
        (["gen"], "FIELD"),
        (["gen", "2^255", "-19"], "put the whole field in quotes"),
        (["gen", "p256", "--targt", "avx2"], "--target"),
        (["gen", "p256", "-target", "avx2"], "--target"),
        (["gen", "p256", "--limbs"], "See `limbsmith gen --help`."),
        (["gen", "p256", "--limbs", "four"], "'four'"),
        (["tune", "p256"], "--output"),
        (["explain", "kyber", "-t", ""], "unknown target ''"),
        (["check", "kyber", "-t", ""], "unknown target ''"),
        (["gen", "kyber", "--unsigned"], "--unsigned does not apply"),
    ],
)
def test_a_misuse_gets_one_line(words, cause, capsys):
    assert status_of(words) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_no_command_at_all_gets_the_help(capsys):
    assert status_of([]) == 2
    assert "Commands:" in capsys.readouterr().err


def written_to(stream):
    """With the buffering that users have."""
    environment = {**os.environ, "PYTHONUNBUFFERED": ""}
    done = subprocess.run(
        [*COMMAND, "targets"], stdout=stream, stderr=subprocess.PIPE, env=environment, check=False
    )
    return done.returncode, done.stderr.decode()


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as stream:
        assert written_to(stream) == (1, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_one_message():
    with os.fdopen(os.open("/dev/full", os.O_WRONLY), "w") as stream:
        assert written_to(stream) == (1, "limbsmith: [Errno 28] No space left on device\n")


def test_ctrl_c_leaves_the_old_files(tmp_path, capsys):
    (tmp_path / "fe.h").write_text("old")
    formulas = tmp_path / "mine.py"
    formulas.write_text("import signal\nsignal.raise_signal(signal.SIGINT)\n")
    # A job that a script puts in the background starts with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        status = status_of(["gen", "2^61-1", "-o", str(tmp_path), "--formula", str(formulas)])
    finally:
        signal.signal(signal.SIGINT, before)
    assert (status, capsys.readouterr().err) == (130, "limbsmith: interrupted\n")
    assert {path.name for path in tmp_path.iterdir()} == {"fe.h", "mine.py"}
    assert (tmp_path / "fe.h").read_text() == "old"
