"""A wind that follows its grid is read with its other component, so that the job can turn it."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter

from ...catalog import Catalog, Run
from ...runtime.core.errors import Declined
from ...runtime.io.readers.winds import partner_of
from .source import SourceItem

_run_and_grid = attrgetter("dataset", "experiment", "member", "frequency", "table", "grid")
_OF_COMPONENT = ("variable", "stored_as", "given_units", "sign")  # the reader's options that differ between the two


def with_wind_turned(item: SourceItem, run: Run, catalog: Catalog, item_of: Callable[[Run], SourceItem]) -> SourceItem:
    """Have an item read as the true eastward or northward wind, where its file says that it follows a curved grid."""
    first = run.first
    name = partner_of(first.variable)
    if not (first.along_grid and name) or "lon" in item.kind.dims:
        return item
    cause = f"{first.variable} of {first.dataset} follows the grid, not true east and north."
    if "x" not in item.kind.dims or not item.kind.grid or min(item.kind.grid.shape) < 2:
        raise Declined(f"{cause} Its cells are too few to show how the grid lies.")
    others = []
    for run in catalog.runs:
        if run.first.variable == name and run.first.along_grid and _run_and_grid(run.first) == _run_and_grid(first):
            others.append(run)
    if not others:
        raise Declined(f"{cause} To turn it, the data need {name} of the same run and grid.")
    # The same version comes first, and then the newest.
    other = item_of(max(others, key=lambda run: (run.first.version == first.version, run.first.version)))
    partner = {key: other.options[key] for key in _OF_COMPONENT if key in other.options}
    options = item.options | {"reader": item.reader, "partner": partner}
    files = item.files | {"partners": other.files.get("paths", [])}
    return replace(item, reader="winds", files=files, options=options, size=2 * item.size)
