"""WRF output as one item: the times and the grid of a run's domain, from which `getvar` takes fields.

The item has the dimensions `time`, `y` and `x`, and no numbers of its own. It remembers its files, so that only the
fields and times that a plan uses are ever read. `y` and `x` count the file's cells from 0.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import cftime
import numpy as np
import xarray as xr

from ....runtime.core import notes
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Grid, Kind
from ....runtime.core.periods import Period
from ....runtime.core.timeaxis import INSTANT, reweighed
from ....runtime.geo.bearings import step_lengths
from ....runtime.io.readers.opening import opened_netcdf

NAME = "WRF output"
PROJECTION = ("MAP_PROJ", "TRUELAT1", "TRUELAT2", "STAND_LON", "MOAD_CEN_LAT", "POLE_LAT", "POLE_LON", "DX", "DY")
SAME_PLACE = 1e-4  # degrees


def output_kind(period: Period, grid: Grid) -> Kind:
    """Give what the checker knows of a domain's output. The grid's shape is (south_north, west_east), in cells."""
    return Kind(frozenset({"time", "y", "x"}), "1", NAME, whole_run=True, frequency=INSTANT, period=period, grid=grid)


def is_wrfout(file: Any) -> bool:
    """Tell whether the header is that of a history file. Input, boundary and restart files have the same title."""
    title = str(getattr(file, "TITLE", ""))
    restart = getattr(file, "FLAG_RESTART", 0) or "U_2" in file.variables
    return "OUTPUT FROM WRF" in title and not restart and {"south_north", "west_east"} <= set(file.dimensions)


class Step(NamedTuple):
    """One output time: where it is stored, and where its cells lie."""

    path: str
    position: int
    started: str  # when the wrf.exe that wrote it started or restarted
    places: tuple[np.ndarray, np.ndarray]


def load(paths: Sequence[str], lazy: bool) -> xr.DataArray:
    """Read the times and the grid from all the files of one member and domain, given in any order."""
    paths = sorted(paths, key=_first_time)
    with opened_netcdf(paths[0]) as file:
        header = header_of(file)
        area = _cell_areas(file)
    steps: dict[Any, Step] = {}
    for path in paths:
        with opened_netcdf(path) as file:
            if differing := [name for name, entry in header_of(file).items() if entry != header[name]]:
                raise Declined(f"It is not of the same run and domain as {paths[0]}: its {differing[0]} differs.")
            _add_steps(steps, file, path)
    times = sorted(steps)
    coords = {"time": np.array(times, dtype=object), "area": (("y", "x"), area)}
    coords |= _grid([steps[time].places for time in times])
    files = {"lazy": lazy, "steps": {time.isoformat(): steps[time][:2] for time in times}}
    attrs = {"units": "1", "long_name": NAME, "whole_run": 1, "frequency": INSTANT}
    attrs |= {"wrfout": json.dumps(files), "projection": header["projection"], "run_start": header["start"]}
    empty = np.broadcast_to(np.float32(0), (len(times), *area.shape))
    return reweighed(xr.DataArray(empty, coords, ("time", "y", "x"), attrs=attrs))


def _add_steps(steps: dict[Any, Step], file: Any, path: str) -> None:
    """Add a file's times to those of the files that start before it."""
    times = read_times(file)
    started = str(getattr(file, "START_DATE", ""))
    # A restart writes the time at which it begins again, with fields that can differ a little.
    continues = len(times) > 1 and times[0] == max(steps, default=None)
    for index, time in enumerate(times):
        places = _positions(file, index)
        last = next(reversed(steps.values()), None)
        if last and np.allclose(last.places, places, rtol=0, atol=SAME_PLACE):
            places = last.places  # one copy serves a grid that stands still
        step = Step(path, index, started, places)
        if time not in steps:
            steps[time] = step
        elif _differs(file, index, steps[time]):
            steps[time] = _choose(steps[time], step, time, files_meet=continues and time == times[0])


def _choose(one: Step, other: Step, time: Any, files_meet: bool) -> Step:
    """Choose between two different states at one time, if they belong to one run."""
    earlier, later = sorted((one, other), key=lambda step: step.started)
    if files_meet or (later.started > earlier.started and parse_time(later.started) == time):
        notes.repaired("Two files hold different fields for the time at which they meet. The earlier file's are used.")
        return earlier
    if later.started == earlier.started:
        raise Declined(f"It and {one.path} hold different fields for {time}. Keep the files of one run only.")
    notes.repaired(f"The run was made again from a restart at {later.started}. The new output replaces the old.")
    return later


