"""Writing a file so that it appears whole or not at all, its checksum, and locks."""

import errno
import fcntl
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT = ".draft-"


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """A draft path that takes the file's place once the block has ended well."""
    final = Path(path)
    final.parent.mkdir(parents=True, exist_ok=True)
    draft = final.with_name(f"{DRAFT}{os.urandom(4).hex()}.{final.name}")  # nodes share process ids
    try:
        yield draft
        draft.replace(final)
    except Exception as error:
        if full := lack_of_room(final.parent):  # NetCDF calls it an HDF error, and the room is back once the draft goes
            raise OSError(full.errno, full.strerror, str(final)) from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def lack_of_room(folder: Path) -> OSError | None:
    """The error of a disk or a quota that is all but used up. Only writing shows a quota."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(2**20))
            probe.flush()
            os.fsync(probe.fileno())
    except OSError as error:
        return error if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    return None


@contextmanager
def locked(path: Path, when_busy: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold a lock that ends with this process, however that ends. `when_busy` is called before waiting."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            when_busy()
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def checksum(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, "utf-8")
