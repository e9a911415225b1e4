"""Opening files that are known only by their names, to find those that cannot be read."""

from collections.abc import Iterable

from ..runtime.core.errors import Declined
from .catalog import Catalog
from .records import Record, Run


def _is_unopened(file: Record) -> bool:
    return file.reader == "netcdf" and not file.stored_as


def damaged(catalog: Catalog, runs: Iterable[Run]) -> list[str]:
    """Say what is wrong with each of these runs' files that does not open."""
    from ..runtime.io.readers.opening import opened_netcdf

    paths = []
    for run in runs:
        paths += [catalog.locate(file) for file in run.files if _is_unopened(file)]
    causes = []
    for path in dict.fromkeys(paths):
        try:
            with opened_netcdf(path):
                pass
        except Declined as cause:
            causes.append(str(cause))
    return causes
