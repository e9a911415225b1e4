"""Generated files for the ocean, ENSO and constraints. Each function states its planted answer."""

from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

MONTH_STARTS = np.cumsum([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30])
AXIS_UNITS = {"lat": "degrees_north", "lon": "degrees_east", "lev": "m"}


def _write(
    folder: Path,
    variable: str,
    units: str,
    values: np.ndarray,
    dataset: str,
    start: int,
    table: str = "Omon",
    run: str = "historical",
    **axes: Any,
) -> None:
    """Write values on (time, *axes) under a CMIP6 name, or as an observed product if there is no `run`."""
    starts = {"mon": MONTH_STARTS, "yr": np.zeros(1), "day": np.arange(365)}[table.lstrip("OA")]
    year, step = np.divmod(np.arange(len(values) + 1), len(starts))
    edges = 365 * year + starts[step]
    span = f"{start}01-{start + year[-2]}12"
    name = f"{variable}_{table}_{dataset}_{run}_r1i1p1f1_gn_{span}.nc" if run else f"{dataset}.{variable}.nc"
    folder.mkdir(parents=True, exist_ok=True)
    with netCDF4.Dataset(folder / name, "w") as file:
        file.title = dataset
        file.createDimension("bnds", 2)
        for axis, points in {"time": (edges[1:] + edges[:-1]) / 2, **axes}.items():
            file.createDimension(axis, len(points))
            if axis == "basin":
                file.createVariable(axis, str, (axis,))[:] = np.array(points, dtype=object)
            else:
                file.createVariable(axis, "f8", (axis,))[:] = np.array(points, dtype=float)
            if axis in AXIS_UNITS:
                file[axis].units = AXIS_UNITS[axis]
        file["time"].setncatts({"units": f"days since {start}-01-01", "calendar": "noleap", "bounds": "time_bnds"})
        file.createVariable("time_bnds", "f8", ("time", "bnds"))[:] = np.stack([edges[:-1], edges[1:]], 1)
        stored = file.createVariable(variable, "f4", ("time", *axes))
        stored.units = units
        stored[:] = np.broadcast_to(values, stored.shape)


def overturning(folder: Path) -> None:
    """Three models whose AMOC at 26.5°N is 14, 17 and 20 Sv, under a stronger cell near the surface. RAPID has 17."""
    lev = np.array([50.0, 250, 600, 1000, 1500, 2000, 3000, 4000, 5000])
    lat = np.arange(-33.5, 66, 2)
    shape = np.array([1.2, 0.6, 0.85, 1, 0.85, 0.6, 0.1, -0.15, 0])[:, None] * (1 - ((lat - 26.5) / 90) ** 2)
    wave = 1 + 0.1 * np.sin(np.arange(120) * np.pi / 30)
    basins = ["indian_pacific_ocean", "atlantic_arctic_ocean"]
    for name, strength in {"Alpha": 14, "Beta": 17, "Gamma": 20}.items():
        values = wave[:, None, None, None] * np.array([-shape, shape]) * strength * 1.025e9
        _write(folder, "msftmz", "kg s-1", values, name, 2005, basin=basins, lev=lev, lat=lat)
    _write(folder, "amoc", "Sv", 17 * wave, "RAPID", 2005, run="")


