import errno
import os
from pathlib import Path

import pytest

from limbsmith.errors import InputError
from limbsmith.workflows.saving import save

FILES = {"fe.h": "new header", "fe.c": "new source"}


def listing(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_text() for p in folder.rglob("*")}


def test_replaces_files_and_keeps_their_mode(tmp_path):
    (tmp_path / "fe.h").write_text("old")
    (tmp_path / "fe.h").chmod(0o640)
    save(tmp_path, FILES)
    assert listing(tmp_path) == FILES
    assert (tmp_path / "fe.h").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("folder", [".", "new/deeper"])
def test_a_failure_on_the_second_file_puts_everything_back(method, folder, tmp_path, monkeypatch):
    (tmp_path / "fe.h").write_text("old")
    original = getattr(Path, method)

    def failing(self, argument):
        if self.name == "fe.c":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return original(self, argument)

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(InputError, match="No space left"):
        save(tmp_path / folder, FILES)
    assert listing(tmp_path) == {"fe.h": "old"}


def test_a_folder_without_permission_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(InputError, match="no permission"):
        save(tmp_path / "new", FILES)
    assert listing(tmp_path) == {}
