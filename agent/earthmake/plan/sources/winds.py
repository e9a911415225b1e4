"""A wind that follows its grid is read with its other component, so that the job can turn it."""

from collections.abc import Callable
from dataclasses import replace

from ...catalog import Catalog, Run
from ...runtime.core.errors import Declined
from ...runtime.io.readers.winds import partner_of
from .source import SourceItem

_OF_COMPONENT = ("variable", "stored_as", "given_units", "sign")  # the reader's options that differ between the two


def with_wind_turned(item: SourceItem, run: Run, catalog: Catalog, item_of: Callable[[Run], SourceItem]) -> SourceItem:
    """Have an item read as the true eastward or northward wind, where its file says that it follows a curved grid."""
    first, name = run.first, partner_of(run.first.variable)
    if not (first.along_grid and name) or "lon" in item.kind.dims:
        return item
    cause = f"{first.variable} of {first.dataset} follows the grid, not true east and north."
    if "x" not in item.kind.dims or not item.kind.grid or min(item.kind.grid.shape) < 2:
        raise Declined(f"{cause} Its cells are too few to show how the grid lies.")
    wanted = first._replace(variable=name)[1:8]  # from the dataset to the grid
    others = [other for other in catalog.runs if other.first[1:8] == wanted and other.first.along_grid]
    if not others:
        raise Declined(f"{cause} To turn it, the data need {name} of the same run and grid.")
    other = item_of(max(others, key=lambda other: (other.first.version == first.version, other.first.version)))
    partner = {key: other.options[key] for key in _OF_COMPONENT if key in other.options}
    options = item.options | {"reader": item.reader, "partner": partner}
    files = item.files | {"partners": other.files.get("paths", [])}
    return replace(item, reader="winds", files=files, options=options, size=2 * item.size)
