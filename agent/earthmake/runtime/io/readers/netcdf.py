"""One variable of NetCDF files, or of others that open as CF datasets, as an item on a standard layout."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ...core import notes, variables
from ...core.errors import Declined
from ...core.grids import LAND, space_dims
from ...core.periods import DAY, Period
from ...geo.land_fill import marked_if_partial, without_land_fill, without_zero_fill
from .accumulation import span_of_amounts
from .cf_time import read_time
from .joining import Piece, assemble, picked
from .layout import Layout, read_layout, use_cell_measure
from .opening import Opener, attribute, open_netcdf, opened
from .processing import read_processing
from .quantities import Quantity, describe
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
ECMWF_PRODUCTS = ("era5", "era5-land", "ecmwf")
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


@dataclass(frozen=True)
class Options:
    """What to read, and what the catalog or the plan knows of it. The plan's keys under `data` explain most."""

    variable: str
    stored_as: str = ""
    frequency: str = ""
    areas: Sequence[str] = ()  # files of cell areas
    land: Sequence[str] = ()  # and of land fractions
    period: str = ""
    named_period: str = ""  # the part of `period` that the files' names promise, where only those were read
    required: bool = False  # whether the plan asks for that period, rather than for whatever there is
    run_start: str = ""  # the first whole year of the run, whichever of its years are read
    levels: Sequence[float] = ()
    given_units: str = ""
    anomaly: bool = False
    sign: int = 1
    accumulated: str = ""  # the span that the plan states, or else one of the ECMWF_PRODUCTS
    dates: str = ""
    missing: Sequence[float] = ()
    pick: Mapping[str, str] | None = None
    entry: Mapping[str, Any] | None = None  # in place of the variable's entry in the table
    header_only: bool = False  # every value is NaN, and none is read

    @property
    def known(self) -> Mapping[str, Any]:
        return self.entry or variables.table().get(self.variable, {})


def load(paths: Sequence[str], lazy: bool, variable: str, opener: Opener = open_netcdf, **given: Any) -> xr.DataArray:
    """Read one variable of one run from its files, in chunks if `lazy`. `given` holds further `Options`."""
    options = Options(variable, **given)
    layouts: list[Layout] = []
    pieces, attrs, baseline = [], {}, ""
    for path in map(str, paths):
        with opened(path, opener) as file:
            stored, time = _variable_and_time(file, options)
            layout = read_layout(file, stored, time.dim if time else None)
            if options.levels:
                layout.keep_levels(options.levels)
            if not layouts:
                layouts.append(layout)
                attrs, baseline = _attributes(file, stored, time), _stated_baseline(file, stored)
                attrs |= layout.attrs
                _choose_areas(layout, file, options.areas, opener)
            elif not layouts[0].matches(layout):
                raise Declined(f"Its grid or levels differ from those of {paths[0]}.")
            slab = Slab.of(path, opener, stored, time, layout, tuple(options.missing))
            pieces.append(_piece(file, slab, time, lazy, options))
    dims, coords = list(layouts[0].dims.values()), layouts[0].coords
    data = assemble(pieces, dims, coords, _available_period(pieces, options), options.accumulated)
    data = picked(data, options.pick).assign_attrs(attrs)
    if baseline and data.attrs["difference"]:
        data.attrs["baseline"] = baseline
    if options.run_start:
        data.attrs["run_start"] = options.run_start
    if options.header_only:
        return data
    data = screened(data, pieces[0].quantity, options.known)
    for path in options.land:
        data = _with_land(data, _land_fraction(path, opener))
    if options.known.get("ocean"):
        return without_land_fill(data)
    return marked_if_partial(without_zero_fill(data, variable))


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


def _piece(file: xr.Dataset, slab: Slab, time: TimeAxis | None, lazy: bool, options: Options) -> Piece:
    quantity = _quantity(file, slab, time, options)
    span = options.accumulated
    if quantity.amount and span in ("", *ECMWF_PRODUCTS):
        span = span_of_amounts(file, file[slab.name], time, span, quantity, partial(slab.sample, file))
    if time and quantity.amount and span in ("day", "step", "running"):
        time = replace(time, hours=())  # whatever the hour of its stamp, each amount is that of whole days
    slab = replace(slab, decode=slab.decode.to(quantity))
    if not options.header_only:
        values = slab.chunked() if lazy else slab.read(file)
    elif time and time.has_repeats:  # these must agree, which is worth knowing before any job
        values = slab.chunked()
    else:
        values = np.broadcast_to(np.float32(np.nan), slab.shape)
    if time and time.folded > 1:
        notes.repaired(f"Monthly means for each of {time.folded} hours of the day were averaged.")
        values = values.reshape(-1, time.folded, *values.shape[1:])
        values = values[:, 0] if options.header_only else values.mean(axis=1)
    return Piece(slab.path, time, values, quantity._replace(amount=False) if options.header_only else quantity, span)


