"""The records of stations' files: one for each station and variable, unless the stations share an array."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cftime
import numpy as np
import xarray as xr

from ..runtime.core.periods import Period
from ..runtime.io.readers.stations import cf
from ..runtime.io.readers.stations.format import DAY, StationFormat
from ..runtime.io.readers.stations.station import Station
from ..runtime.io.readers.steps import dated
from .naming import dataset_from_name
from .records import Record, of_one_station


def identify_series(path: Path, reader: StationFormat) -> list[Record]:
    """Make the records of a text file."""
    readings = reader.readings(path)
    records = []
    for (station, element), rows in readings.series.items():
        variable, units = reader.meaning(element, readings)
        minutes = rows["minute"][np.isfinite(rows["value"])]
        period = _period(int(minutes.min()) // DAY, int(minutes.max()) // DAY)
        of_file = dataset_from_name(path.name, period)
        record = Record(
            "",
            dataset=reader.dataset or of_file,
            variable=variable,
            frequency=reader.frequency,
            grid=reader.name,  # two forms of one station's record are not joined
            period=period,
            stored_as=element,
            reader=reader.reference,
            share=0.0,
            unlabelled=not units,
            alias=station if reader.dataset == "GHCN-Daily" else of_file,
            understood=f"{element} in {units}" if units else element,
            station=station,
            stations=[readings.stations.get(station, Station(station))],
        )
        records.append(record)
    return records


def with_stations(file: xr.Dataset, identify: Callable[[xr.Dataset], list[Record]]) -> list[Record]:
    """Make the records of a CF dataset by `identify`, and add its stations to them if it has any."""
    stations = cf.stations_in(file)
    if not stations:
        return identify(file)
    if not cf.has_own_times(file):
        return [record._replace(stations=stations) for record in identify(file)]
    records = []
    for place, station in enumerate(stations):
        one = cf.at_station(file, place)
        if all(one.sizes.values()):
            records += [of_one_station(record, station) for record in identify(one)]
    return records


@cache
def _period(first: int, last: int) -> Period | None:
    """Give the period from one day to another, which are counted from 1970."""
    stamps = cftime.num2date([first, last], "days since 1970-01-01", "proleptic_gregorian")
    return dated("time", stamps, "day", 1.0).period
