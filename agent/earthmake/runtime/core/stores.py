"""Where an input lies and whether it has changed, be it a file, a Zarr store's folder, or a store at an address.

An address travels as a `Path` like any other input, which folds the slashes of s3://bucket into one.
"""

import os
import re
from pathlib import Path

from .errors import Declined

MARKERS = ("zarr.json", ".zgroup", ".zmetadata")  # the files that make a folder a Zarr group
_ADDRESS = re.compile(r"(s3|gs|gcs|https?):/+(.*)")


def is_remote(path: str | Path) -> bool:
    return bool(_ADDRESS.fullmatch(str(path)))


def written(path: str | Path) -> str:
    """Write a path or an address as a user would."""
    match = _ADDRESS.fullmatch(str(path))
    return f"{match[1]}://{match[2]}" if match else str(path)


def check_address(path: str | Path) -> None:
    """Decline an address that holds a password or a signature, which a bundle would keep."""
    if is_remote(path) and re.search(r"^\w+://[^/]*@|\?", written(path)):
        raise Declined(
            "An address must not hold a password, a token or a query, since bundles keep it. "
            "Give credentials in the environment, as AWS_PROFILE or GOOGLE_APPLICATION_CREDENTIALS do."
        )


def locate(root: str | Path, path: str) -> Path:
    """Join a root and a path below it. The paths of an intake-esm catalog start from the folder that it lies in."""
    if is_remote(path):
        return Path(path)
    if path and str(root).endswith(".json"):
        return Path(root).parent / path
    return Path(root, path)


def exists(path: Path) -> bool:
    """Tell whether an input is there. One at an address is taken to be, until it is read."""
    return is_remote(path) or path.exists()


def stats(path: str | Path) -> list[os.stat_result]:
    """Give the status of a file, or of a store's folder and all in it, since a chunk changes without its folder."""
    return [Path(path).stat(), *(part.stat() for part in sorted(Path(path).rglob("*")))]


def changed_at(path: Path) -> int:
    """Give the time of an input's last change in nanoseconds, or 0 if it is not on this machine."""
    if not path.exists():
        return 0
    return max(stat.st_ctime_ns for stat in stats(path))  # copies and archives keep the modification time
