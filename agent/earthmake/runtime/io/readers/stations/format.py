"""What the text formats of stations share: their readings are collected, and each series is put on a time axis."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import xarray as xr

from ....core.errors import Declined
from ....core.timeaxis import span_the_day
from .. import table
from ..opening import named, once_per_file
from ..reader import Reader
from ..tables.dates import from_datetimes
from ..tables.series import Series
from ..tables.time import Dates
from .station import Station, placed

HOUR, DAY = 60, 1440  # minutes
FAILED, TRACE = 1, 2
_REPAIRS = {
    FAILED: "Values that the file's quality flags mark as suspect were read as missing.",
    TRACE: "A trace, which is too little to measure, was read as 0.",
}
_READING = np.dtype([("series", "i4"), ("minute", "i4"), ("value", "f4"), ("flag", "i1")])  # 13 bytes


class Readings:
    """All that a file holds, by station and element. Values stay the file's own numbers."""

    def __init__(self) -> None:
        self.stations: dict[str, Station] = {}  # those of which the file says more than their id
        self.units: dict[str, str] = {}  # by element, where they vary between the format's files
        self._numbers: dict[tuple[str, str], int] = {}
        self._blocks = [np.empty(0, _READING)]

    def add(
        self, station: Any, element: Any, times: np.ndarray, values: np.ndarray, failed: Any = False, trace: Any = False
    ) -> None:
        """Add a block of readings. All but `times` and `values` may be one for all. Missing values are NaN."""
        columns = {"station": station, "element": element, "minute": times.astype("M8[m]").astype(np.int64)}
        columns["value"] = np.where(failed, np.nan, np.where(trace, 0, values))
        columns["flag"] = np.where(failed & np.isfinite(values), FAILED, np.where(trace, TRACE, 0))
        rows = pd.DataFrame(columns)
        rows = rows[rows["value"].notna() | (rows["flag"] == FAILED)]
        block = np.empty(len(rows), _READING)
        for key, places in rows.groupby(["station", "element"], sort=False).indices.items():
            block["series"][places] = self._numbers.setdefault(key, len(self._numbers))
        for name in ("minute", "value", "flag"):
            block[name] = rows[name]
        self._blocks.append(block)

    @cached_property
    def series(self) -> dict[tuple[str, str], np.ndarray]:
        """Give the readings of each station and element that has any value."""
        counts = sum(np.bincount(block["series"], minlength=len(self._numbers)) for block in self._blocks)
        starts = np.append(0, np.cumsum(counts))
        every = np.empty(starts[-1], _READING)
        filled = starts[:-1].copy()  # for each series, where its next reading goes
        # Sorting block by block into its place needs no second copy of them all.
        while self._blocks:
            block = self._blocks.pop(0)
            block = block[np.argsort(block["series"], kind="stable")]
            earlier = np.arange(len(block)) - np.searchsorted(block["series"], block["series"])
            every[filled[block["series"]] + earlier] = block
            filled += np.bincount(block["series"], minlength=len(filled))
        found = {}
        for key, number in self._numbers.items():
            readings = every[starts[number] : starts[number + 1]]
            if (readings["flag"] != FAILED).any():
                found[key] = readings
        return found

    def values_of(self, *elements: str) -> np.ndarray:
        """List the different values of these elements, at any station."""
        found = [np.empty(0)]
        for (_, element), readings in self.series.items():
            if element in elements:
                found.append(pd.unique(readings["value"]))
        values = _decimals(np.unique(np.concatenate(found)))
        return values[np.isfinite(values)]


