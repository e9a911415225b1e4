"""The output of a run that the bundle made, found through the records of its restart segments."""

from pathlib import Path
from typing import Any

import xarray as xr

from ...core import notes
from ...core.errors import Declined, listing
from ...simulation.task import read_json
from . import wrfout


def load(segments: list[str], compared: list[str], lazy: bool, domain: str, run: str, **options: Any) -> xr.DataArray:
    records = {Path(path).parent: read_json(path) for path in segments}
    paths = [folder / name for folder, record in records.items() for name in record["outputs"][domain]]
    if absent := [path for path in paths if not path.is_file()]:
        raise Declined(f"Output is missing: {listing(absent, 3)}. Remove its folder to have that segment run again.")
    first = next(iter(records.values()))
    for field, count in zip(first["fields"], first["reached"].get(domain, ()), strict=False):
        if count:
            notes.note(f"The change to {field} on {domain} was verified in the input and in the first output.")
        else:
            notes.warn(f"The change to {field} reaches no cell of {domain}.")
    if count := sum(record["cfl_warnings"] for record in records.values()):
        notes.warn(f"WRF logged {count} CFL violations in {run}. It finished, but a shorter time step is safer.")
    for text in read_json(compared[0])["warnings"]:
        notes.warn(text)
    return wrfout.load([str(path) for path in paths], lazy, **options)
