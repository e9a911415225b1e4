"""One variable of one run, from files that open as CF datasets, as an item on a standard layout.

`load` reads the simplest kind: no amounts, on a grid of latitudes and longitudes or none. `netcdf.load` reads any kind
by the same steps. A bundle carries only the reader that its manifest names.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ...core import notes, variables
from ...core.errors import Declined
from ...core.periods import DAY, Period
from ...geo.land_fill import marked_if_partial, without_land_fill, without_zero_fill
from .cell_areas import choose_areas
from .cf_time import read_time
from .joining import Piece, assemble, picked
from .layout import GridReader, Layout, read_layout
from .opening import Opener, attribute, open_netcdf, opened
from .options import Options
from .processing import read_processing
from .quantities import Quantity, describe
from .regular_grids import read_regular_grid
from .screening import screened
from .slabs import Slab
from .steps import TimeAxis, with_dates

LINEAGE = (
    "branch_time",
    "branch_time_in_parent",
    "branch_time_in_child",
    "experiment_id",
    "parent_time_units",
    "parent_experiment_id",
    "parent_variant_label",
)
FIXED_YEARS = {"360_day": 360, "noleap": 365, "all_leap": 366}  # days
# Fields that are missing where there is no ice, snow or cloud at the time, so that their mask moves.
_WHERE_PRESENT = re.compile(
    r"where (sea_ice|snow|\w*cloud)|^sea_ice_(?!area)"
    r"|^(sithick|sisnthick|sisnconc|sitemptop|siage|si[uv]|sispeed|cc[tb])$"
)
_BASELINE = re.compile(
    r"(?:relative to|respect to|w\.?r\.?t\.?|(?:base|reference)[ _]?(?:line|period))"
    r"\D{0,20}(\d{4}) ?(?:-|–|to) ?(\d{4})\b",
    re.IGNORECASE,
)


def load(paths: Sequence[str], lazy: bool, variable: str, **options: Any) -> xr.DataArray:
    """Read one variable of one run from its NetCDF files, in chunks if `lazy`."""
    field = Field(Options(variable, **options), lazy, open_netcdf, read_regular_grid)
    for path in paths:
        with opened(path) as file:
            slab, time, quantity = field.inspect(file)
            if quantity.amount:
                raise Declined("It holds amounts, unlike the first file of its dataset. Give it an entry of its own.")
            field.add(file, slab, time, quantity)
    return field.as_item()


class Field:
    """The pieces of a record, collected file by file. The first file gives the grid and the attributes."""

    layout: Layout

    def __init__(self, options: Options, lazy: bool, opener: Opener, read_grid: GridReader) -> None:
        self.options = options
        self.lazy = lazy
        self.opener = opener
        self.read_grid = read_grid
        self.pieces: list[Piece] = []
        self.attrs: dict[str, Any] = {}
        self.baseline = ""

    def inspect(self, file: xr.Dataset) -> tuple[Slab, TimeAxis | None, Quantity]:
        """Find how a file stores the variable, its time steps, and what its numbers stand for."""
        stored, time = _variable_and_time(file, self.options)
        layout = read_layout(file, stored, time.dim if time else None, self.read_grid)
        if self.options.levels:
            layout.keep_levels(self.options.levels)
        if not self.pieces:
            self.layout = layout
            self.attrs = _attributes(file, stored, time) | layout.attrs
            self.baseline = _stated_baseline(file, stored)
            choose_areas(layout, file, self.options.areas, self.opener, self.read_grid)
        elif not self.layout.matches(layout):
            raise Declined(f"Its grid or levels differ from those of {self.pieces[0].path}.")
        slab = Slab.of(file.encoding["source"], self.opener, stored, time, layout, tuple(self.options.missing))
        return slab, time, _quantity(file, slab, time, self.options)

    def add(self, file: xr.Dataset, slab: Slab, time: TimeAxis | None, quantity: Quantity, span: str = "") -> None:
        """Read a file's values, in the variable's own units. Amounts come with the `span` over which they add up."""
        slab = replace(slab, decode=slab.decode.to(quantity))
        header_only = self.options.header_only
        if not header_only:
            values = slab.chunked() if self.lazy else slab.read(file)
        elif time and time.has_repeats:  # these must agree, which is worth knowing before any job
            values = slab.chunked()
        else:
            values = np.broadcast_to(np.float32(np.nan), slab.shape)
        if time and time.folded > 1:
            notes.repaired(f"Monthly means for each of {time.folded} hours of the day were averaged.")
            values = values.reshape(-1, time.folded, *values.shape[1:])
            values = values[:, 0] if header_only else values.mean(axis=1)
        self.pieces.append(Piece(slab.path, time, values, quantity, span))

    def as_item(self, to_rates: Callable[[xr.DataArray], xr.DataArray] | None = None) -> xr.DataArray:
        """Join the pieces, and screen them for values that cannot be real."""
        options = self.options
        dims = list(self.layout.dims.values())
        data = assemble(self.pieces, dims, self.layout.coords, _available_period(self.pieces, options), to_rates)
        data = picked(data, options.pick).assign_attrs(self.attrs)
        if self.baseline and data.attrs["difference"]:
            data.attrs["baseline"] = self.baseline
        if options.run_start:
            data.attrs["run_start"] = options.run_start
        if options.header_only:
            return data
        data = screened(data, self.pieces[0].quantity, options.known)
        if options.known.get("ocean"):
            return without_land_fill(data)
        return marked_if_partial(without_zero_fill(data, options.variable))


def _variable_and_time(file: xr.Dataset, options: Options) -> tuple[xr.DataArray, TimeAxis | None]:
    name = options.stored_as or options.variable
    if name not in file.variables:
        raise Declined(f"It has no variable {name}.")
    if not options.stored_as:
        _check_statistic(file, file[name], options)
    time = read_time(file, file[name], options.frequency)
    if time and options.dates:
        time = with_dates(time, options.dates, options.frequency)
    return file[name], time


def _check_statistic(file: xr.Dataset, stored: xr.DataArray, options: Options) -> None:
    """Decline extremes in a file that the catalog, by its name alone, took to hold means."""
    name = options.variable
    if not options.known or options.known.get("index") or name.endswith(("max", "min")):
        return
    methods = {method for method, _ in read_processing(file, stored).declared}
    for short, method in (("max", "maximum"), ("min", "minimum")):
        if method in methods or attribute(file, "branding_suffix").startswith(f"t{short}"):
            raise Declined(
                f"Its name promises the mean of {name}, and it holds the {method}. Rename the file, or write "
                f"`variable: {name}{short}, stored_as: {name}` in the plan's entry."
            )


def _quantity(file: xr.Dataset, slab: Slab, time: TimeAxis | None, options: Options) -> Quantity:
    stored = file[slab.name]
    long_name = attribute(stored, "long_name")
    if "anom" in f"{slab.name} {long_name} {attribute(stored, 'standard_name')}".lower():
        options = replace(options, anomaly=True)
    if options.variable in variables.table():
        long_name = ""
    units = options.given_units or attribute(stored, "units")
    sample = partial(slab.sample, file)
    if options.header_only and units:  # without units, the values show which ones the refusal can suggest
        sample = partial(np.empty, 0)
    return describe(options, slab.name, units, time, sample, long_name)


def broken_promise(available: Period, promised: Period) -> str:
    """Say that files hold less than their names promise, if they do."""
    slack = 4 * DAY  # a name does not give the calendar
    if Period(available.start - slack, available.stop + slack).covers(promised):
        return ""
    return f"The files hold {available} only, though their names promise {promised}."


def _available_period(pieces: Sequence[Piece], options: Options) -> str:
    """Require the period that the files' names promise, or take what they hold if the plan names none."""
    periods = [piece.time.period for piece in pieces if piece.time and piece.time.period]
    if not options.named_period or not periods:
        return options.period
    available = Period(min(period.start for period in periods), max(period.stop for period in periods))
    cause = broken_promise(available, Period.parse(options.named_period))
    if not cause:
        return options.period
    if options.required:
        raise Declined(f"{cause} Ask for a period that they hold, or fetch {pieces[-1].path} again.")
    notes.warn(cause)
    return ""


