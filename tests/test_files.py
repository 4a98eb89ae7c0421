import errno
import os

import pytest

from boardctl.files import write_atomically


def test_a_file_is_replaced_whole_and_a_stale_draft_is_no_obstacle(tmp_path):
    path = tmp_path / "phones.json"
    path.write_bytes(b"old")
    (tmp_path / "phones.json.new").write_bytes(b"left by a power cut")
    write_atomically(path, b"new", mode=0o660)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]
    assert path.stat().st_mode & 0o777 == 0o660


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "phones.json"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
