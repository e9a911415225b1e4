"""What among the data a run can be scored against: analyses, stations and best tracks of its time and place."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...catalog import Catalog, Record
from ...catalog.stations import by_station, meant_by, station_of
from ...recipes import PlanBuilder, Step
from ...runtime.core.grids import Box
from ...runtime.core.periods import Period
from ..data.periods import spanning
from ..data.references import forcing_in, tables_in
from ..data.storms import ObservedStorm, storms_in
from ..runtime.readers.track_formats import read_fixes

FREQUENCIES = ("hour", "irregular", "instant")
_REANALYSES = ("era", "ecmwf", "merra", "ncep", "jra", "cfs", "gfs", "fnl", "narr", "reanalysis")


@dataclass(frozen=True)
class Reference:
    """One dataset's records that reach into a run's period."""

    dataset: str
    records: tuple[Record, ...]
    period: Period  # of the runs
    form: str = ""  # under which a plan reads it, if not as a plain entry

    @property
    def in_case(self) -> bool:
        return self.form == "case_forcing"

    @property
    def at_stations(self) -> bool:
        return bool(self.records[0].station)

    @property
    def is_reanalysis(self) -> bool:
        return self.in_case or self.dataset.lower().startswith(_REANALYSES)

    @property
    def name(self) -> str:
        """Give a name for steps."""
        name = "_".join(re.findall("[a-z0-9]+", self.dataset.lower()))[:16].strip("_")
        return name if name[:1].isalpha() else f"data{name}"

    def has(self, *variables: str) -> bool:
        return set(variables) <= {record.variable for record in self.records}

    def source(self, plan: PlanBuilder, variable: str, level: str | None = None, beside: str = "") -> Step:
        """Read a variable, at the stations that also have the one that it is used `beside`."""
        records = self._records_of(variable)
        choice: dict[str, object]
        if self.at_stations:
            stations = {record.station for record in records}
            stations &= {record.station for record in self._records_of(beside or variable)}
            choice = {"station": sorted(stations)}
        else:
            has_several_grids = len({record.grid for record in records}) > 1
            if variable == "zg":  # ECMWF has this name for its terrain too
                records = list(filter(_has_levels, records)) or records
            choice = {"period": self._shared_period(records)}
            if has_several_grids:
                choice["grid"] = records[0].grid
        step = self._source(plan, variable, records[0], choice)
        if level:
            return plan.step(f"{step.name}_at_level", step.select(level=level))
        return step

    def terrain(self, plan: PlanBuilder, variable: str) -> Step | None:
        """Read the height of the ground, if the dataset has it on a variable's grid."""
        grid = self._records_of(variable)[0].grid
        for record in self.records:
            if record.variable in ("orog", "zg") and record.grid == grid:
                choice: dict[str, object] = {"grid": grid, "period": record.period and self._shared_period([record])}
                return self._source(plan, "terrain", record, choice)
        return None

    def _source(self, plan: PlanBuilder, name: str, record: Record, choice: dict[str, object]) -> Step:
        entry = {"variable": record.variable, "dataset": self.dataset, "frequency": record.frequency, **choice}
        entry = {key: value for key, value in entry.items() if value}
        return plan.source(f"{self.name}_{name}", {self.form: entry} if self.form else entry)

    def _records_of(self, variable: str) -> list[Record]:
        return [record for record in self.records if record.variable == variable]

    def _shared_period(self, records: list[Record]) -> str | None:
        """Give the part of a long record that the runs need."""
        whole = spanning(record.period for record in records if record.period)
        if self.period.covers(whole) or not self.period.overlaps(whole):
            return None
        return str(Period(max(whole.start, self.period.start), min(whole.stop, self.period.stop)))


def _has_levels(record: Record) -> bool:
    return record.grid.partition(" ")[0].count("x") > 1


def references_in(catalog: Catalog, period: Period, box: Box, stations: tuple[str, ...] = ()) -> list[Reference]:
    """List the observed datasets that are finer than daily. Of stations, those in a box are kept, or the named ones."""
    in_tables = _references(tables_in(catalog), period, box, stations, "station_table")
    return in_tables + _references(catalog, period, box, stations, "")


def case_references(catalog: Catalog, period: Period, box: Box) -> list[Reference]:
    """List the analyses among the GRIB files in the cases' folders."""
    return _references(forcing_in(catalog), period, box, (), "case_forcing")


def _references(catalog: Catalog, period: Period, box: Box, stations: tuple[str, ...], form: str) -> list[Reference]:
    by_dataset = defaultdict(list)
    for record in _records_in(catalog, box, stations):
        is_then = record.frequency in FREQUENCIES and record.period and record.period.overlaps(period)
        is_terrain = record.variable in ("orog", "zg") and record.frequency in ("", "fx", "instant")
        if not record.experiment and (is_then or is_terrain):
            by_dataset[record.dataset].append(record)
    return [Reference(dataset, tuple(records), period, form) for dataset, records in by_dataset.items()]


def _records_in(catalog: Catalog, box: Box, stations: tuple[str, ...]) -> list[Record]:
    """List the records of the named stations in a box, or else of all its stations and of every grid."""
    of_stations = by_station(catalog)
    if stations:
        named: list[Record] = []
        for name in stations:
            named += meant_by(name, of_stations, catalog)
        return [record for record in named if _stands_in(record, box)]
    records = [record for record in of_stations if _stands_in(record, box)]
    for run in catalog.runs:
        if not run.first.stations and run.first.reader != "table":
            records += run.files
    return records


def _stands_in(record: Record, box: Box) -> bool:
    station = station_of(record)
    return station.lat is not None and station.lon is not None and bool(_is_inside(station.lat, station.lon, box))


def _is_inside(lat: float | np.ndarray, lon: float | np.ndarray, box: Box) -> np.ndarray:
    return np.asarray((lat >= box.south) & (lat <= box.north) & ((lon - box.west) % 360 <= box.east - box.west))


def storms_within(catalog: Catalog, period: Period, box: Box, dataset: str | None = None) -> list[ObservedStorm]:
    """List the storms that are in a box during a period, or within a degree and six hours, with the strongest first."""
    wider = Box(box.south - 1, box.north + 1, box.west - 1, box.east + 1)
    first, last = (np.datetime64(end) for end in str(period).split("/"))
    peaks: dict[ObservedStorm, float] = {}
    for storm in storms_in(catalog):
        if not storm.period.overlaps(period) or dataset not in (None, storm.dataset):
            continue
        fixes = read_fixes(catalog.roots[storm.file[0]] / storm.file[1])[1]
        fixes = fixes[fixes["id"] == storm.id]
        is_then = fixes["time"].between(first - np.timedelta64(6, "h"), last + np.timedelta64(6, "h"))
        there = fixes[is_then & _is_inside(fixes["lat"].to_numpy(), fixes["lon"].to_numpy(), wider)]
        if len(there):
            peaks[storm] = there["wind"].fillna(0).max()
            dataset = storm.dataset  # the others hold the same storms
    return sorted(peaks, key=lambda storm: -peaks[storm])