def _attributes(file: xr.Dataset, stored: xr.DataArray, time: TimeAxis | None) -> dict[str, Any]:
    """Collect what operations need to know of a run besides its values."""
    attrs: dict[str, Any] = {name: attribute(file, name) for name in LINEAGE if name in file.attrs}
    if attrs and time and time.dim in file.variables:  # their origin tells a run that lacks its first files
        attrs["time_units"] = attribute(file[time.dim], "units")
    if time and len(time.stamps):
        calendar = getattr(time.stamps[0], "calendar", "")  # steps with no dates are numbered
        if calendar in FIXED_YEARS:
            attrs["year_days"] = FIXED_YEARS[calendar]
    standard_name = attribute(stored, "standard_name")
    if standard_name:
        attrs["standard_name"] = standard_name
    for text in (attribute(stored, "cell_methods"), standard_name, str(stored.name)):
        if _WHERE_PRESENT.search(text):
            attrs["moving_mask"] = 1
    return attrs


def _stated_baseline(file: xr.Dataset, stored: xr.DataArray) -> str:
    """Find the years that anomalies are measured from, if the variable or else its file names just one period."""
    for owner in (stored, file):
        text = "\n".join(f"{name} {value}" for name, value in owner.attrs.items() if name != "history")
        periods = {f"{first}/{last}" for first, last in _BASELINE.findall(text) if first <= last}
        if periods:
            return periods.pop() if len(periods) == 1 else ""
    return ""