def _quantity(file: xr.Dataset, slab: Slab, time: TimeAxis | None, options: Options) -> Quantity:
    stored = file[slab.name]
    long_name = attribute(stored, "long_name")
    described = f"{slab.name} {long_name} {attribute(stored, 'standard_name')}"
    units = options.given_units or attribute(stored, "units")
    # Without units, the values show which ones the refusal can suggest.
    sample = partial(np.empty, 0) if options.header_only and units else partial(slab.sample, file)
    return describe(
        options.variable,
        options.known,
        units,
        "" if options.variable in variables.table() else long_name,
        options.anomaly or "anom" in described.lower(),
        options.sign,
        bool(time and (time.frequency == "mon" or time.form == "climatology")),
        sample,
        slab.name,
    )


def broken_promise(available: Period, promised: Period) -> str:
    """Say that files hold less than their names promise, if they do."""
    slack = 4 * DAY  # a name does not give the calendar
    if Period(available.start - slack, available.stop + slack).covers(promised):
        return ""
    return f"The files hold {available} only, though their names promise {promised}."


def _available_period(pieces: Sequence[Piece], options: Options) -> str:
    """Hold the files to the period that their names promise, or do with what they hold if the plan names none."""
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
    if attrs.keys() & {"branch_time", "branch_time_in_child"} and time and time.dim in file.variables:
        attrs["time_units"] = attribute(file[time.dim], "units")
    if time and len(time.stamps) and (calendar := getattr(time.stamps[0], "calendar", "")) in FIXED_YEARS:
        attrs["year_days"] = FIXED_YEARS[calendar]
    if standard_name := attribute(stored, "standard_name"):
        attrs["standard_name"] = standard_name
    if any(map(_WHERE_PRESENT.search, (attribute(stored, "cell_methods"), standard_name, str(stored.name)))):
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


def _opener_beside(path: str, opener: Opener) -> Opener:
    """Choose how to open a file of cell areas or land fractions: as NetCDF, or as the data themselves."""
    return open_netcdf if str(path).endswith((".nc", ".nc4", ".cdf")) else opener


def _land_fraction(path: str, opener: Opener) -> xr.DataArray:
    opener = _opener_beside(path, opener)
    with opened(path, opener) as file:
        name = next((name for name in ("sftlf", "lsm") if name in file.variables), "")
    sftlf = load([path], False, "sftlf", opener, stored_as=name) if name else xr.DataArray()
    return sftlf.isel(time=0, drop=True, missing_dims="ignore")


def _with_land(data: xr.DataArray, sftlf: xr.DataArray) -> xr.DataArray:
    """Give each cell the model's land fraction, if that is on the same grid."""
    dims = space_dims(data)
    fits = dict(sftlf.sizes) == {dim: data.sizes[dim] for dim in dims} and "lon" in data.coords
    if fits and all(np.allclose(sftlf[axis], data[axis], atol=0.05, equal_nan=True) for axis in ("lat", "lon")):
        return data.assign_coords({LAND: (dims, np.clip(np.nan_to_num(sftlf.values) / 100, 0, 1))})
    notes.note("sftlf is on another grid than the data, and was not used.")
    return data


def _choose_areas(layout: Layout, file: xr.Dataset, area_files: Sequence[str], opener: Opener) -> None:
    """Prefer the file's own cell areas, then those of the model's file of areas, to the computed ones."""
    if "area" not in layout.coords:
        return

    def take_from(source: xr.Dataset) -> bool:
        names = [name for name in ("areacello", "areacella", "cell_area") if name in source.variables]
        if names:
            use_cell_measure(layout, source, names[0])
        return bool(names)

    if not take_from(file):
        for path in area_files:
            with opened(path, _opener_beside(path, opener)) as other:
                take_from(other)
    if layout.area_note:
        notes.note(layout.area_note)
