"""What each folder lists and each header said, kept between runs and read again only where it changed."""

# ruff: noqa: PTH112, PTH113, PTH115, PTH116
# pathlib would double the time that a large archive takes

import hashlib
import json
import os
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from .. import packs
from ..config.folders import PACKAGE, home
from ..runtime.core.errors import Declined
from ..runtime.core.files import write_text
from ..runtime.core.stores import MARKERS

# A file system may stamp whole seconds, so what changed this recently may change again under the same stamp.
STABLE_AFTER_NS = 2 * 10**9


class Listing(NamedTuple):
    """Names are joined by slashes, which keeps a large index small and quick to read."""

    stamp: int
    folders: str
    links: str  # to folders
    files: str
    dangling: str
    sort: str  # "bundle", "store", the sort that a reader's marker gives it, or ""
    ignored: str = ""  # the files that no format looks at


class Index:
    """One root's index, by real path. It lives in Earthmake's home, so the archive may be read-only."""

    def __init__(self, root: str, settings: object) -> None:
        self.path = home() / "index" / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:24]}.index"
        self.reading = hashlib.sha256(json.dumps([_code(), settings], sort_keys=True).encode()).hexdigest()
        self.folders: dict[str, Any] = {}
        self.headers: dict[str, Any] = {}
        self.changed = False
        self.stable_before = time.time_ns() - STABLE_AFTER_NS
        self.old_folders: dict[str, Any] = {}
        self.old_headers: dict[str, Any] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):  # a lost or damaged index is made anew
            check, _, content = self.path.read_bytes().partition(b"\n")
            kept = json.loads(content)
            if int(check) == zlib.crc32(content) and kept["reading"] == self.reading:
                self.old_folders, self.old_headers = kept["folders"], kept["headers"]

    def listing(self, folder: str, trust: bool) -> Listing:
        """Give the folder's entries. It is listed only if its time changed, and with `trust` not even looked at."""
        old = self.old_folders.get(folder)
        if old and trust:
            self.folders[folder] = old
            return Listing(*old)
        stamp = os.stat(folder).st_ctime_ns  # unlike the time of modification, no tool can set this back
        if old and old[0] == stamp:
            self.folders[folder] = old
            return Listing(*old)
        listing = _listed(folder, stamp)
        if stamp < self.stable_before and not listing.dangling:
            self.folders[folder] = listing
            self.changed = True
        return listing

    def header(self, path: str, stat: os.stat_result, read: Callable[[], Any]) -> Any:
        """Give what `read` gave for this file, or decline as it did, for as long as the file stays the same."""

        def outcome() -> dict[str, Any]:
            try:
                return {"found": read()}
            except Declined as cause:
                if _may_pass(cause):
                    raise
                return {"declined": str(cause)}

        is_stable = stat.st_ctime_ns < self.stable_before
        kept = self._kept(path, [stat.st_ctime_ns, stat.st_size], outcome) if is_stable else outcome()
        if "declined" in kept:
            raise Declined(kept["declined"])
        return kept["found"]

    def sort_by_name(self, name: str, folder: str) -> str:
        """Give the sort of a file that a format knows by its name and the sort of its folder, or else ""."""
        return self._kept(f"{folder}:{name}", [], lambda: _sort_by_name(name, folder))

    def _kept(self, key: str, stamp: list[int], find: Callable[[], Any]) -> Any:
        entry = self.old_headers.get(key)
        if not entry or entry[0] != stamp:
            entry = [stamp, find()]
            self.changed = True
        self.headers[key] = entry
        return entry[1]

    def save(self) -> None:
        if self.changed:
            with suppress(OSError):  # with a read-only home, each run scans anew
                kept = {"reading": self.reading, "folders": self.folders, "headers": self.headers}
                content = json.dumps(kept, separators=(",", ":"))
                write_text(self.path, f"{zlib.crc32(content.encode())}\n{content}")  # damage may leave valid JSON


def is_data(name: str) -> bool:
    """Tell whether some format looks at files of this name."""
    if name.endswith(".nc"):
        return True
    from .formats import readers  # they import the file libraries, which an archive of standard names never needs

    return any(reader.matches(name) for reader in readers())


def _sort_by_name(name: str, folder: str) -> str:
    from .formats import readers

    for reader in readers():
        if sort := reader.sort_by_name(name, folder):
            return sort
    return ""


def _may_pass(error: BaseException | None) -> bool:
    """Tell whether a refusal came from the system, as from a lock or a lost mount, and not from what a file holds."""
    while error is not None:
        if isinstance(error, OSError | RuntimeError | ImportError):
            return True
        error = error.__context__
    return False


def _folder_sort(other_files: set[str]) -> str:
    if not other_files:
        return ""
    if {"manifest.json", "Snakefile"} <= other_files:
        return "bundle"
    from .formats import readers

    for reader in readers():
        for marker, sort in reader.markers.items():
            if marker in other_files:
                return sort
    return ""


def _is_store(folder: str) -> bool:
    """Tell the folder of a Zarr group. In format 3, that of each array has a zarr.json too."""
    with suppress(OSError):
        return b'"node_type":"group"' in b"".join(Path(folder, "zarr.json").read_bytes().split())
    return os.path.isfile(f"{folder}/.zgroup")


def _listed(folder: str, stamp: int) -> Listing:
    names = defaultdict(list)  # by their kind
    is_marked = False
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name in MARKERS:
                is_marked = True
            if entry.name[0] != ".":
                names[_kind_of(entry)].append(entry.name)
    if is_marked and _is_store(folder):  # its arrays are not walked, and its groups are stores of their own
        groups = [name for name in names["folder"] if _is_store(f"{folder}/{name}")]
        return Listing(stamp, _joined(groups), "", "", "", "store")
    # A link such as `latest` to a folder beside it leads nowhere new.
    links = [name for name in names["link"] if os.readlink(f"{folder}/{name}").rstrip("/") not in names["folder"]]
    return Listing(
        stamp,
        _joined(names["folder"]),
        _joined(links),
        _joined(names["data"]),
        _joined(names["dangling"]),
        _folder_sort(set(names["other"])),
        _joined(names["other"]),
    )


def _kind_of(entry: os.DirEntry[str]) -> str:
    """Tell data, other files, folders, links to folders and dangling links to data. Only a link costs a system call."""
    if entry.is_file(follow_symlinks=False) or (entry.is_symlink() and os.path.isfile(entry.path)):
        return "data" if is_data(entry.name) else "other"
    if not entry.is_symlink():
        return "folder" if entry.is_dir() else ""
    if os.path.isdir(entry.path):
        return "link"
    return "dangling" if is_data(entry.name) else ""


def _joined(names: Iterable[str]) -> str:
    return "/".join(sorted(names))


@cache
def _code() -> str:
    """Digest the code and tables that decide what a header means."""
    paths = [
        *PACKAGE.glob("catalog/*.*"),
        *PACKAGE.glob("runtime/io/readers/**/*.py"),
        *PACKAGE.glob("runtime/core/variables.*"),
    ]
    for pack in packs.installed().values():
        if pack.readers and (module := find_spec(pack.readers)) and module.origin:
            paths += Path(module.origin).parent.glob("*.py")
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(set(paths))))).hexdigest()
