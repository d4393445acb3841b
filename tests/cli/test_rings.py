import json
import re
import shlex

import pytest

from support.tools import limbsmith, need_stepper

RING = "GF(4591)[x]/(x^5 - x - 1)"


def test_the_command_in_the_header_gives_the_same_bytes(tmp_path):
    typed = ("x^5 − x − 1 mod 4591  # */ hostile", "--name", "Rq", "-t", "AVX2")
    done = limbsmith("gen", *typed, "--product", "Schoolbook", "-o", tmp_path / "a")
    assert (done.returncode, done.stderr) == (0, "")
    header = (tmp_path / "a/Rq.h").read_text()
    assert "#define RQ_BYTES 10\n" in header
    assert "hostile" not in header
    command = shlex.split(re.search("`limbsmith (.*)`", header)[1])
    assert limbsmith(*command, "-o", tmp_path / "b", env={"PYTHONHASHSEED": "2"}).returncode == 0
    for name in ("Rq.h", "Rq.c"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--limbs", "3"), "--limbs does not apply to a ring"),
        (("--unsigned",), "--unsigned does not apply to a ring"),
        (("--formula", "f.py"), "--formula does not apply to a ring"),
        (("--product", "comba"), "comba"),
        (("-t", "avx3"), "unknown target"),
        (("--name", "a*/"), "not a C identifier"),
        (("--plan", "absent.json"), "cannot use the plan"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, options, message):
    done = limbsmith("gen", RING, *options, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


def test_explain_says_which_conditions_hold():
    # x = 2 is a root of x^9 - x - 1 modulo 509.
    found = json.loads(limbsmith("explain", "x^9-x-1 mod 509", "-t", "portable32", "--json").stdout)
    assert (found["modulus"], found["target"], found["limb_bits"]) == ("509", "portable32", [9] * 9)
    assert [each["holds"] for each in found["conditions"]] == [False, True, False, True]
    text = limbsmith("explain", "x^9-x-1 mod 509").stdout
    assert re.search(r"FAILS +x\^9 - x - 1 is irreducible mod 509", text)
    assert re.search("holds +q = 509 is prime", text)


@pytest.mark.longer
def test_a_tuned_plan_serves_its_ring_alone(tmp_path):
    plan = tmp_path / "plan.json"
    done = limbsmith("tune", RING, "-t", "portable64", "-o", plan)
    assert done.returncode == 0, done.stderr
    method = json.loads(plan.read_text())["product"]
    assert (
        f"on portable64: {method}; proved"
        in limbsmith("gen", RING, "--plan", plan, cwd=tmp_path).stdout
    )
    for other, message in (
        (("GF(4591)[x]/(x^5-2)",), "it is for another ring"),
        (("2^127-1",), "it is for a ring"),
        ((RING, "-t", "avx2"), "it is for the target portable64"),
    ):
        done = limbsmith("gen", *other, "--plan", plan, cwd=tmp_path)
        assert done.returncode == 2
        assert message in done.stderr


def test_a_stored_plan_opens(tmp_path):
    stored = {"format": "limbsmith plan", "version": 1, "ring": RING, "target": "avx512"}
    (tmp_path / "plan.json").write_text(json.dumps({**stored, "product": "ntt-3x256"}))
    done = limbsmith("explain", RING, "--plan", tmp_path / "plan.json", "--json")
    assert [json.loads(done.stdout)[key] for key in ("target", "product")] == [
        "avx512",
        "ntt-3x256",
    ]


@pytest.mark.longer
@pytest.mark.parametrize(
    ("ring", "target"),
    [
        (RING, "avx2"),
        pytest.param("GF(2^31-1)[x]/(x^6-7)", "portable64", marks=pytest.mark.longest),
    ],
)
def test_check_finds_right_answers_in_constant_time(ring, target):
    need_stepper()
    done = limbsmith("check", ring, "-t", target)
    assert done.returncode == 0, done.stdout
    for subject in ("proof", "arithmetic", "trace", "taint"):
        assert re.search(f"^{subject} +ok", done.stdout, re.MULTILINE)


@pytest.mark.longer
@pytest.mark.parametrize(("planted", "verdict"), [("", "ok"), ("_mm256_div_pd", "FAILED")])
def test_check_admits_exact_doubles_but_no_division_of_them(tmp_path, planted, verdict):
    need_stepper()
    header = "#include <immintrin.h>\n"
    if planted:
        header += f"#define _mm256_round_pd(x, mode) {planted}(x + x, x)\n"
    (tmp_path / "fault.h").write_text(header)
    options = ("-t", "avx2", "--product", "fma", f"--cflags=-O2 -include {tmp_path}/fault.h")
    printed = limbsmith("check", "GF(65537)[x]/(x^4-3)", *options).stdout
    assert re.search(f"^trace +{verdict} .*(doubles count|vdivpd)", printed, re.MULTILINE), printed
