import json
import re
import shlex

import pytest

from limbsmith.targets import TARGETS
from support.primes import PRIMES
from support.tools import limbsmith


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_gen_makes_the_folder_and_defaults_to_portable64(tmp_path):
    done = limbsmith("gen", "2^130", "-", "5", "-o", "a/b", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert sorted(path.name for path in (tmp_path / "a/b").iterdir()) == ["fe.c", "fe.h"]
    header = (tmp_path / "a/b/fe.h").read_text()
    assert "Target portable64" in header
    assert "#define FE_BYTES 17\n" in header
    native = next(
        t["name"] for t in json.loads(limbsmith("targets", "--json").stdout) if t["native"]
    )
    assert ("-t native" in done.stdout) == (not native.startswith("portable"))


def test_a_feature_serves_a_prime_and_is_tried_before_its_base(tmp_path):
    assert limbsmith("gen", "2^61-1", "-t", "avx2", "-t", "AVX512", cwd=tmp_path).returncode == 0
    calls = re.findall(r"if \((\w+)_supported\(\)\)", (tmp_path / "fe.c").read_text())
    assert calls[0] == "fe_avx512"


def test_a_folder_that_the_terminal_cannot_show_is_no_error(tmp_path):
    done = limbsmith(
        "gen", "2^127-1", "-o", "[b]\u00e9", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "wrote [b]\\xe9/fe.h" in done.stdout


def test_the_command_in_the_header_gives_the_same_bytes(tmp_path):
    typed = ("p = 0x3fffffffffffffffffffffffffffffffb # */ hostile", "--name", "Poly", "-t", "AVX2")
    pins = ("--limbs", "5", "--carries", "Sequential", "--signed")
    assert (
        limbsmith(
            "gen", *typed, *pins, "-o", tmp_path / "a", env={"PYTHONHASHSEED": "1"}
        ).returncode
        == 0
    )
    source = (tmp_path / "a/Poly.c").read_text()
    assert "hostile" not in source
    command = shlex.split(re.search(r"`limbsmith (.*?)`", source, re.DOTALL)[1].replace("\n *", ""))
    assert limbsmith(*command, "-o", tmp_path / "b", env={"PYTHONHASHSEED": "2"}).returncode == 0
    for name in ("Poly.c", "Poly.h"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2^255-21"], "composite"),
        (["2^19-1"], "too small"),
        (["P-256", "--reduction", "fold-carried"], "it needs 2^k - c with c below 2^64"),
        (["bn254", "--reduction", "solinas"], "solinas cannot reduce 0x30644e72...d87cfd47"),
        (["2^130-5", "--reduction", "fold-words"], "for targets with a carry flag"),
        (["2^130-5", "-t", "x86-64", "--carries", "2-way"], "has full words"),
        (["2^130-5", "-t", "x86-64", "--limbs", "4"], "has no layout with --limbs 4"),
        (["bn254", "--product", "karatsuba-reduced"], "cannot shorten"),
        (["2^130-5", "-t", "avx3"], "unknown target 'avx3' (did you mean avx2?)"),
        (["2^130-5", "-t", "pclmul"], "for binary fields only"),
        (["2^255-19", "-t", "avx2", "--limbs", "5"], "can be proved with --limbs 5"),
        (["2^255-19", "-t", "portable64", "-t", "avx2", "--limbs", "5"], "on avx2 can be proved"),
        (["2^130-5", "--limbs", "100000"], "--limbs must be from 1 to 64"),
        (["2^130-5", "--radix", "nan"], "--radix"),
        (["2^130-5", "--product", "fft"], "unknown product 'fft'"),
        (["2^130-5", "--reduction", "barrett"], "unknown reduction"),
        (["2^130-5", "--carries", "0-way"], "unknown carry chain"),
        (["2^130-5", "--name", "a;b"], "not a C identifier"),
        (["2^130-5", "--name", "../fe"], "not a C identifier"),
        (["2^130-5", "--name", "fe\n"], "not a C identifier"),
        (["2^130-5", "--name", "uint64"], "clashes"),
        (["2^130-5", "-o", "fe.c/inside"], "is not a folder"),
        (["2^130-5", "-o", "x" * 300], "cannot write"),
        (["2^130-5", "--name", "taken"], "taken.c exists, and is not a writable file"),
        (["2^255-21", "-o", "new/folder"], "composite"),
    ],
)
def test_bad_input_gets_one_message_and_touches_no_file(arguments, cause, tmp_path):
    for name in ("fe.c", "fe.h", "taken.h"):
        (tmp_path / name).write_text("old")
    (tmp_path / "taken.c").mkdir()
    before = contents(tmp_path)
    done = limbsmith("gen", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count("\n") == 1
    assert cause in done.stderr
    assert contents(tmp_path) == before


def test_explain_draws_the_layout_and_the_chain():
    pins = ("--limbs", "10", "--radix", "25.5", "--carries", "2-way", "--reduction", "fold-factors")
    text = limbsmith("explain", "curve25519", "-t", "avx2", *pins).stdout
    assert re.search(r"1 +26-50 +\.+#+\.+ +0\.\.2\^25", text)
    assert "12 steps in 6 rounds" in text
    assert "o-->.   .   .   .   o-->.   .   .   .\n" in text
    assert "limb 0, times 19" in text
    assert re.search(r"Runners-up.*\n +\+[\d.]+% .*\n +\w", text)


def test_explain_as_json_says_why_the_others_lost():
    report = json.loads(limbsmith("explain", "2^255-19", "-t", "portable64", "--json").stdout)
    assert report["modulus"] == str(2**255 - 19)
    assert report["target"] == "portable64"
    assert sum(report["limb_bits"]) == 255
    assert len(report["limb_bits"]) == 5
    six = next(other for other in report["runners_up"] if other["limbs"] == 6)
    assert six["slower_by"] > 0
    assert "more multiplications" in six["reason"]
    assert any(refusal["limbs"] == 4 for refusal in report["refused"])


@pytest.mark.parametrize(
    "target", ["x86-adx", pytest.param("portable64", marks=pytest.mark.longer)]
)
def test_explain_shows_montgomerys_form(target):
    text = limbsmith("explain", "bn254", "-t", target).stdout
    assert re.search(r"they hold x 2\^\d+ modulo p", text)
    assert re.search(r"\n +0 +0-\d+ +#+\.+ ", text)
    report = json.loads(limbsmith("explain", "bn254", "-t", target, "--json").stdout)
    assert (sum(report["limb_bits"]), report["montgomery"]) == (254, True)
    assert len(report["product_bounds"]) == report["limbs"]


def test_a_long_prime_stays_whole_in_the_command_of_its_header(tmp_path):
    prime = hex(PRIMES["shapeless-381"])
    assert limbsmith("gen", prime, "-t", "x86-64", cwd=tmp_path).returncode == 0
    assert f"`limbsmith gen '{prime}' -t x86-64 --name fe`" in (tmp_path / "fe.h").read_text()


def test_targets_lists_them_all():
    entries = json.loads(limbsmith("targets", "--json").stdout)
    assert {e["name"]: e["lanes"] for e in entries} == {
        "portable32": 1,
        "portable64": 1,
        "x86-64": 1,
        "x86-adx": 1,
        "avx2": 4,
        "avx512ifma": 8,
        "armv7-neon": 2,
        "aarch64": 1,
        "aarch64-neon": 2,
        "power9": 1,
        "z14": 1,
        "mips32": 1,
        "mips32-ise": 1,
    }
    assert [e["runs_here"] for e in entries if e["native"]] == [True]
    listing = limbsmith("targets").stdout
    assert all(name in listing for name in TARGETS)
