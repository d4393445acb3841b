import pytest

import limbsmith


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """`limbsmith.compile`, with a cache for the session."""
    folder = tmp_path_factory.mktemp("compiled")

    def compile_field(field, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LIMBSMITH_CACHE", str(folder))
            patch.delenv("CC", raising=False)
            return limbsmith.compile(field, **options)

    compile_field.folder = folder
    return compile_field
