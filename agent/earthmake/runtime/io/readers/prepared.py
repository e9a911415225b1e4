"""NetCDF files that a rule of the bundle fetched or fixed. The checker could not see them, so they are checked here."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import xarray as xr

from ...core import notes, timeaxis
from ...core.errors import Declined, listing
from ...core.periods import Period
from ..folders import listed
from . import netcdf
from .opening import opened


def load(
    paths: Sequence[str],
    lazy: bool,
    originals: Sequence[str] = (),
    promised: str = "",
    within: str = "",
    with_land: bool = False,
    **options: Any,
) -> xr.DataArray:
    """Read the files, and hold them to the period that the checker was `promised`. `originals` are not read.

    `within` is this item's own folder, where several share one. `with_land` reads the fetched land fractions too.
    """
    paths = [str(Path(path, within)) for path in paths]
    files = listed(paths)
    folders = [*originals, *paths]
    for folder in folders:
        _repeat_notes(Path(folder, notes.FILE))
    if areas := _fixed_fields("areacell", folders):
        options["areas"] = areas
    if with_land:
        options["land"] = _fixed_fields("sftlf", folders)[:1]
    with opened(files[0]) as file:
        fields = [str(name) for name, variable in file.variables.items() if variable.ndim >= 3]
    if len(fields) == 1 and "stored_as" not in options:  # the CDS renames its variables now and then
        options["stored_as"] = fields[0]
    data = netcdf.load(list(map(str, files)), lazy, **options)
    if promised and data.attrs.get("gaps"):
        raise Declined(f"The fetched files lack {listing(data.attrs['gaps'].split(), 4)} of {promised}.")
    if promised and not timeaxis.covered(data).covers(Period.parse(promised)):
        raise Declined(f"The fetched files cover {timeaxis.covered(data)}, not {promised}.")
    return data


def _repeat_notes(path: Path) -> None:
    """Pass on to the report what the rule that made the files did to them."""
    if path.is_file():
        record = notes.later()
        for level, text in json.loads(path.read_text("utf-8")):
            record(level, text)


def _fixed_fields(name: str, folders: Sequence[str]) -> list[str]:
    files: list[str] = []
    for folder in folders:
        files += map(str, Path(folder).glob(f"fx/{name}*.nc"))
    return files
