"""Writing a file so that it appears whole or not at all and survives a power cut, its checksum, and locks."""

import errno
import fcntl
import hashlib
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import Failed

DRAFT = ".draft-"
LOCK = threading.RLock()  # around all use of the NetCDF and HDF5 libraries, which are not thread-safe


@contextmanager
def atomic(path: str | Path, durable: bool = True) -> Iterator[Path]:
    """Give a draft path, of a file or a folder, that takes the place of `path` once the block has ended well.

    The result then survives a power cut. Turn `durable` off for what is checked before use and cheap to make again.
    """
    final = Path(path)
    new_folders = [folder for folder in final.parents if not folder.exists()]
    final.parent.mkdir(parents=True, exist_ok=True)
    draft = final.with_name(f"{DRAFT}{os.urandom(4).hex()}.{final.name}")  # nodes share process ids
    try:
        yield draft
        if durable:
            _sync_tree(draft)
        draft.replace(final)
        if durable:
            for entry in (final, *new_folders):
                _sync(entry.parent)
    except Exception as error:
        if full := lack_of_room(final.parent):  # NetCDF calls it an HDF error, and the room is back once the draft goes
            raise OSError(full.errno, full.strerror, str(final)) from error
        raise
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def make_durable(path: str | Path) -> None:
    """Put a file that another program wrote, or a folder with all in it, on the disk together with its name."""
    _sync_tree(Path(path))
    _sync(Path(path).parent)


def _sync_tree(path: Path) -> None:
    """Sync a file, or a folder with all in it. What a link points to is not ours to sync."""
    if path.is_symlink():
        return
    if path.is_dir():
        for entry in path.iterdir():
            _sync_tree(entry)
    _sync(path)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some network file systems cannot sync a folder
            raise
    finally:
        os.close(descriptor)


def lack_of_room(folder: Path) -> OSError | None:
    """Give the error of a disk or a quota that is all but used up. Only writing shows a quota."""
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
        except OSError as error:
            raise Failed(
                f"{path} cannot be locked: {error.strerror}. Use a folder on a file system that supports flock "
                "(Lustre needs the mount option `flock`)."
            ) from None
        yield


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def checksum(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_text(path: str | Path, text: str, durable: bool = True) -> None:
    with atomic(path, durable) as draft:
        draft.write_text(text, "utf-8")
