"""NetCDF files as the Copernicus Climate Data Store sends them."""

import numpy as np

from support.files import write

OLD_CDS = {"history": "2023-01-05 10:00:00 GMT by grib_to_netcdf-2.25.1: /opt/ecmwf/mars-client/bin/grib_to_netcdf"}
NEW_CDS = {"GRIB_centre": "ecmf", "institution": "European Centre for Medium-Range Weather Forecasts"}
YEAR_2000 = 946684800
STARTS = np.cumsum([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30]) * 24


def new_cds(path, hours, step=0.25, attrs=None, described=None, **fields):
    variables = {
        "number": ("", 0, {"standard_name": "realization"}),
        "valid_time": ("valid_time", YEAR_2000 + 3600 * np.asarray(hours), {"units": "seconds since 1970-01-01"}),
        "latitude": ("latitude", 50 - step * np.arange(3), {"units": "degrees_north"}),
        "longitude": ("longitude", step * np.arange(-1, 3), {"units": "degrees_east"}),
        "expver": ("valid_time", ["0001"] * len(hours), {}),
    }
    for name, (values, units) in fields.items():
        full = np.broadcast_to(np.reshape(values, (-1, 1, 1)), (len(hours), 3, 4)).astype("f4")
        variables[name] = (
            "valid_time latitude longitude",
            full,
            {"units": units, "coordinates": "number expver"} | (described or {}),
        )
    return write(path, variables, NEW_CDS | (attrs or {}))
