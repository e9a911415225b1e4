"""Values of each kind that a result file can hold."""

import numpy as np
import xarray as xr

from earthmake.runtime.core.value import Item, Value

from . import ops
from .records import record
from .wrfout import Domain


def of_datasets(*arrays):
    return Value([Item({"dataset": f"Model-{number}"}, data) for number, data in enumerate(arrays)])


def climate(**options):
    def signal(t, lat, lon):
        return 280 + 0.1 * t.age + 0.001 * lat**2 + np.sin(7.0 * t.year + lon)

    return record(signal, variable="tas", **options)


def _calendars():
    return [climate(), climate(calendar="360_day")]


def _series():
    return [ops.annual_mean(ops.area_mean(data)) for data in _calendars()]


def _on_levels(data, units):
    edges = {"level_top": ("level", [0.0, 10]), "level_bottom": ("level", [10.0, 30])}
    return data.expand_dims(level=2).assign_coords(level=("level", [5.0, 20], {"units": units}), **edges)


def _irregular(*dims):
    """The regular grid, described as a curvilinear or an unstructured one is."""
    data = climate().isel(time=slice(2))
    lat, lon = np.meshgrid(data["lat"], data["lon"], indexing="ij")
    coords = {"lat": lat, "lon": lon, "area": data["area"].values}
    for corner, (north, east) in enumerate([(-15, -30), (-15, 30), (15, 30), (15, -30)]):
        coords |= {f"corner_lat_{corner}": lat + north, f"corner_lon_{corner}": lon + east}
    shape = lat.shape if len(dims) == 2 else (lat.size,)
    coords = {name: (dims, values.reshape(shape)) for name, values in coords.items()}
    coords |= {"time": data["time"].variable, "days": data["days"].variable}
    return xr.DataArray(data.values.reshape(2, *shape), coords, ("time", *dims), attrs=data.attrs)


def _wrf(**options):
    return ops.getvar(Domain().run([0, 3], T2=lambda hour, lat, lon: 280 + lat, **options), name="T2")


KINDS = {
    "series": _series,
    "trends": lambda: [ops.trend(data) for data in _series()],
    "maps of trends": lambda: [ops.trend(ops.annual_mean(data)) for data in _calendars()],
    "calendars": _calendars,
    "grids": lambda: [ops.time_mean(climate()), ops.time_mean(climate(lat=[0, 10], lon=[0, 5]))],
    "lazy days": lambda: [climate(years=(2000, 2000), step=24, lazy=True)],
    "climatology on levels": lambda: [_on_levels(ops.climatology(climate()), "hPa")],
    "depths": lambda: [_on_levels(climate(), "m").transpose("lon", "level", "time", "lat")],
    "zonal mean": lambda: [ops.zonal_mean(climate())],
    "labels": lambda: [ops.time_mean(climate()).expand_dims(term=np.array(["net", "Niño"]), rank=[2, 3, 1])],
    "heights": lambda: [xr.DataArray([1.0, 2], {"height": ("height", [2, 10], {"units": "m"})}, attrs={"units": "K"})],
    "curvilinear": lambda: [_irregular("y", "x")],
    "unstructured": lambda: [_irregular("cell")],
    "wrf": lambda: [_wrf()],
    "moving nest": lambda: [_wrf(shifts=[(0, 0), (4, -3)])],
}
