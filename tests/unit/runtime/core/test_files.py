import errno
import os
from pathlib import Path

import pytest

from earthmake.runtime.core import files
from earthmake.runtime.core.errors import Failed


@pytest.fixture
def disk(monkeypatch):
    """The inodes that were synced, and each rename, in order."""
    events, replace = [], Path.replace
    monkeypatch.setattr(os, "fsync", lambda descriptor: events.append(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(Path, "replace", lambda *paths: events.append("rename") or replace(*paths))
    return events


def inodes(*paths):
    return [path.stat().st_ino for path in paths]


def test_a_file_is_synced_before_it_is_named_and_its_new_folders_after(tmp_path, disk):
    plan = tmp_path / "new" / "plan.yaml"
    files.write_text(plan, "format: 1")
    assert disk == [*inodes(plan), "rename", *inodes(plan.parent, tmp_path)]


def test_a_folder_is_synced_with_all_in_it(tmp_path, disk):
    with files.atomic(tmp_path / "record") as draft:
        draft.mkdir()
        (draft / "findings.json").write_text("[]")
        (draft / "link").symlink_to("absent")
    assert disk == [*inodes(tmp_path / "record" / "findings.json", tmp_path / "record"), "rename", *inodes(tmp_path)]


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    plan = tmp_path / "new" / "plan.yaml"
    files.write_text(plan, "old")
    with pytest.raises(UnicodeEncodeError):
        files.write_text(plan, "\ud800")
    assert [path.read_text() for path in plan.parent.iterdir()] == ["old"]


def test_a_file_system_without_flock_is_named(monkeypatch):
    def unsupported(file, operation):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr("fcntl.flock", unsupported)
    with pytest.raises(Failed, match=r"lustre/lock cannot be locked.*flock"), files.locked(Path("lustre/lock")):
        pass
