"""The record of one download: the size that the user agreed to, its true size, and its finished files.

It lies with the downloads, not in the bundle, so that agreement does not travel to another machine.
"""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...core.errors import Declined
from ...core.files import locked, write_text

LEEWAY = 1.5  # how far a true size may exceed the estimate that was agreed to


def readable(size: float) -> str:
    """Write a number of bytes with three digits, as in 1.25 GB."""
    units = ["bytes", "kB", "MB", "GB", "TB"]
    while size >= 1000 and len(units) > 1:
        size /= 1000
        del units[0]
    rounded = float(f"{size:.3g}")
    return f"{rounded:g} {units[0]}"


@dataclass(frozen=True)
class Entry:
    store: Path
    name: str
    download: dict[str, Any]

    @property
    def size(self) -> int:
        """Give the true size once the service has told it, else the estimate."""
        return int(self._read().get("bytes", self.download["bytes"]))

    @property
    def is_estimate(self) -> bool:
        return "bytes" not in self._read()

    @property
    def is_agreed(self) -> bool:
        return bool(self.size <= LEEWAY * self._read().get("agreed", -1))

    @property
    def files(self) -> list[Path]:
        """List the finished files, if all are still there and whole."""
        files = []
        for name, size in self._read().get("files", {}).items():
            path = self.store / name
            if not path.is_file() or path.stat().st_size != size:
                return []
            files.append(path)
        return files

    @property
    def target(self) -> Path:
        """Give the place of a download of one file."""
        return self.store / self.download["service"] / self.name

    @property
    def request_id(self) -> str:
        """Name the request that the service has queued, so that a resumed run does not queue it again."""
        return str(self._read().get("request_id", ""))

    def keep_request(self, request_id: str) -> None:
        self._update(request_id=request_id)

    def agree(self) -> None:
        self._update(agreed=self.size)

    def confirm(self, size: int) -> None:
        """Record the true size, and stop if it is well above what was agreed."""
        self._update(bytes=size)
        if not self.is_agreed:
            raise Declined(
                f"{self.download['label']} is {readable(size)}, and {readable(self._read()['agreed'])} were agreed to. "
                "Run again to agree to the true size."
            )

    def finish(self, files: list[Path]) -> None:
        self._update(files={str(file.relative_to(self.store)): file.stat().st_size for file in files})

    def in_use(self) -> AbstractContextManager[None]:
        """Lock the entry, as bundles share the downloads and two may want the same one."""
        return exclusive(self._path)

    @property
    def _path(self) -> Path:
        return self.store / "records" / f"{self.name}.json"

    def _read(self) -> dict[str, Any]:
        return json.loads(self._path.read_text("utf-8")) if self._path.is_file() else {}

    def _update(self, **changes: Any) -> None:
        write_text(self._path, json.dumps(self._read() | {"request": self.download["request"]} | changes, indent=1))


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Wait until no other job is writing this file."""
    with locked(path.with_name(f".{path.name}.lock")):
        yield
