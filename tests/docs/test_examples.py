"""Every example in the manual runs, and a broken one is caught."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from lib.conftest import prefix  # noqa: F401

from docs.pages import PAGES, ROOT, PageError, blocks
from docs.stand_ins import copy_checkout
from support.tools import tool

# Without one of these, a page that names it is skipped. In CI it fails.
OUTSIDE_TOOLS = (
    *("aarch64-linux-gnu-gcc", "mipsel-linux-gnu-gcc", "qemu-aarch64"),
    *("clang-19", "cmake", "g++", "openssl", "pkg-config", "verilator"),
)


def before(variable, *folders):
    return os.pathsep.join(filter(None, [*map(str, folders), os.environ.get(variable)]))


@pytest.fixture
def run_page(prefix, tmp_path):  # noqa: F811
    def run(page):
        text = "".join(block.text for block in blocks(page) if block.language != "text")
        for name in set(OUTSIDE_TOOLS).intersection(text.split()):
            tool(name)
        environment = {
            "PATH": before("PATH", Path(sys.executable).parent),
            "PYTHONPATH": before("PYTHONPATH", ROOT / "tests"),
            "PREFIX": prefix,
            "CMAKE_PREFIX_PATH": prefix,
            "PKG_CONFIG_PATH": prefix / "lib/pkgconfig",
            "LD_LIBRARY_PATH": before("LD_LIBRARY_PATH", prefix / "lib"),
            "CMAKE_C_COMPILER_LAUNCHER": ROOT / ".ci/reuse-objects",
            "HOME": tmp_path / "home",
        }
        if "LIMBSMITH" in text:
            environment["LIMBSMITH"] = copy_checkout(tmp_path / "checkout")
        # An example is not part of the make that runs the tests, and uses no cache of the user's.
        hidden = ("MAKE", "MFLAGS", "XDG_", "LIMBSMITH_")
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(hidden)
        }
        for folder in ("home", "empty"):
            (tmp_path / folder).mkdir()
        return subprocess.run(
            [sys.executable, "-u", "-m", "docs.session", page],
            cwd=tmp_path / "empty",
            env={**inherited, **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    return run


def page_of(folder, *fenced):
    page = folder / "planted.md"
    page.write_text("# A page\n" + "".join(f"\n```{block}\n```\n" for block in fenced))
    return page


@pytest.mark.longer
@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run(page, run_page):
    done = run_page(page)
    assert done.returncode == 0, done.stdout[-4000:]


def test_blocks_run_in_order_and_share_their_state(run_page, tmp_path):
    page = page_of(
        tmp_path,
        'text title="first"\n1',
        'sh\ntest "$(ls)" = first\nexport NEXT=2\nmkdir \\\n away &&\n cd \\\n away',
        "python\nfrom pathlib import Path\nseen = Path('first').read_text()",
        "sh\necho $NEXT >second",
        "pycon\n>>> seen += Path('second').read_text()",
        "c\nconst char *limbsmith_version(void);",
        "text\nexit 1",
        "python\nprint(seen.split())",
    )
    done = run_page(page)
    assert (done.returncode, done.stdout) == (0, "['1', '2']\n")


@pytest.mark.longer
@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("sh\nfalse\ntrue", ""),
        ("sh\nfalse && true\ntrue", ""),
        ("sh\nfalse &&\n    echo \\\n    on |\n    cat\ntrue", ""),
        ("sh\n! true\ntrue", ""),
        ("sh\npython -c 'raise SystemExit(3)'", ""),
        ("python\nassert 1 + 1 == 3", "AssertionError"),
        ("pycon\n>>> 1 + 1\n3", "Expected"),
        ("pycon\nno prompt", ""),
        ("c\nint limbsmith_version(void);", "conflicting types"),
        ("c\nint limbsmith_x25520(void);", "no header declares"),
        ("sh\nmake test", "No rule"),
        ("sh\ngit clone URL copy\nmake -C copy test tset", "No rule"),
        ("sh\npip install 'limbsmith[every] @ git+URL'", "does not install"),
        ('sh\npip install "$LIMBSMITH[every]"', "no extra"),
        ("sh\npip install .", "no project"),
        ("sh\npython -m bench.nothing", "no module"),
        ("sh\npython -m pytest tests/nothing", "no tests"),
        ("sh\nsudo apt-get install gcc nothing", "does not install nothing"),
        ("sh\nsudo true", "only `sudo apt-get install`"),
    ],
)
def test_a_broken_example_is_caught(block, complaint, run_page, tmp_path):
    done = run_page(page_of(tmp_path, block))
    assert done.returncode == 1
    assert complaint in done.stdout
    assert "syntax error" not in done.stdout
    assert "planted.md:3: this example failed" in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_example_escapes_being_run(page):
    blocks(page)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```console\n$ false\n```", "no way to run"),
        ("```\nfalse\n```", "no way to run"),
        ("```cmake\nproject(a)\n```", "no way to run"),
        ('```cobol title="a"\n```\n```sh\ncat a\n```', "no way to run"),
        ('```c title="a.c"\nint a;\n```\n```text\ncc a.c\n```', "no later block uses a.c"),
        ("Try:\n\n    false", "must be fenced"),
        ("```sh\nfalse", "must be fenced"),
    ],
)
def test_an_example_that_would_escape_is_refused(text, complaint, tmp_path):
    (tmp_path / "planted.md").write_text(text + "\n")
    with pytest.raises(PageError, match=complaint):
        blocks(tmp_path / "planted.md")
