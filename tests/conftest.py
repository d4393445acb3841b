import pytest
from hypothesis import HealthCheck, settings

from limbsmith.plan.garbage import collect_seldom

collect_seldom()
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--campaign",
        choices=("quick", "ci", "full"),
        default="quick",
        help="how many builds the constant-time checks take, and how many mutants the prover gets",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "longer: left out of the quick campaign")
    config.addinivalue_line("markers", "longest: only in the full campaign")


def pytest_runtest_setup(item):
    markers = {"quick": ("longer", "longest"), "ci": ("longest",), "full": ()}
    if any(map(item.get_closest_marker, markers[item.config.getoption("--campaign")])):
        pytest.skip("left to the longer campaigns")


def pytest_terminal_summary(terminalreporter):
    """Prints the figures that tests record."""
    reports = terminalreporter.stats.get("passed", [])
    for line in sorted(f"{name}: {value}" for r in reports for name, value in r.user_properties):
        terminalreporter.write_line(line)


@pytest.fixture(scope="session")
def campaign(request):
    return request.config.getoption("--campaign")
