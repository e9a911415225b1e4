"""WRF output as one item: the times and the grid of a run's domain, from which `getvar` takes fields.

The item has the dimensions `time`, `y` and `x`, and no numbers of its own. It remembers its files, so that only the
fields and times that a plan uses are ever read. `y` and `x` count the file's cells from 0.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

import cftime
import numpy as np
import xarray as xr

from ...core import notes
from ...core.errors import Declined
from ...core.kinds import WRF_OUTPUT, Grid, Kind
from ...core.periods import Period
from ...core.timeaxis import INSTANT, reweighed
from ...geo.sphere import step_lengths
from .opening import opened_netcdf

PROJECTION = ("MAP_PROJ", "TRUELAT1", "TRUELAT2", "STAND_LON", "MOAD_CEN_LAT", "POLE_LAT", "POLE_LON", "DX", "DY")
SAME_PLACE = 1e-4  # degrees


def output_kind(period: Period, grid: Grid) -> Kind:
    """What the checker knows of a domain's output. The grid's shape is (south_north, west_east), in cells."""
    return Kind(frozenset({"time", "y", "x"}), "1", WRF_OUTPUT, frequency=INSTANT, period=period, grid=grid)


def is_wrfout(file: Any) -> bool:
    """Whether the header is that of a history file. Input, boundary and restart files have the same title."""
    title = str(getattr(file, "TITLE", ""))
    restart = getattr(file, "FLAG_RESTART", 0) or "U_2" in file.variables
    return "OUTPUT FROM WRF" in title and not restart and {"south_north", "west_east"} <= set(file.dimensions)


def load(paths: Sequence[str], lazy: bool) -> xr.DataArray:
    """All the files of one member and domain, in any order. A time that two files hold is taken from the earlier."""
    steps: dict[Any, tuple[str, int]] = {}
    places: dict[Any, tuple[np.ndarray, np.ndarray]] = {}
    first: dict[str, Any] = {}
    for path in sorted(paths, key=_first_time):
        with opened_netcdf(path) as file:
            header = header_of(file)
            first = first or header | {"path": path, "area": _cell_areas(file)}
            if differing := [name for name, entry in header.items() if entry != first[name]]:
                raise Declined(f"It is not of the same run and domain as {first['path']}: its {differing[0]} differs.")
            for index, time in enumerate(read_times(file)):
                if time in steps:
                    _compare(file, index, *steps[time])
                    continue
                steps[time], place = (path, index), _positions(file, index)
                known = next(reversed(places.values()), None)
                places[time] = known if known and np.allclose(known, place, rtol=0, atol=SAME_PLACE) else place
    times = sorted(steps)
    lat, lon = zip(*(places[time] for time in times), strict=True)
    moves = any(other is not lat[0] for other in lat)
    dims, (rows, columns) = ("time", "y", "x"), lat[0].shape
    coords = {
        "time": np.array(times, dtype=object),
        "y": np.arange(rows),
        "x": np.arange(columns),
        "lat": (dims, np.stack(lat)) if moves else (dims[1:], lat[0]),
        "lon": (dims, np.stack(lon)) if moves else (dims[1:], lon[0]),
        "area": (dims[1:], first["area"]),
    }
    files = {"lazy": lazy, "steps": {time.isoformat(): steps[time] for time in times}}
    attrs = {"units": "1", "long_name": WRF_OUTPUT, "frequency": INSTANT}
    attrs |= {"wrfout": json.dumps(files), "projection": first["projection"], "run_start": first["start"]}
    empty = np.broadcast_to(np.float32(0), (len(times), rows, columns))
    return reweighed(xr.DataArray(empty, coords, dims, attrs=attrs))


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
    """A variable at one output time, as the file has it."""
    if name not in file.variables:
        raise Declined(f"It has no variable {name}.")
    variable = file[name]
    values = variable[index] if variable.dimensions[:1] == ("Time",) else variable[...]
    return np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)


def map_factors(file: Any, index: int) -> tuple[np.ndarray, np.ndarray]:
    """Along x and along y. They differ only on a latitude-longitude grid."""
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
        "projection": json.dumps({name: round(float(getattr(file, name, 0)), 4) for name in PROJECTION}),
        "domain": int(getattr(file, "GRID_ID", 1)),
        "start": start and parse_time(start).strftime("%Y-%m-%d_%H:%M:%S"),
    }


def _positions(file: Any, index: int) -> tuple[np.ndarray, np.ndarray]:
    return stored(file, "XLAT", index), stored(file, "XLONG", index)


def _cell_areas(file: Any) -> np.ndarray:
    along_x, along_y = map_factors(file, 0)
    return float(file.DX) * float(file.DY) / (along_x * along_y)


def _compare(file: Any, index: int, path: str, earlier: int) -> None:
    name = next((name for name in ("T", "PSFC", "T2") if name in file.variables), "")
    with opened_netcdf(path) as other:
        if name in other.variables and np.abs(stored(file, name, index) - stored(other, name, earlier)).max() > 1e-3:
            notes.warn("Two files hold different fields for one time. Those of the earlier file are used.")