def _pacific_sea(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Give 1 at sea, and NaN over a rough Australia, China and America."""
    lat = lat[:, None]
    land = ((lat < -15) & (lon < 150)) | ((lat > 22) & (lon < 120)) | (lon > np.minimum(283, 288 - 1.6 * lat))
    return np.where(land, np.nan, 1)


def enso(folder: Path) -> None:
    """SST of 1955-2014, in which every third El Niño is of the eastern type and the others are of the central type.

    They peak every 4 years from 1957 in Alpha and HadISST, so there are 5 and 10 of them, and every 6 years in Beta.
    Rain east of 160°E rises by 2 mm a day for each K of Niño 3.4 three months before, and falls as much to the west.
    """
    grid: dict[str, Any] = {"lat": np.arange(-27.5, 30, 5), "lon": np.arange(112.5, 290, 5)}
    lat, lon = grid.values()
    east, centre = (np.exp(-((lat[:, None] / 9) ** 2) - ((lon - middle) / 30) ** 2) for middle in (255, 185))
    years = np.arange(720)[:, None, None] / 12 - 2
    for seed, (name, period) in enumerate({"Alpha": 4, "Beta": 6, "HadISST": 4}.items()):
        wave = np.cos(2 * np.pi * years / period)
        eastern = np.round(years / period) % 3 == 0
        sst = wave * np.where(wave < 0, 0.5 * (east + centre), np.where(eastern, 3 * east, 1.5 * centre))
        sst = sst + 0.05 * np.random.default_rng(seed).standard_normal(sst.shape)
        run = "" if name == "HadISST" else "historical"
        _write(folder, "tos", "degC", (27 + sst) * _pacific_sea(lat, lon), name, 1955, run=run, **grid)
        index = sst[:, abs(lat) < 5][:, :, (lon > 190) & (lon < 240)].mean((1, 2))[:, None, None]
        if run:
            rain = 8 + 2 * np.roll(index, 3, 0) * np.where(lon > 160, 1, -1)
            _write(folder, "pr", "kg m-2 s-1", rain / 86400, name, 1955, "Amon", **grid)


def mixed_layer(folder: Path) -> None:
    """A steady 50 m layer. In K a month, 50 W m-2 heats it by 0.643, and upwelling of 2e-6 m/s through 0.05 K/m cools
    it by 0.263. A westward current of 0.1 m/s across 0.02 K a degree cools it by 0.0473 over the latitude's cosine.
    """
    grid: dict[str, Any] = {"lat": np.arange(-22.5, 25, 5), "lon": np.arange(102.5, 290, 5)}
    lev = np.array([10.0, 30, 50, 70])
    steady = np.ones((36, 1, 1, 1)) * _pacific_sea(*grid.values())
    temperature = 29 - 0.05 * lev[:, None, None] - 0.02 * (grid["lon"] - 100)
    fields = {"thetao": (temperature, "degC"), "uo": (-0.1, "m s-1"), "vo": (0, "m s-1"), "wo": (2e-6, "m s-1")}
    for name, (values, units) in fields.items():
        depths = lev - 10 if name == "wo" else lev  # models give the vertical velocity at the tops of their layers
        _write(folder, name, units, steady * values, "Alpha", 2012, lev=depths, **grid)
    _write(folder, "hfds", "W m-2", 50 * steady[:, 0], "Alpha", 2012, **grid)


def projections(folder: Path) -> None:
    """Sixteen models that warm by 0.15 to 0.45 K a decade up to 2014, and 1.5 times as fast after it.

    The observations warm by 0.2, so the constrained trend is 0.3 where the models' mean is 0.45. From 1995-2014 to
    2041-2060 the constrained warming is 1.28 K, and the models' mean 1.92 K.
    """
    grid: dict[str, Any] = {"lat": np.arange(-52.5, 60, 15), "lon": np.arange(7.5, 360, 15)}
    years = np.arange(1970, 2101)
    random = np.random.default_rng(0)

    def warming(rate: float) -> np.ndarray:
        course = rate / 10 * (years - 2014.5) * np.where(years > 2014, 1.5, 1)
        return 295 + course[:, None, None] + 0.05 * random.standard_normal((len(years), 8, 24))

    for number, rate in enumerate(np.linspace(0.15, 0.45, 16), 1):
        values = warming(rate)
        _write(folder, "tas", "K", values[:45], f"Model-{number}", 1970, "Ayr", **grid)
        _write(folder, "tas", "K", values[45:], f"Model-{number}", 2015, "Ayr", "ssp245", **grid)
    _write(folder, "tas", "K", warming(0.2)[:45], "ERA5", 1970, "Ayr", run="", **grid)


def daily_rain(folder: Path) -> None:
    """Twenty years in which the wettest day has 20 mm, and 1 mm more each year."""
    rain = np.full((20, 365), 2.0)
    rain[:, 100] = 20 + np.arange(20)
    _write(folder, "pr", "kg m-2 s-1", rain.reshape(-1, 1, 1) / 86400, "Alpha", 2000, "day", lat=[10, 20], lon=[0, 10])
