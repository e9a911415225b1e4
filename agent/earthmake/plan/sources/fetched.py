"""CMIP runs from ESGF and ERA5 from the CDS, as a source. Compiling asks no service, so the plan names each run."""

import calendar
import math
from collections.abc import Sequence
from datetime import date
from itertools import chain, pairwise
from typing import Any, Literal

from pydantic import Field

from ...runtime.core import variables
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.grids import Box
from ...runtime.core.kinds import Grid, Kind
from ...runtime.core.periods import MONTH, OPEN, YEAR, Period
from ..schema import Names, Strict, listed
from .cmip import ON_LEVELS, Part, parts_of
from .downloads import Download, fetching, from_cds
from .fixes import Fixes, with_fixes
from .needs import needs_land
from .source import Form, Request, Source, SourceItem, steps_in

# The CMIP6 data request's pressure levels.
PLEV19 = (1, 5, 10, 20, 30, 50, 70, 100, 150, 200, 250, 300, 400, 500, 600, 700, 850, 925, 1000)
LEVELS = {"Amon": PLEV19, "day": (10, 50, 100, 250, 500, 700, 850, 1000)}
ERA5 = {
    "tas": "2m_temperature",
    "ts": "skin_temperature",
    "tos": "sea_surface_temperature",
    "psl": "mean_sea_level_pressure",
    "ps": "surface_pressure",
    "uas": "10m_u_component_of_wind",
    "vas": "10m_v_component_of_wind",
    "pr": "mean_total_precipitation_rate",
    "siconc": "sea_ice_cover",
    "ta": "temperature",
    "ua": "u_component_of_wind",
    "va": "v_component_of_wind",
    "hus": "specific_humidity",
}
ERA5_SPACING = 0.25  # degrees
ERA5_LEVELS = (1, 2, 3, 5, 7, 10, 20, 30, 50, 70, *range(100, 250, 25), *range(250, 750, 50), *range(750, 1001, 25))


class Fetched(Strict):
    """Data that the bundle downloads, once the user has agreed to the size."""

    fetch: Literal["CMIP6", "CMIP7", "ERA5"] = Field(description="CMIP from ESGF, or ERA5 from the Climate Data Store")
    variable: str | Names = Field(description="a CMOR name, or a list")
    period: str = Field(description="with both ends; each experiment gives its part of it")
    dataset: str | Names | None = Field(None, description="CMIP: the models, or `all`")
    experiment: str | Names | None = Field(None, description="CMIP: the experiments")
    member: str | Names | dict[str, str | Names] = Field(
        "r1i1p1f1", description="CMIP: names, `first` or `all`; or those of each model"
    )
    table: str | None = Field(None, description="CMIP: such as Amon or day; by default the variable's monthly one")
    fixes: Fixes = "default"
    frequency: Literal["mon", "hour"] = Field("mon", description="ERA5: monthly means or hourly values")
    levels: list[int] = Field([], description="ERA5: pressure levels in hPa")
    area: tuple[float, float, float, float] | None = Field(None, description="ERA5: north, west, south, east")

    def members(self) -> dict[str, list[str]]:
        """List the members that are wanted of each model."""
        datasets = listed(self.dataset)
        if not datasets or not self.experiment:
            raise Declined("Name each `dataset` and `experiment` to fetch.")
        if not isinstance(self.member, dict):
            return dict.fromkeys(datasets, listed(self.member))
        strays = self.member.keys() - set(datasets)
        if strays and datasets != ["all"]:
            raise Declined(unknown("dataset under `member`", min(strays), datasets))
        return {name: listed(self.member.get(name, "r1i1p1f1")) for name in [*datasets, *self.member]}

    def needs_search(self) -> bool:
        """Tell whether ESGF must be asked which runs are meant."""
        if self.fetch == "ERA5":
            return False
        members = self.members()
        return "all" in members or not {"all", "first"}.isdisjoint(chain(*members.values()))

    def parts(self) -> list[Part]:
        return parts_of(self.fetch, listed(self.experiment), listed(self.variable), self.table, self.period)


