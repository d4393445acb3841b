import pytest

from limbsmith.simulator import instructions


@pytest.fixture
def plant(monkeypatch):
    """Replaces the operation that has the same encoding, for one test."""

    def replace(operation):
        (table,) = (
            each
            for each in instructions._by_mask().values()
            if operation.code in each and each[operation.code].name == operation.name
        )
        monkeypatch.setitem(table, operation.code, operation)

    return replace
