"""NetCDF files in any layout, and a plan's numbers and notes, for tests of reading."""

import json
from pathlib import Path

import cftime
import netCDF4
import numpy as np

from earthmake.catalog import Catalog
from earthmake.config.settings import load_settings
from earthmake.plan import check_plan
from earthmake.runtime.core import notes
from earthmake.runtime.io.readers.loaders import find_loader

LAT = ("lat", np.arange(-75.0, 90, 30), {"units": "degrees_north"})
LON = ("lon", np.arange(30.0, 360, 60), {"units": "degrees_east"})


def write(path, variables, attrs=None, format="NETCDF4"):
    """`variables` maps a name to its dimensions, its values and its attributes. Values are stored as they are."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with netCDF4.Dataset(path, "w", format=format) as file:
        file.setncatts(attrs or {})
        for name, (dims, values, described) in variables.items():
            values, dims, described = np.asarray(values), dims.split(), dict(described)
            for dim, size in zip(dims, values.shape, strict=True):
                if dim not in file.dimensions:
                    file.createDimension(dim, size)
            text = values.dtype.kind == "U"
            stored = file.createVariable(
                name, str if text else values.dtype, dims, fill_value=described.pop("_FillValue", None)
            )
            stored.set_auto_maskandscale(False)
            stored.setncatts(described)
            stored[...] = values.astype(object) if text else values
    return Path(path)


def months(first=2000, last=2000, calendar="noleap"):
    """A time axis that is stamped in the middle of each month."""
    dates = [cftime.datetime(y, m, 15, calendar=calendar) for y in range(first, last + 1) for m in range(1, 13)]
    return (
        "time",
        cftime.date2num(dates, "days since 1850-01-01").astype(float),
        {"units": "days since 1850-01-01", "calendar": calendar},
    )


def field(path, name, values, described, time=None, attrs=None, **options):
    """Values that broadcast to months by the global grid."""
    time = time or months()
    full = np.broadcast_to(values, (len(time[1]), 6, 6))
    return write(
        path, {"time": time, "lat": LAT, "lon": LON, name: ("time lat lon", full, described)}, attrs, **options
    )


def read(*data, lazy=False, **query):
    """The one item that a plan's entry gives, read as its job would, and the texts of the notes made on the way."""
    catalog = Catalog.scan([Path(path) for path in data], settings=load_settings())
    steps = {"x": [{"from": "source"}, "area_mean"]}
    plan = {"format": 1, "question": "A test", "data": {"source": query}, "steps": steps, "findings": ["x"]}
    (item,) = check_plan(json.dumps(plan), catalog).sources["source"].items
    files = {role: [str(catalog.roots[root] / path) for root, path in paths] for role, paths in item.files.items()}
    made = notes.start()
    found = find_loader(item.reader).load(lazy=lazy, **files, **item.options).compute()
    return found, " ".join(f"{note.level}: {note.text}" for note in made)


def write_grib(path):
    """Monthly ERA5 in which t is 200 + level / 10 + month, and 2t is 250 + latitude with one cell missing."""
    import eccodes

    with Path(path).open("wb") as file:
        for month, (name, level) in ((m, f) for m in range(1, 13) for f in (("2t", 0), ("t", 500), ("t", 850))):
            message = eccodes.codes_grib_new_from_samples(f"regular_ll_{'pl' if level else 'sfc'}_grib1")
            keys = {"class": "ea", "shortName": name, "level": level, "dataDate": 20000001 + 100 * month, "dataTime": 0}
            keys |= {"Ni": 2, "Nj": 3, "iDirectionIncrementInDegrees": 10, "jDirectionIncrementInDegrees": 10}
            for end, lat, lon in (("First", 50, -5), ("Last", 30, 5)):
                keys |= {f"latitudeOf{end}GridPointInDegrees": lat, f"longitudeOf{end}GridPointInDegrees": lon}
            for key, value in (keys | {"bitmapPresent": 1, "bitsPerValue": 16}).items():
                eccodes.codes_set(message, key, value)
            values = [200 + level / 10 + month] * 6 if level else [300, 9999, 290, 290, 280, 280]
            eccodes.codes_set_values(message, np.array(values, float))
            eccodes.codes_write(message, file)
            eccodes.codes_release(message)


GRIB_PLAN = """
data:
  air: {variable: ta, dataset: ERA5}
steps:
  july: [from: air, select: {level: 850 hPa, period: 2000-07}, area_mean, time_mean]
findings: [july]
"""
