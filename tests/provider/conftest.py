import pytest
from lib.conftest import prefix  # noqa: F401

from support.provider import build_faulty, configured
from support.tools import missing


@pytest.fixture(scope="session")
def module(prefix):  # noqa: F811
    found = prefix / "lib/ossl-modules/limbsmith.so"
    return found if found.exists() else missing("OpenSSL 3 with its headers")


@pytest.fixture(scope="session")
def ours(module):
    """The environment with the configuration that is installed."""
    return configured(module.parents[2] / "share/limbsmith/limbsmith.cnf", module)


@pytest.fixture(scope="session")
def faulty(module, tmp_path_factory):
    objects = (module.parents[3] / "build/provider").rglob("*.o")
    return build_faulty(module.parents[2], tmp_path_factory.mktemp("faulty"), *objects)
