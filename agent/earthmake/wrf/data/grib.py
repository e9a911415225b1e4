"""What a GRIB file holds, from its headers through ecCodes. Each file is read once, and then known from a cache."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ...config.folders import home
from ...runtime.core.errors import Declined
from ...runtime.core.files import checksum, digest, write_text

# Types of level, by the WMO's code tables: 3 for edition 1, and 4.5 for edition 2.
PRESSURE = 100  # in both
SOIL_LAYER_1, SOIL_DEPTH_2 = 112, 106


class Message(NamedTuple):
    """As a Vtable names it. Pressure is in Pa, height in m and depth in cm."""

    edition: int
    code: str  # the parameter in edition 1; discipline, category and parameter in edition 2
    level_type: int
    level: float
    bottom: float | None


@dataclass(frozen=True)
class Grib:
    sha256: str
    centres: frozenset[int]
    boxes: list[list[float]]  # south, north, west and width in degrees, of each grid
    times: dict[datetime, list[Message]]


def read_grib(path: Path) -> Grib:
    stat = path.stat()
    stamp = (str(path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    cached = home() / "cache" / "grib-1" / f"{digest(repr(stamp))}.json"
    try:
        found = json.loads(cached.read_text("utf-8"))
    except (OSError, ValueError):
        found = _scan(path)
        with suppress(OSError):  # a home that cannot be written to only costs time
            write_text(cached, json.dumps(found))
    times = {}
    for time, messages in found["times"].items():
        times[datetime.fromisoformat(time)] = [Message(*message) for message in messages]
    return Grib(found["sha256"], frozenset(found["centres"]), found["boxes"], times)


def _scan(path: Path) -> dict[str, Any]:
    import eccodes

    times: dict[str, list[Message]] = defaultdict(list)
    centres = set()
    boxes = {}
    eccodes.codes_grib_multi_support_on()  # NCEP packs both wind components into one message
    try:
        with path.open("rb") as file:
            try:
                while handle := eccodes.codes_grib_new_from_file(file):
                    times[_valid_time(handle)].append(_message(handle))
                    centres.add(_integer(handle, "centre"))
                    grid = eccodes.codes_get(handle, "md5GridSection")
                    if grid not in boxes:
                        boxes[grid] = _box(handle)
                    eccodes.codes_release(handle)
            finally:
                eccodes.codes_grib_multi_support_reset_file(file)
    except (eccodes.CodesInternalError, ValueError) as error:
        raise Declined(f"{path} is damaged or cut short, and cannot be read as GRIB: {error}.") from None
    finally:
        eccodes.codes_grib_multi_support_off()
    return {"sha256": checksum(path), "centres": sorted(centres), "boxes": list(boxes.values()), "times": times}


def _integer(handle: Any, key: str) -> int:
    import eccodes

    return int(eccodes.codes_get(handle, key, int))


def _valid_time(handle: Any) -> str:
    digits = f"{_integer(handle, 'validityDate')}{_integer(handle, 'validityTime'):04}"
    return datetime.strptime(digits, "%Y%m%d%H%M").isoformat()


def _message(handle: Any) -> Message:
    if _integer(handle, "edition") == 1:
        return _message_of_edition_1(handle)
    code = " ".join(str(_integer(handle, key)) for key in ("discipline", "parameterCategory", "parameterNumber"))
    level_type = _integer(handle, "typeOfFirstFixedSurface")
    scale = 100 if level_type == SOIL_DEPTH_2 else 1  # from m to cm
    return Message(2, code, level_type, _surface(handle, "First", scale) or 0, _surface(handle, "Second", scale))


def _message_of_edition_1(handle: Any) -> Message:
    code = str(_integer(handle, "indicatorOfParameter"))
    level_type = _integer(handle, "indicatorOfTypeOfLevel")
    if level_type == SOIL_LAYER_1:  # its depths have one byte each, so ECMWF's 289 cm stands as 255
        return Message(1, code, level_type, _integer(handle, "topLevel"), min(_integer(handle, "bottomLevel"), 255))
    scale = 100 if level_type == PRESSURE else 1  # from hPa to Pa
    return Message(1, code, level_type, _integer(handle, "level") * scale, None)


def _surface(handle: Any, which: str, scale: int) -> float | None:
    """Read the "First" or the "Second" fixed surface of a message of edition 2."""
    import eccodes

    digits, decimals = f"scaledValueOf{which}FixedSurface", f"scaleFactorOf{which}FixedSurface"
    if eccodes.codes_is_missing(handle, digits) or eccodes.codes_is_missing(handle, decimals):
        return None
    return round(_integer(handle, digits) * 10.0 ** -_integer(handle, decimals) * scale, 4)


def _box(handle: Any) -> list[float]:
    """Give the box around a grid. For a projected one, that may promise more than the grid holds."""
    import eccodes
    import numpy as np

    if eccodes.codes_get(handle, "gridType") == "sh":
        raise ValueError("it holds spherical harmonics, and ungrib needs a grid")
    lat = eccodes.codes_get_array(handle, "latitudes")
    south, north = float(lat.min()), float(lat.max())
    lon = np.unique(np.round(eccodes.codes_get_array(handle, "longitudes") % 360, 4))
    steps = np.diff(lon, append=lon[0] + 360)
    widest = float(steps.max())
    is_global = len(lon) > 2 and widest < 1.5 * np.partition(steps, -2)[-2]
    if not is_global:  # the widest step is the part of the globe that the grid leaves out
        west = lon[(steps.argmax() + 1) % len(lon)]
        return [south, north, float(west), 360 - widest]
    # A Gaussian grid stops short of the poles by less than a step.
    if south + 90 < widest:
        south = -90.0
    if 90 - north < widest:
        north = 90.0
    return [south, north, 0.0, 360.0]
