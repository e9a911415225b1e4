"""The output of a run that the bundle made, found through the records of its restart segments."""

from pathlib import Path
from typing import Any

import xarray as xr

from ....runtime.core import notes
from ....runtime.core.errors import Declined, listing
from ..simulation.records import Record, read_json
from ..simulation.storyline import in_words
from . import wrfout


def load(segments: list[str], compared: list[str], lazy: bool, domain: str, run: str, **options: Any) -> xr.DataArray:
    records = {Path(path).parent: read_json(path) for path in segments}
    paths = []
    for folder, record in records.items():
        paths += [folder / name for name in record["outputs"][domain]]
    if absent := [path for path in paths if not path.is_file()]:
        raise Declined(f"Output is missing: {listing(absent, 3)}. Remove its folder to have that segment run again.")
    _note_treatment(next(iter(records.values())), domain, run)
    if count := sum(record["cfl_warnings"] for record in records.values()):
        notes.warn(f"WRF logged {count} CFL violations in {run}. It finished, but a shorter time step is safer.")
    for text in read_json(compared[0])["warnings"]:
        notes.warn(text)
    return wrfout.load([str(path) for path in paths], lazy, **options)


def _note_treatment(record: Record, domain: str, run: str) -> None:
    """Tell the report what was read back from the run's files."""
    for field, count in zip(record["fields"], record["reached"].get(domain, ()), strict=False):
        if count:
            notes.note(f"The change to {field} on {domain} was verified in the input and in the first output.")
        else:
            notes.warn(f"In {run}, the change to {field} reaches no cell of {domain}.")
    experiment = run.partition(",")[0]
    if air := record.get("air", {}).get(domain):
        notes.note(
            f"Against the unchanged forcing, {experiment} starts on {domain} with a mean change of "
            f"{air['theta']:+.2f} K in theta, {air['water_vapour']:+.1%} in water vapour and "
            f"{air['surface_pressure']:+.2f} hPa in surface pressure, as read back from wrfinput."
        )
    for climate in record.get("climates", ()):
        notes.note(
            f"The climate of {experiment} differs by {in_words(climate)}. At the start the mean skin temperature of "
            f"{domain} differs by {air['skin_temperature']:+.2f} K."
        )
    share = record.get("humidity_limited", 0)
    if share >= 0.005:  # less would be written as 0%
        notes.warn(
            f"In {experiment}, water vapour met saturation or zero, and stops there, in up to {share:.0%} of the "
            "forcing's points below 100 hPa."
        )
