"""Generated NetCDF files with a planted signal, written with netCDF4 alone."""

from pathlib import Path

import cftime
import netCDF4
import numpy as np

from earthmake.runtime.io.readers import netcdf

LAT, LON = np.arange(-75.0, 90, 30), np.arange(30.0, 360, 60)


def write_field(
    path, signal, variable="tas", units="K", years=(2000, 2009), calendar="noleap", lat=LAT, lon=LON, attrs=None
):
    """Monthly values `signal(year, month, lat, lon)`, whose arguments broadcast as (time, lat, lon)."""
    year, month = np.divmod(np.arange(years[0] * 12, years[1] * 12 + 13), 12)
    since = "days since 1850-01-01"
    edges = cftime.date2num(
        [cftime.datetime(y, m + 1, 1, calendar=calendar) for y, m in zip(year, month, strict=True)], since
    )
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    values = signal(year[:-1, None, None], month[:-1, None, None] + 1, lat[None, :, None], lon[None, None, :])
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with netCDF4.Dataset(path, "w") as file:
        file.setncatts(attrs or {})
        for name, size in {"time": len(edges) - 1, "lat": len(lat), "lon": len(lon), "bnds": 2}.items():
            file.createDimension(name, size)

        def add(name, dims, data, dtype="f8", **described):
            stored = file.createVariable(name, dtype, dims)
            stored.setncatts(described)
            stored[:] = np.broadcast_to(data, stored.shape)

        add("time", ("time",), (edges[:-1] + edges[1:]) / 2, units=since, calendar=calendar, bounds="time_bnds")
        add("time_bnds", ("time", "bnds"), np.stack([edges[:-1], edges[1:]], 1))
        add("lat", ("lat",), lat, units="degrees_north")
        add("lon", ("lon",), lon, units="degrees_east")
        add(variable, ("time", "lat", "lon"), values, units=units)
    return Path(path)


def write_run(root, signal, dataset="A", experiment="historical", member="r1i1p1f1", table="Amon", **options):
    """The same under a CMIP6 file name."""
    variable, (first, last) = options.get("variable", "tas"), options.get("years", (2000, 2009))
    name = f"{variable}_{table}_{dataset}_{experiment}_{member}_gn_{first:04}01-{last:04}12.nc"
    return write_field(Path(root, dataset, name), signal, **options)


def item(folder, signal, lazy=False, **options):
    """The same as an item, as an operation gets it."""
    path = write_field(Path(folder, f"item-{len(list(Path(folder).glob('item-*')))}.nc"), signal, **options)
    return netcdf.load([str(path)], lazy, options.get("variable", "tas"))
