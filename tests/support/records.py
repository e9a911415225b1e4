"""Records with a planted signal, made in memory as a reader would give them."""

from datetime import timedelta

import cftime
import numpy as np
import xarray as xr

from earthmake.runtime.core import notes, timeaxis
from earthmake.runtime.core.grids import inferred_edges, rectilinear_areas

LAT, LON = np.arange(-75.0, 90, 30), np.arange(30.0, 360, 60)


def record(signal, years=(2000, 2009), step="mon", calendar="noleap", lat=LAT, lon=LON, lazy=False, **attrs):
    """Values `signal(t, lat, lon)`, which broadcast as (time, lat, lon). `step` is "yr", "mon", or a number of hours.

    `t` has the `year`, `month`, `day` and `hour` of each step, and its `age` in years from the start of the first.
    """
    axis = _axis(years, step, calendar)
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    values = signal(_Times(axis, years[0]), lat[None, :, None], lon[None, None, :])
    values = np.array(np.broadcast_to(values, (len(axis["time"]), len(lat), len(lon))), float)
    (south, north), (west, east) = np.clip(inferred_edges(lat), -90, 90), inferred_edges(lon)
    grid = {"lat": lat, "lon": lon, "south": ("lat", south), "north": ("lat", north), "west": ("lon", west)}
    grid |= {"east": ("lon", east), "area": (("lat", "lon"), rectilinear_areas(south, north, west, east))}
    frequency = step if isinstance(step, str) else {24: "day"}.get(step, "hour")
    attrs = {"units": "K", "long_name": "temperature", "frequency": frequency} | attrs
    data = xr.DataArray(values, axis | grid, ("time", "lat", "lon"), attrs=attrs)
    # An odd size makes chunks cut through days, months, seasons and years.
    return data.chunk(time=max(7, len(values) // 7 | 1), lon=4) if lazy else data


def blank(where, values):
    return np.where(where, np.nan, values)


def said(call):
    """What a call gives, computed, and the text of its warnings."""
    made = notes.start()
    result = call().compute(scheduler="synchronous")
    return result, " ".join(note.text for note in made if note.level == "warning")


def _axis(years, step, calendar):
    start, stop = (cftime.datetime(year, 1, 1, calendar=calendar) + timedelta(0) for year in (years[0], years[1] + 1))
    if step == "yr":
        return timeaxis.regular_axis(start, np.arange(years[0], years[1] + 1), step)
    if step == "mon":
        return timeaxis.regular_axis(start, np.arange(years[0] * 12, years[1] * 12 + 12), step)
    stamps = np.array([start + timedelta(hours=step * n) for n in range((stop - start) // timedelta(hours=step))])
    return {"time": stamps, "days": ("time", np.full(len(stamps), step / 24))}


class _Times:
    def __init__(self, axis, first_year):
        for name in ("year", "month", "day", "hour"):
            setattr(self, name, np.array([getattr(stamp, name) for stamp in axis["time"]])[:, None, None])
        days = axis["days"][1]
        self.age = ((np.cumsum(days) - days / 2) / days.sum() * (axis["time"][-1].year + 1 - first_year))[:, None, None]
