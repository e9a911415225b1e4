"""What the catalog knows of one variable in one file, and of a run made of such files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..runtime.core.periods import OPEN, Period, gaps_between
from ..runtime.core.value import parts_of
from ..runtime.io.readers.stations.station import Station

ALL_TIME = Period(-OPEN, OPEN)
CF_STATIONS = "earthmake.runtime.io.readers.stations.cf"  # the reader of one station of a CF dataset
STATION_LIST = "list of stations"  # the sort of such a file in `Catalog.others`
SCENARIOS_START = {"rcp": 2006, "ssp": 2015, "scen7": 2022, "esm-scen7": 2022}  # those of CMIP5, CMIP6 and CMIP7


class Record(NamedTuple):
    path: str  # relative to its root
    dataset: str
    variable: str
    experiment: str = ""  # observations have neither an experiment nor a member
    member: str = ""
    frequency: str = ""  # yr, mon, day, ..., "climatology", "mean", "fx", "undated", or "" with no time axis
    table: str = ""
    grid: str = ""
    version: str = ""
    period: Period | None = None
    stored_as: str = ""
    anomaly: bool = False
    root: str = ""
    # What only a file's contents tell:
    gaps: tuple[Period, ...] = ()
    reader: str = "netcdf"  # the `reference` of its format's Reader
    env: str = "core"  # in which that reader can read this file
    sign: int = 1  # -1 where the file counts the variable in the other direction
    accumulated: str = ""  # the rule by which its amounts add up, if it holds any
    share: float = 1.0  # of the globe that its grid covers
    units: str = ""  # where only the file's name gives them
    row: Mapping[str, str] | None = None  # the keys of its rows, in a table that holds several series
    stated: Mapping[str, Any] | None = None  # what the user says of this series, as keys of a plan's entry
    unlabelled: bool = False  # the file gives no units
    alias: str = ""  # another name by which a plan may ask for this one run
    station: str = ""  # the id of the station that it stands for, if it does for one
    stations: Sequence[Sequence[Any]] = ()  # each that it holds, with the fields of a `Station`
    understood: str = ""  # what the file calls the variable and its units, and by what it was known, for people
    along_grid: bool = False  # a component of the wind along the grid's axes, as opposed to east or north

    @property
    def project(self) -> str:
        """Tell the project by the forms that each prescribes for its identifiers. Observations have none."""
        if not self.experiment:
            return ""
        if parts_of(self.dataset):
            return "CORDEX"
        if "-" in self.table:
            return "CMIP7"
        if member := re.search(r"r\d+i\d+p\d+(f\d+)?$", self.member):
            return "CMIP6" if member[1] else "CMIP5"
        return ""

    @property
    def cmor_table(self) -> str:
        """Give the `table` if it is one of CMIP6's or CMIP5's, and not CMIP7's suffix such as tavg-h2m-hxy-u."""
        return "" if "-" in self.table else self.table


@dataclass(frozen=True, eq=False)
class Run:
    """The files that hold one variable of one simulation or product, in one version and on one grid."""

    files: tuple[Record, ...]

    @property
    def first(self) -> Record:
        return self.files[0]

    @cached_property
    def period(self) -> Period | None:
        periods = [file.period for file in self.files if file.period]
        if not periods:
            return None
        return Period(min(period.start for period in periods), max(period.stop for period in periods))

    @cached_property
    def gaps(self) -> list[Period]:
        available: list[Period] = []
        for file in self.files:
            if file.period is None:
                continue
            start = file.period.start
            for gap in file.gaps:
                available.append(Period(start, gap.start))
                start = gap.stop
            available.append(Period(start, file.period.stop))
        return gaps_between(available) if available else []

    def covers(self, period: Period) -> bool:
        if self.period is None:
            return False
        if self.first.frequency in ("climatology", "mean"):  # a mean over other years cannot be cut to these
            return self.period == period
        return self.period.covers(period.closed_by(self.period)) and not any(gap.overlaps(period) for gap in self.gaps)

    def length_in(self, period: Period = ALL_TIME) -> int:
        """Measure how much of a period the run holds, in the minutes of `Period`."""

        def shared(other: Period) -> int:
            return max(min(other.stop, period.stop) - max(other.start, period.start), 0)

        return shared(self.period) - sum(map(shared, self.gaps)) if self.period else 0


def groups_of(record: Record) -> dict[str, str]:
    """Give a run's project, and the domain and models of a regional one."""
    return {"project": record.project, **parts_of(record.dataset)}


def of_one_station(record: Record, station: Station) -> Record:
    """Narrow the record of a CF dataset to one of its stations."""
    record = record._replace(reader=CF_STATIONS, row={"reader": record.reader})
    return record._replace(station=station.id, stations=[station], grid="station", share=0.0)


def scenario_family(experiment: str) -> str:
    """Give the start that the scenarios of one generation share, or "" for an experiment that is no scenario."""
    return next(filter(experiment.startswith, SCENARIOS_START), "")


def member_order(member: str) -> list[object]:
    """Sort r2i1p1f1 before r10i1p1f1."""
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", member)]


def distinct(names: Iterable[str]) -> list[str]:
    """List each name once, in order, without the empty one."""
    return list(dict.fromkeys(filter(None, names)))