class StationFormat(Reader):
    """A text format for the records of stations. It needs `elements`, `recognises` and `read`."""

    dataset: ClassVar[str] = ""  # of all its files. By default each file is a dataset.
    elements: ClassVar[Mapping[str, tuple[str, str]]]  # by the format's names, our variable and its units there
    frequency: ClassVar[str] = "day"
    is_checked: ClassVar[bool] = True  # by its publisher, so that faults of hand-made tables need not be looked for

    def read(self, path: Path, readings: Readings) -> None:
        """Add all that a file holds to `readings`."""
        raise NotImplementedError(f"The reader {self.name} needs a method `read`.")

    def readings(self, path: Path) -> Readings:
        """Read a file, once for as long as it stays the same."""
        with named(path):
            return _read(path, type(self))

    def meaning(self, element: str, readings: Readings) -> tuple[str, str]:
        """Give our name for an element, and its units. One that we do not know keeps its name, and has none."""
        variable, units = self.elements.get(element, (element, ""))
        return variable, readings.units.get(element, units)

    def load(self, paths: Sequence[str], lazy: bool, **options: Any) -> xr.DataArray:
        station = Station(*options.pop("station"))
        find = partial(self._series, station.id, options["stored_as"])
        return placed(table.load(paths, lazy, find=find, **options), station)

    def _series(self, station: str, element: str, path: Path) -> Series:
        readings = self.readings(path)
        if (station, element) not in readings.series:
            raise Declined(f"{path}: It has no {element} for the station {station}.")
        rows = readings.series[station, element]
        record = pd.Series(_decimals(rows["value"]), rows["minute"].astype(np.int64))
        lengths, attrs = None, {}
        if self.frequency == "day":
            with named(path):
                record = _by_day(record, element)
        else:
            record, lengths = _by_report(record)
            attrs = _part_of_day(record)
        _, units = self.meaning(element, readings)
        return Series(
            element,
            units,
            keys={},
            values=record.to_numpy(),
            labels={},
            dates=Dates(from_datetimes(record.index.to_numpy().astype("M8[m]")), lengths),
            repairs=[text for flag, text in _REPAIRS.items() if (rows["flag"] == flag).any()],
            attrs=attrs,
            is_checked=self.is_checked,
        )


@once_per_file(4)
def _read(path: Path, reader: type[StationFormat]) -> Readings:
    readings = Readings()
    reader().read(path, readings)
    if not readings.series:
        raise Declined("It holds no valid value.")
    return readings


def _decimals(values: np.ndarray) -> np.ndarray:
    """Restore the numbers as they were written, so that 0.1 mm in single precision does not exceed 0.1 mm."""
    return values.astype(np.float32).astype(str).astype(float)


def _by_day(record: pd.Series, element: str) -> pd.Series:
    """Give every day from the first to the last, with NaN for those that have no value."""
    record = record.dropna()
    days = record.groupby(record.index // DAY * DAY)
    differs = days.min() != days.max()
    if differs.any():
        date = np.datetime64(int(differs.idxmax()) // DAY, "D")
        raise Declined(f"It gives {element} two different values for {date}. Remove the wrong one.")
    record = days.first()
    return record.reindex(np.arange(record.index[0], record.index[-1] + 1, DAY))


def _by_report(record: pd.Series) -> tuple[pd.Series, np.ndarray]:
    """Keep every report, each for the days until the next, so that the special reports of bad weather add no weight.

    Where a regular report is absent, a missing value takes its place.
    """
    record = record.groupby(level=0).first()
    record = record.loc[record.first_valid_index() : record.last_valid_index()]  # a rejected report shows the schedule
    minutes = record.index.to_numpy()
    pauses = np.diff(minutes, append=minutes[-1] + HOUR)
    # A station's schedule changes over the years. Regular reports are those that fill most of its time.
    years = minutes.astype("M8[m]").astype("M8[Y]")
    usual = pd.Series(pauses).groupby(years).transform(_usual_pause).to_numpy()
    absent = []
    for place in np.flatnonzero(pauses >= 1.5 * usual):
        step = usual[place]
        absent.append(np.arange(minutes[place] + step, minutes[place + 1] - step // 2 + 1, step))
    every = np.sort(np.concatenate([minutes, *absent]))
    return record.reindex(every), np.diff(every, append=every[-1] + usual[-1]) / DAY


def _part_of_day(record: pd.Series) -> dict[str, str]:
    """Name the hours of a station that keeps to one part of the day, whose mean would not be the day's."""
    counts = np.bincount(np.unique(record.dropna().index // HOUR) % 24, minlength=24)
    hours = np.flatnonzero(counts > 0.2 * counts.max())
    return {} if span_the_day(hours) else {"hours": " ".join(map(str, hours))}


def _usual_pause(pauses: pd.Series) -> int:
    """Find the minutes between reports that fill most of the time, from one hour to twelve."""
    within_day = pauses[pauses <= DAY // 2]
    if within_day.empty:
        return DAY // 2
    time_filled = within_day.groupby(within_day).sum()
    return max(int(time_filled.idxmax()), HOUR)
