"""Each entry point, through the EVP calls. The checks themselves are C, in checks/."""

import re
from pathlib import Path

import pytest

from support.builds import LOCAL_PATHS
from support.provider import SANITIZERS, attempt, build_faulty
from support.tools import ROOT, run, tool

pytestmark = pytest.mark.xdist_group("provider")

SOURCES = sorted(Path(__file__).with_name("checks").glob("*.c"))
KINDS = {
    name: kind
    for source in SOURCES
    for kind, name in re.findall(r"^(SHARED|OWN)\((\w+)\)", source.read_text(), re.MULTILINE)
}


def build_checks(folder, *flags):
    """Gives a function that runs a check, and returns its complaint if it fails."""
    warnings = ("-Wall", "-Wextra", "-Werror")
    run(tool("cc"), *warnings, *flags, *SOURCES, "-lcrypto", "-pthread", "-o", folder / "checks")

    def failure(environment, name, provider="limbsmith"):
        done = attempt(environment, folder / "checks", name, f"provider={provider}")
        return done.returncode and f"{name}: {done.returncode}: {done.stderr.decode()}"

    return failure


@pytest.fixture(scope="module")
def failure(module, tmp_path_factory):
    return build_checks(tmp_path_factory.mktemp("checks"))


@pytest.mark.parametrize("name", KINDS)
def test_ours_passes(failure, ours, name):
    assert not failure(ours, name)


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if kind == "SHARED"])
def test_the_default_provider_passes_what_the_manual_asks(failure, ours, name):
    assert not failure(ours, name, "default")


@pytest.mark.parametrize("path", LOCAL_PATHS)
def test_pieces_suit_the_groups_of_every_kernel(failure, ours, path):
    assert not failure(ours | {"LIMBSMITH_TARGET": path}, "cipher_takes_pieces_of_any_size")


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        ("x25519", "exchange_agrees_whoever_made_the_keys"),
        ("ed25519_sign", "signatures_agree_whoever_made_the_key"),
        ("aead_finish", "cipher_takes_pieces_of_any_size"),
        ("poly1305_final", "mac_serves_the_older_calls_that_sign"),
    ],
)
def test_a_planted_fault_fails_a_check(failure, faulty, fault, name):
    assert not failure(faulty, name)
    assert ": failed" in failure(faulty | {"FAULT": fault}, name)


@pytest.mark.longer
def test_the_sanitizers_find_nothing_but_a_planted_leak(module, tmp_path):
    sources = (*(ROOT / "provider").glob("*.c"), ROOT / "lib/src/chacha20/pieces.c")
    sanitized = build_faulty(module.parents[2], tmp_path, *SANITIZERS, *sources)
    failure = build_checks(tmp_path, *SANITIZERS)
    sanitized["ASAN_OPTIONS"] = "detect_leaks=1"
    assert not list(filter(None, (failure(sanitized, name) for name in KINDS)))
    leaky = sanitized | {"FAULT": "leak"}
    assert "LeakSanitizer" in failure(leaky, "exchange_agrees_whoever_made_the_keys")