def _grid(places: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, Any]:
    """Give the coordinates of the grid. Those of a moving nest change in time."""
    lat, lon = places[0]
    coords = {"y": np.arange(lat.shape[0]), "x": np.arange(lat.shape[1])}
    if all(other is places[0] for other in places):
        return coords | {"lat": (("y", "x"), lat), "lon": (("y", "x"), lon)}
    lat, lon = np.stack(places, axis=1)
    return coords | {"lat": (("time", "y", "x"), lat), "lon": (("time", "y", "x"), lon)}


def read_times(file: Any) -> list[Any]:
    if "Times" not in file.variables:
        raise Declined("It has no variable Times, so its dates are unknown.")
    file["Times"].set_auto_chartostring(False)
    rows = np.ma.filled(file["Times"][:], b" ")
    if not len(rows):
        raise Declined("It holds no output time. The run may have stopped before its first.")
    return [parse_time(row.tobytes().decode("ascii", "replace")) for row in np.atleast_2d(rows)]


def parse_time(text: str) -> Any:
    if match := re.match(r"(\d{4})-(\d\d)-(\d\d)[_T ](\d\d)[:_](\d\d)[:_](\d\d)", text):
        try:
            year, month, day, hour, minute, second = map(int, match.groups())
            return cftime.DatetimeProlepticGregorian(year, month, day, hour, minute, second)
        except ValueError:
            pass
    raise Declined(f"Its time {text.strip(' ' + chr(0))!r} is no date. The file may have been cut short.")


def stored(file: Any, name: str, index: int) -> np.ndarray:
    """Read a variable at one output time, as the file has it."""
    if name not in file.variables:
        raise Declined(f"It has no variable {name}.")
    variable = file[name]
    values = variable[index] if variable.dimensions[:1] == ("Time",) else variable[...]
    return np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)


def map_factors(file: Any, index: int) -> tuple[np.ndarray, np.ndarray]:
    """Give the map factors along x and along y. They differ only on a latitude-longitude grid."""
    if {"MAPFAC_MX", "MAPFAC_MY"} <= set(file.variables):
        return stored(file, "MAPFAC_MX", index), stored(file, "MAPFAC_MY", index)
    if "MAPFAC_M" in file.variables and getattr(file, "MAP_PROJ", 0) != 6:
        return stored(file, "MAPFAC_M", index), stored(file, "MAPFAC_M", index)
    if not getattr(file, "MAP_PROJ", 0):
        return (np.ones_like(stored(file, "XLAT", index)),) * 2
    along_y, along_x = step_lengths(*_positions(file, index))
    return file.DX / along_x, file.DY / along_y


def _first_time(path: str) -> Any:
    with opened_netcdf(path) as file:
        return read_times(file)[0]


def header_of(file: Any) -> dict[str, Any]:
    if not is_wrfout(file) or not {"DX", "DY"} <= set(file.ncattrs()):
        raise Declined("It is not a WRF history file.")
    start = str(getattr(file, "SIMULATION_START_DATE", ""))
    return {
        "shape": [len(file.dimensions[dim]) for dim in ("south_north", "west_east")],
        "projection": projection_of(file),
        "domain": int(getattr(file, "GRID_ID", 1)),
        "start": start and parse_time(start).strftime("%Y-%m-%d_%H:%M:%S"),
    }


def projection_of(file: Any) -> str:
    """Write the attributes that describe the grid as JSON, rounded so that those of one run's files are equal."""
    return json.dumps({name: round(float(getattr(file, name, 0)), 4) for name in PROJECTION})


def _positions(file: Any, index: int) -> tuple[np.ndarray, np.ndarray]:
    return stored(file, "XLAT", index), stored(file, "XLONG", index)


def _cell_areas(file: Any) -> np.ndarray:
    along_x, along_y = map_factors(file, 0)
    return float(file.DX) * float(file.DY) / (along_x * along_y)


def _differs(file: Any, index: int, earlier: Step) -> bool:
    """Tell by one field whether two files hold different states for one time."""
    names = [name for name in ("T", "PSFC", "T2") if name in file.variables]
    with opened_netcdf(earlier.path) as other:
        if not names or names[0] not in other.variables:
            return False
        difference = stored(file, names[0], index) - stored(other, names[0], earlier.position)
    return bool(np.abs(difference).max() > 1e-3)