class Needed(Fetched):
    """Data that a question needs, which are fetched before it is planned."""

    period: str = ""  # by default whole runs. Its end may be open.
    dataset: str | Names | None = "all"
    member: str | Names | dict[str, str | Names] = "first"

    def era5_downloads(self) -> list[Download]:
        """Describe the requests to the CDS. By default they span the satellite era, up to the last whole year."""
        usual = Period.parse(f"1979/{date.today().year - 1}")
        period = Period.parse(self.period).closed_by(usual) if self.period else usual
        return _downloads_of(_era5_items(self, period))


Found = list[tuple[SourceItem, list[Download]]]  # items, each with the downloads that it reads


def resolve(wanted: Fetched, request: Request) -> Source:
    """Describe the items that the downloads will hold, and add the rules that make them."""
    period = Period.parse(wanted.period)
    if OPEN in (-period.start, period.stop) or not period.aligned(MONTH):
        raise Declined(f"A period to fetch is whole months with both ends, such as 1979/2014, not {wanted.period}.")
    if wanted.fetch == "ERA5":
        _refuse_keys(wanted, {"dataset", "experiment", "member", "table"})
        found = _era5_items(wanted, period)
    else:
        _refuse_keys(wanted, {"frequency", "levels", "area"})
        found = _cmip_items(wanted)
        if needs_land(request):
            for item, _ in found:
                item.options["with_land"] = True
    source = fetching(Source([item for item, _ in found]), _downloads_of(found), request.catalog.settings)
    tables = [downloads[0].request.get("facets", {}).get("table_id", "") for _, downloads in found]
    return with_fixes(source, wanted.fixes, tables, {})


FORM = Form("fetch", Fetched, resolve)


def _refuse_keys(wanted: Fetched, keys: set[str]) -> None:
    unfit = keys & wanted.model_fields_set
    if unfit:
        raise Declined(f"`fetch: {wanted.fetch}` takes no {listing(sorted(unfit))}.")


def _downloads_of(found: Found) -> list[Download]:
    return list(chain.from_iterable(downloads for _, downloads in found))


def _cmip_items(wanted: Fetched) -> Found:
    if wanted.needs_search():
        raise Declined("Name each `dataset` and `member` to fetch, or let `earthmake compile` search ESGF for them.")
    parts = wanted.parts()
    found = []
    for dataset, members in wanted.members().items():
        for part in parts:
            kind = _cmip_kind(dataset, part)
            # Files come whole, and many models put an experiment in one. They hold about 3 bytes a value.
            size = 3 * _values(kind.but(period=part.usual_span))
            for member in members:
                keys = {"dataset": dataset, "experiment": part.experiment, "member": member}
                downloads = [part.download(dataset, member, size)]
                found.append((_item(wanted, keys, part.variable, kind, downloads, "ESGF"), downloads))
    return found


def _cmip_kind(dataset: str, part: Part) -> Kind:
    """Tell from its table what a run will hold."""
    # The grid is unknown until the files are read. Its name defers comparisons to the job, and its shape is typical.
    if part.table.startswith(("O", "SI")):
        shape, space = (300, 360), ("y", "x")
    else:
        shape, space = (160, 320), ("lat", "lon")
    grid = Grid(shape, Box(), f"of {dataset}")
    kind = _kind(part.variable, part.frequency, Period.parse(part.period), grid, space)
    if part.variable not in ON_LEVELS:
        return kind
    if part.table in LEVELS:
        return _on_pressure_levels(kind, LEVELS[part.table])
    return kind.but(dims=kind.dims | {"level"})  # each ocean model has its own


def _era5_items(wanted: Fetched, period: Period) -> Found:
    north, west, south, east = wanted.area or (90, 0, -90, 360)
    if not (-90 <= south < north <= 90 and 0 < east - west <= 360):
        raise Declined("`area` is north, west, south, east, as in [60, -10, 35, 30].")
    if period.start < 1940 * YEAR:
        raise Declined(f"ERA5 starts in 1940, so it does not cover {period}.")
    if absent := set(wanted.levels) - set(ERA5_LEVELS):
        raise Declined(f"ERA5 has no level {min(absent)} hPa. Its levels are {listing(ERA5_LEVELS, 40)}.")
    shape = int((north - south) / ERA5_SPACING) + 1, int((east - west) / ERA5_SPACING) + 1
    grid = Grid(shape, Box(south, north, west, east), "of ERA5")
    found = []
    for variable in listed(wanted.variable):
        if variable not in ERA5:
            raise Declined(unknown("ERA5 variable", variable, ERA5))
        kind = _kind(variable, wanted.frequency, period, grid, ("lat", "lon"))
        levels = []
        if variable in ON_LEVELS:
            if not wanted.levels:
                raise Declined(f"Say which `levels` of {variable} to fetch, as in [850, 500].")
            levels = sorted(set(wanted.levels))
            kind = _on_pressure_levels(kind, levels)
        dataset, common = _era5_request(wanted, variable, levels)
        downloads = []
        for part in _era5_parts(period, wanted.frequency):
            request = common | _era5_times(part, wanted.frequency)
            size = 2 * _values(kind.but(period=part))  # about two bytes a value
            downloads.append(from_cds(f"ERA5 {variable} {part}", dataset, request, size, ".nc"))
        found.append((_item(wanted, {"dataset": "ERA5"}, variable, kind, downloads, "CDS"), downloads))
    return found


