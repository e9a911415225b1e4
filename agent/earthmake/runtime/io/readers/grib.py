"""ECMWF's GRIB through ecCodes, presented as the NetCDF file that the CDS would have made of it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from ...core.errors import Declined
from .reader import Reader

_PRODUCTS = {"ea": "ERA5", "l5": "ERA5-Land", "ei": "ERA-Interim"}  # by MARS class
_GRID = ("gridType", "Ni", "Nj", "latitudeOfFirstGridPointInDegrees", "longitudeOfFirstGridPointInDegrees")
_FIELD = ("cfVarName", "name", "units", "typeOfLevel", "level", "number", "validityDate", "validityTime", "class")
_LEVELS = {"isobaricInhPa": "hPa", "hybrid": "1"}
_EPOCH = datetime(1900, 1, 1)


class Grib(Reader):
    name = "grib"
    patterns = ("*.grib", "*.grb", "*.grib1", "*.grib2", "*.grb2")

    def recognises(self, path: Path, start: bytes) -> bool:
        return start.startswith(b"GRIB") or self.matches(path.name)


class Variable(SimpleNamespace):
    """The part of `netCDF4.Variable` that the readers use."""

    def __init__(self, name: str, dimensions: tuple[str, ...], values: Any, **attrs: str) -> None:
        shape, size = values.shape, int(np.prod(values.shape))
        super().__init__(name=name, dimensions=dimensions, values=values, shape=shape, size=size, **attrs)
        self.ndim, self.dtype = len(shape), np.dtype(float)

    def __getitem__(self, key: Any) -> np.ndarray:
        return np.array(self.values[key])

    def set_auto_maskandscale(self, _: bool) -> None:
        """ecCodes has unpacked the values already."""


@dataclass
class Messages:
    """An array whose maps are read from the file when they are asked for. An absent one has the offset -1."""

    path: Path
    offsets: np.ndarray
    shape: tuple[int, ...]

    def __getitem__(self, key: tuple[Any, ...]) -> np.ndarray:
        import eccodes

        offsets = np.asarray(self.offsets[key[:-2]])
        maps = np.full(offsets.shape + np.empty(self.shape[-2:])[key[-2:]].shape, np.nan)
        with self.path.open("rb") as file:
            for place, (offset, length) in ((p, offsets[p]) for p in np.ndindex(offsets.shape)):
                if offset >= 0:
                    file.seek(offset)
                    message = eccodes.codes_new_from_message(file.read(length))
                    eccodes.codes_set(message, "missingValue", 1e30)
                    values = eccodes.codes_get_values(message).reshape(self.shape[-2:])[key[-2:]]
                    eccodes.codes_release(message)
                    maps[place] = np.where(values == 1e30, np.nan, values)
        return maps


class File:
    """The part of `netCDF4.Dataset` that the readers use. GRIB from another centre has no variables."""

    data_model = "GRIB"

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self.dimensions: dict[str, range] = {}
        self.attrs = {"GRIB_centre": "ecmf"}

    def __getitem__(self, name: str) -> Variable:
        return self.variables[name]

    def ncattrs(self) -> list[str]:
        return list(self.attrs)

    def getncattr(self, name: str) -> str:
        return self.attrs[name]

    def add_axis(self, name: str, values: Any, **attrs: str) -> str:
        self.variables[name] = Variable(name, (name,), np.array(values, dtype=float), **attrs)
        self.dimensions[name] = range(len(values))
        return name


def open_grib(path: Path) -> File:
    stat = path.stat()
    return _opened(path, stat.st_mtime_ns, stat.st_size)


@lru_cache(maxsize=64)
def _opened(path: Path, *_: int) -> File:
    file, fields = File(), _fields(path)
    for name, messages in fields.items():
        first = messages[0]
        if len({(m["typeOfLevel"], m["grid"]) for m in messages}) > 1:
            raise Declined(f"It holds {name} on several grids or kinds of level. Split it with grib_copy.")
        axes = {"time": sorted({m["time"] for m in messages})}
        dims = [file.add_axis(f"{name}_time", axes["time"], units=f"minutes since {_EPOCH:%Y-%m-%d}")]
        if len(members := sorted({m["number"] for m in messages})) > 1:
            axes["number"] = members
            dims.append(file.add_axis("number", members))
        if first["typeOfLevel"] in _LEVELS:
            axes["level"] = sorted({m["level"] for m in messages})
            dims.append(file.add_axis(f"{name}_level", axes["level"], units=_LEVELS[first["typeOfLevel"]]))
        places = {axis: {value: place for place, value in enumerate(values)} for axis, values in axes.items()}
        offsets = np.array((-1, 0), dtype="i8,i8").repeat(np.prod([*map(len, axes.values())]))
        offsets = offsets.reshape([*map(len, axes.values())])
        for message in messages:
            place = tuple(places[axis][message[axis]] for axis in axes)
            if offsets[place][0] >= 0:
                raise Declined(f"It holds {name} twice for {message['validityDate']}, as a set of forecasts does.")
            offsets[place] = message["offset"], message["length"]
        dims.append(file.add_axis(f"{name}_latitude", first["lat"], units="degrees_north"))
        dims.append(file.add_axis(f"{name}_longitude", first["lon"], units="degrees_east"))
        values = Messages(path, offsets, (*offsets.shape, len(first["lat"]), len(first["lon"])))
        file.variables[name] = Variable(name, tuple(dims), values, units=first["units"], long_name=first["name"])
        if first["class"] in _PRODUCTS:
            file.attrs["title"] = _PRODUCTS[first["class"]]
        elif first["class"]:  # an operational forecast is no reanalysis
            file.attrs["source_id"] = f"ECMWF-{first['class']}"
    return file


def _fields(path: Path) -> dict[str, list[dict[str, Any]]]:
    """The keys of each message, by variable."""
    import eccodes

    fields: dict[str, list[dict[str, Any]]] = defaultdict(list)
    grids: dict[tuple[Any, ...], dict[str, np.ndarray]] = {}
    try:
        with path.open("rb") as file:
            while (handle := eccodes.codes_grib_new_from_file(file)) is not None:
                try:
                    if eccodes.codes_get(handle, "centre") != "ecmf":
                        return {}
                    message = _message(eccodes, handle, grids)
                    fields[message["cfVarName"]].append(message)
                finally:
                    eccodes.codes_release(handle)
    except eccodes.CodesInternalError as error:
        raise Declined(f"It is truncated or damaged: {error}.") from None
    if not fields:
        raise Declined("It is truncated: it holds no whole message.")
    return fields


def _message(eccodes: Any, handle: Any, grids: dict[tuple[Any, ...], dict[str, np.ndarray]]) -> dict[str, Any]:
    def get(key: str) -> Any:
        return eccodes.codes_get(handle, key) if eccodes.codes_is_defined(handle, key) else 0

    grid = tuple(map(get, _GRID))
    if grid not in grids:
        if grid[0] not in ("regular_ll", "regular_gg") or get("jPointsAreConsecutive"):
            raise Declined(f"Its grid ({grid[0]}) is not regular. Ask the CDS for one with `grid`, or use CDO.")
        lat, lon = (eccodes.codes_get_array(handle, key).reshape(grid[2], -1) for key in ("latitudes", "longitudes"))
        grids[grid] = {"lat": lat[:, 0], "lon": lon[0]}
    message = {key: get(key) for key in _FIELD}
    valid = datetime.strptime(f"{message['validityDate']}{message['validityTime']:04}", "%Y%m%d%H%M")
    place = {"offset": int(get("offset")), "length": get("totalLength")}
    return message | grids[grid] | place | {"grid": grid, "time": (valid - _EPOCH).total_seconds() // 60}
