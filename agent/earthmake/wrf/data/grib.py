"""What a GRIB file holds, from its headers through ecCodes. Each file is read once, and then known from a cache."""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ...config.folders import home
from ...runtime.core.errors import Declined
from ...runtime.core.files import checksum, write_text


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
    key = hashlib.sha256(repr((str(path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)).encode())
    cached = home() / "cache" / "grib-1" / f"{key.hexdigest()}.json"
    try:
        found = json.loads(cached.read_text("utf-8"))
    except (OSError, ValueError):
        found = _scan(path)
        with suppress(OSError):
            write_text(cached, json.dumps(found))
    times = {datetime.fromisoformat(time): [Message(*m) for m in listed] for time, listed in found["times"].items()}
    return Grib(found["sha256"], frozenset(found["centres"]), found["boxes"], times)


def _scan(path: Path) -> dict[str, Any]:
    import eccodes

    times: dict[str, list[Message]] = defaultdict(list)
    centres, boxes = set(), {}
    eccodes.codes_grib_multi_support_on()  # NCEP packs both wind components into one message
    try:
        with path.open("rb") as file:
            try:
                while handle := eccodes.codes_grib_new_from_file(file):
                    date, clock = (eccodes.codes_get(handle, key, int) for key in ("validityDate", "validityTime"))
                    times[datetime.strptime(f"{date}{clock:04}", "%Y%m%d%H%M").isoformat()].append(_message(handle))
                    centres.add(eccodes.codes_get(handle, "centre", int))
                    if (grid := eccodes.codes_get(handle, "md5GridSection")) not in boxes:
                        boxes[grid] = _box(handle)
                    eccodes.codes_release(handle)
            finally:
                eccodes.codes_grib_multi_support_reset_file(file)
    except (eccodes.CodesInternalError, ValueError) as error:
        raise Declined(f"{path} is damaged or cut short, and cannot be read as GRIB: {error}.") from None
    finally:
        eccodes.codes_grib_multi_support_off()
    return {"sha256": checksum(path), "centres": sorted(centres), "boxes": list(boxes.values()), "times": times}


def _message(handle: Any) -> Message:
    import eccodes

    def get(key: str) -> int:
        return int(eccodes.codes_get(handle, key, int))

    if get("edition") == 1:
        kind, layer = get("indicatorOfTypeOfLevel"), get("indicatorOfTypeOfLevel") == 112
        level = get("topLevel") if layer else get("level") * (100 if kind == 100 else 1)
        return Message(
            1, str(get("indicatorOfParameter")), kind, level, min(get("bottomLevel"), 255) if layer else None
        )
    kind = get("typeOfFirstFixedSurface")

    def surface(which: str) -> float | None:
        value, scale = (f"{name}Of{which}FixedSurface" for name in ("scaledValue", "scaleFactor"))
        if eccodes.codes_is_missing(handle, value) or eccodes.codes_is_missing(handle, scale):
            return None
        return round(get(value) * 10.0 ** -get(scale) * (100 if kind == 106 else 1), 4)

    code = " ".join(str(get(key)) for key in ("discipline", "parameterCategory", "parameterNumber"))
    return Message(2, code, kind, surface("First") or 0, surface("Second"))


def _box(handle: Any) -> list[float]:
    """Give the box around a grid. For a projected one, that may promise more than the grid holds."""
    import eccodes
    import numpy as np

    if eccodes.codes_get(handle, "gridType") == "sh":
        raise ValueError("it holds spherical harmonics, and ungrib needs a grid")
    lat, lon = (eccodes.codes_get_array(handle, key) for key in ("latitudes", "longitudes"))
    lon = np.unique(np.round(lon % 360, 4))
    steps = np.diff(lon, append=lon[0] + 360)
    if len(lon) > 2 and steps.max() < 1.5 * np.partition(steps, -2)[-2]:  # no gap, so it goes round the globe
        south, north = (
            pole if abs(pole - end) < steps.max() else end for pole, end in ((-90, lat.min()), (90, lat.max()))
        )
        return [float(south), float(north), 0.0, 360.0]
    return [float(lat.min()), float(lat.max()), float(lon[(steps.argmax() + 1) % len(lon)]), float(360 - steps.max())]