def _era5_request(wanted: Fetched, variable: str, levels: list[int]) -> tuple[str, dict[str, Any]]:
    """Name the dataset of the CDS, and write the part of the request that is the same for all times."""
    dataset = f"reanalysis-era5-{'pressure' if levels else 'single'}-levels"
    if wanted.frequency == "mon":
        dataset += "-monthly-means"
    request: dict[str, Any] = {"variable": [ERA5[variable]], "data_format": "netcdf", "download_format": "unarchived"}
    if levels:
        request["pressure_level"] = list(map(str, levels))
    if wanted.area:
        request["area"] = list(wanted.area)
    return dataset, request


def _era5_parts(period: Period, frequency: str) -> list[Period]:
    """Cut a period into requests. The CDS crosses years with months, so ragged years go alone, as hourly months do."""
    if frequency == "mon":
        whole_years = math.ceil(period.start / YEAR) * YEAR, period.stop // YEAR * YEAR
        inside = {edge for edge in whole_years if period.start < edge < period.stop}
        cuts = [period.start, *sorted(inside), period.stop]
    else:
        cuts = list(range(period.start, period.stop + 1, MONTH))
    return [Period(start, stop) for start, stop in pairwise(cuts)]


def _era5_times(part: Period, frequency: str) -> dict[str, list[str]]:
    """Write the times of one request."""
    months = [(moment // YEAR, moment % YEAR // MONTH + 1) for moment in range(part.start, part.stop, MONTH)]
    times = {
        "year": sorted({str(year) for year, _ in months}),
        "month": sorted({f"{month:02}" for _, month in months}),
    }
    if frequency == "mon":
        return times | {"product_type": ["monthly_averaged_reanalysis"], "time": ["00:00"]}
    _, day_count = calendar.monthrange(*months[0])
    days = [f"{day:02}" for day in range(1, day_count + 1)]
    hours = [f"{hour:02}:00" for hour in range(24)]
    return times | {"product_type": ["reanalysis"], "day": days, "time": hours}


def _kind(variable: str, frequency: str, period: Period, grid: Grid, space: tuple[str, str]) -> Kind:
    known = variables.table().get(variable, {})
    dims = frozenset({"time", *space})
    name = known.get("name", variable)
    return Kind(dims, known.get("units"), name, variable=variable, frequency=frequency, period=period, grid=grid)


def _on_pressure_levels(kind: Kind, levels: Sequence[int]) -> Kind:
    return kind.but(dims=kind.dims | {"level"}, levels=tuple(map(float, levels)), level_units="hPa")


def _values(kind: Kind) -> int:
    """Estimate how many numbers an item holds."""
    assert kind.grid and kind.period
    layers = 1
    if "level" in kind.dims:
        layers = len(kind.levels) or 50  # as is typical of an ocean model
    return int(kind.grid.shape[0] * kind.grid.shape[1] * layers * steps_in(kind.period, kind.frequency))


def _item(
    wanted: Fetched, keys: dict[str, str], variable: str, kind: Kind, downloads: list[Download], service: str
) -> SourceItem:
    period = str(kind.period)
    options = {"variable": variable, "frequency": kind.frequency, "period": period, "promised": period}
    shown = keys | {"variable": variable, "frequency": kind.frequency, "period": period, "version": f"from {service}"}
    if len(listed(wanted.variable)) > 1:
        keys = keys | {"variable": variable}
    files = {"paths": [download.file for download in downloads]}
    return SourceItem(keys, kind, "prepared", files, options, 8 * _values(kind), shown)
