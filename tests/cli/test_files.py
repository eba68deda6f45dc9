import errno
import os
import sys

import pytest

from app.files import write_whole


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_a_file_is_its_owners_alone_unless_it_is_an_ordinary_one(tmp_path):
    write_whole(tmp_path / "secret", b"1")
    write_whole(tmp_path / "export", b"1", private=False)
    (tmp_path / "ordinary").write_bytes(b"1")
    assert (tmp_path / "secret").stat().st_mode & 0o077 == 0
    assert (tmp_path / "export").stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_on_a_full_disk_the_old_file_stays_and_no_draft_does(tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole(tmp_path / "file", b"old\r\n\n")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(OSError, match="No space"):
        write_whole(tmp_path / "file", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old\r\n\n"]
