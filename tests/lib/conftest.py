import pytest

from support.builds import install_library


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The default build, installed."""
    return install_library(tmp_path_factory.mktemp("default"))
