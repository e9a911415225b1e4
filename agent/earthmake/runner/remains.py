"""What an earlier run left on disk that the next must not build on."""

import os
from base64 import urlsafe_b64encode
from pathlib import Path

from ..bundle import data_roots, read_manifest
from ..bundle.audit.record import raw_inputs, value_files, value_names
from ..bundle.folder import workflow_paths
from ..runtime.core import stores
from ..runtime.core.files import DRAFT


def remove_drafts(bundle: Path) -> None:
    """Those of killed jobs. No rule reads them, but they may be large."""
    for folder in ("work", "results"):
        for draft in (bundle / folder).rglob(f"{DRAFT}*"):
            draft.unlink(missing_ok=True)


def outdate_unrecorded(bundle: Path) -> None:
    """Have a value made again if Snakemake has no record of it, and an input or the workflow has changed since.

    A job that outlives its controller leaves no record, and without one Snakemake compares no parameters.
    """
    manifest = read_manifest(bundle)
    values = [file for name, _ in value_names(manifest) for file in value_files(bundle / "work", name)]
    values += [*bundle.glob("work/*.copy/*.nc"), *bundle.glob("work/*.pieces/*/*.nc")]
    if unrecorded := [file for file in values if not _is_recorded(bundle, file)]:
        roots = data_roots(bundle)
        times = [stores.changed_at(stores.locate(roots[root], path)) for root, path in raw_inputs(manifest)]
        times += [(bundle / path).stat().st_mtime_ns for path in workflow_paths(bundle) if path[:9] != "profiles/"]
        latest = max(times)
        for file in unrecorded:
            if file.stat().st_mtime_ns < latest:
                os.utime(file, (0, 0))


def _is_recorded(bundle: Path, file: Path) -> bool:
    name = urlsafe_b64encode(bytes(file.relative_to(bundle))).decode()
    try:
        record = (bundle / ".snakemake" / "metadata" / name).stat()
    except OSError:
        return False
    return record.st_size > 0 and record.st_mtime_ns >= file.stat().st_mtime_ns
