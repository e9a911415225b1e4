"""Small files in the layout of WRF's output, with planted fields."""

from datetime import datetime, timedelta

import netCDF4
import numpy as np
import pyproj

from earthmake.wrf.runtime.readers import wrfout

RADIUS = 6370000
START = datetime(2020, 9, 1)
DIMS = {"U": ("south_north", "west_east_stag"), "V": ("south_north_stag", "west_east")}


class Domain:
    """A Lambert grid far from its standard longitude, so that winds are turned and map factors are not 1."""

    def __init__(self, lat=50.0, lon=20.0, dx=20e3, shape=(41, 51), stand_lon=-10.0):
        self.dx, self.shape, self.stand_lon = dx, shape, stand_lon
        self.projection = pyproj.Proj(proj="lcc", lat_1=30, lat_2=60, lon_0=stand_lon, R=RADIUS)
        self.centre = self.projection(lon, lat)

    def places(self, shift=(0, 0)):
        y, x = ((np.arange(n) - (n - 1) / 2 + by) * self.dx for n, by in zip(self.shape, shift, strict=True))
        lon, lat = self.projection(*np.meshgrid(x + self.centre[0], y + self.centre[1]), inverse=True)
        return lat, lon

    def on_grid(self, east, north):
        """A wind's components along the grid's axes."""
        angle = np.radians(self.projection.get_factors(*self.places()[::-1]).meridian_convergence)
        return east * np.cos(angle) - north * np.sin(angle), north * np.cos(angle) + east * np.sin(angle)

    def write(self, path, hours, shifts=None, attrs=None, **fields):
        """Each field is an array, or a function of the hour, the latitudes and the longitudes."""
        with netCDF4.Dataset(path, "w") as file:
            header = {"TITLE": " OUTPUT FROM WRF V4.5.2 MODEL", "SIMULATION_START_DATE": f"{START:%F_%T}", "GRID_ID": 1}
            header |= {"DX": self.dx, "DY": self.dx, "MAP_PROJ": 1, "TRUELAT1": 30.0, "TRUELAT2": 60.0}
            file.setncatts(header | {"STAND_LON": self.stand_lon, "MOAD_CEN_LAT": 45.0} | (attrs or {}))
            rows, columns = self.shape
            sizes = {"south_north": rows, "west_east": columns, "south_north_stag": rows + 1}
            for dim, size in {
                "Time": None,
                "DateStrLen": 19,
                "west_east_stag": columns + 1,
                "bottom_top": 2,
                **sizes,
            }.items():
                file.createDimension(dim, size)
            file.createVariable("Times", "S1", ("Time", "DateStrLen"))
            for step, hour in enumerate(hours):
                file["Times"][step] = list(f"{START + timedelta(hours=hour):%F_%T}")
                lat, lon = self.places(shifts[step] if shifts else (0, 0))
                scale = self.projection.get_factors(lon, lat).parallel_scale
                for name, field in {"XLAT": lat, "XLONG": lon, "MAPFAC_M": scale, **fields}.items():
                    values = field(hour, lat, lon) if callable(field) else field
                    if not step:
                        dims = DIMS.get(name, ("south_north", "west_east"))
                        file.createVariable(name, "f4", ("Time", *["bottom_top"] * (np.ndim(values) == 3), *dims))
                    file[name][step] = values
        return str(path)

    def run(self, hours, lazy=False, **fields):
        return wrfout.load([self.write("wrfout", hours, **fields)], lazy)


def km_from(lat, lon, to_lat, to_lon):
    one = np.ones_like(lat)
    return pyproj.Geod(a=RADIUS, b=RADIUS).inv(lon, lat, to_lon * one, to_lat * one)[2] / 1000


def low(track, depth=lambda hour: 3000):
    """Surface pressure with a Gaussian low at track(hour)."""
    return lambda hour, lat, lon: 101000 - depth(hour) * np.exp(-((km_from(lat, lon, *track(hour)) / 150) ** 2))
