"""Nothing that was recorded is broken, and nothing public is unrecorded."""

import pytest

from surface import python
from surface.parts import PARTS, RECORDED
from surface.records import compare, read


@pytest.mark.parametrize("part", PARTS)
def test_the_surface_is_as_recorded(part, tmp_path):
    differences = compare(read(RECORDED / f"{part}.txt"), PARTS[part](tmp_path))
    if differences.broken:
        pytest.fail("\n".join(["This breaks what users rely on:", *differences.broken]))
    if differences.new:
        advice = f"Make these private, or record them: PYTHONPATH=tests python -m surface {part}"
        pytest.fail("\n".join([advice, *differences.new]))


def test_every_file_belongs_to_a_part():
    assert {path.stem for path in RECORDED.iterdir()} == set(PARTS)


def test_no_module_shows_more_than_it_lists():
    assert not [name for module in python.public_modules() for name in python.exposed(module)]
