"""Large files in the CMIP6 layout, whose means and trends are known from the formula that fills them."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import netCDF4
import numpy as np

FIRST, LAST = 1850, 2014
LAT, LON = np.arange(-89.5, 90), np.arange(0.5, 360)
DAYS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
DAILY_WARMING = 0.3  # K a decade
# ESMValCore wants names that it knows. It has no fixes of tas for these.
MODELS = "ACCESS-CM2 ACCESS-ESM1-5 CanESM5 CMCC-ESM2 INM-CM5-0 MPI-ESM1-2-HR MRI-ESM2-0 NESM3".split()
DESCRIBED = {
    "tas": {"standard_name": "air_temperature", "long_name": "Near-Surface Air Temperature", "units": "K"},
    "tasmax": {"standard_name": "air_temperature", "units": "K", "cell_methods": "time: maximum"},
    "thetao": {"standard_name": "sea_water_potential_temperature", "units": "degC"},
}


def atmosphere(folder: Path) -> list[Path]:
    """165 years of monthly tas at 1 degree for each model. They are one file but for 1850, which tells them apart."""
    paths = [folder / f"tas_Amon_{model}_historical_r1i1p1f1_gn_{FIRST}01-{LAST}12.nc" for model in MODELS]
    if not (folder / ".done").exists():
        _write(paths[0], "tas", FIRST, np.empty(0), _weather)
        for number, path in enumerate(paths[1:], 1):
            shutil.copyfile(paths[0], path)
            with netCDF4.Dataset(path, "a") as file:
                file["tas"][:12] += number
        (folder / ".done").touch()
    return paths


def global_means(model: str) -> np.ndarray:
    """What `atmosphere` planted, to within the 0.005 K that is left of the noise. Over a sphere, sin2(lat) is 1/3."""
    years = np.arange(FIRST, LAST + 1)
    return 300 - 40 / 3 + (years - FIRST) / 100 + (years == FIRST) * MODELS.index(model)


def ocean(folder: Path, years: int) -> Path:
    """Monthly thetao on 40 levels, 124 MB a year, not compressed. The global mean of level n is 30 - n / 2."""
    first = LAST + 1 - years
    path = folder / f"thetao_Omon_{MODELS[0]}_historical_r1i1p1f1_gn_{first}01-{LAST}12.nc"
    if not (folder / ".done").exists():
        column = 30 - np.arange(40)[:, None, None] / 2
        field = column + np.sin(np.radians(LON)) * np.cos(np.radians(LAT))[:, None]
        _write(path, "thetao", first, 5 + 10 * np.arange(40.0), lambda year, month: field)
        (folder / ".done").touch()
    return path


def _weather(year: int, month: int) -> np.ndarray:
    """The noise makes the files as hard to compress as real ones."""
    sine = np.sin(np.radians(LAT))[:, None]
    noise = np.random.default_rng([year, month]).standard_normal((len(LAT), len(LON)), "f4")
    return 300 - 40 * sine**2 - 15 * sine * np.cos(month * np.pi / 6) + (year - FIRST) / 100 + noise


def _write(path: Path, name: str, first: int, depths: np.ndarray, field: Callable[[int, int], np.ndarray]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    edges = np.r_[0, np.cumsum(np.tile(DAYS, LAST + 1 - first))].astype(float)
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("bnds", 2)
        since = f"days since {first}-01-01"
        _axis(file, "time", edges[:-1], edges[1:], standard_name="time", units=since, calendar="365_day", axis="T")
        _axis(file, "lat", LAT - 0.5, LAT + 0.5, standard_name="latitude", units="degrees_north", axis="Y")
        _axis(file, "lon", LON - 0.5, LON + 0.5, standard_name="longitude", units="degrees_east", axis="X")
        if len(depths):
            _axis(file, "lev", depths - 5, depths + 5, standard_name="depth", units="m", positive="down", axis="Z")
            stored = _field(file, name, ("time", "lev", "lat", "lon"), None)
        else:
            file.createVariable("height", "f8")[...] = 2.0
            file["height"].setncatts({"standard_name": "height", "units": "m", "positive": "up", "axis": "Z"})
            stored = _field(file, name, ("time", "lat", "lon"), "zlib")
            stored.coordinates = "height"
        for step in range(len(edges) - 1):
            stored[step] = field(first + step // 12, step % 12)


def daily_maxima(folder: Path, rows: int, columns: int, years: int) -> Path:
    """Daily tasmax at 0.25 degrees in a file for each year, compressed by time step. It warms by 0.3 K a decade.

    The shorter records of one grid are links to the last years of the longest.
    """
    record = folder / f"{rows}x{columns}" / f"{years}-years"
    record.mkdir(parents=True, exist_ok=True)
    lat, lon = 30.125 + np.arange(rows) / 4, 0.125 + np.arange(columns) / 4
    for year in range(LAST + 1 - years, LAST + 1):
        path = record.with_name(f"tasmax_day_{MODELS[0]}_historical_r1i1p1f1_gn_{year}0101-{year}1231.nc")
        if not path.exists():
            _write_days(path.with_suffix(".part"), year, lat, lon)
            path.with_suffix(".part").rename(path)
        if not (record / path.name).exists():
            (record / path.name).hardlink_to(path)
    return record


def _write_days(path: Path, year: int, lat: np.ndarray, lon: np.ndarray) -> None:
    days = np.arange(365.0)
    noise = np.random.default_rng(year).standard_normal((len(days), len(lat), len(lon)), "f4")
    usual = 290 - 10 * np.cos(2 * np.pi * (days - 20) / 365) + DAILY_WARMING * (year - LAST) / 10
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("bnds", 2)
        edges = 365 * (year - FIRST) + days
        _axis(
            file, "time", edges, edges + 1, standard_name="time", units=f"days since {FIRST}-01-01", calendar="365_day"
        )
        _axis(file, "lat", lat - 0.125, lat + 0.125, standard_name="latitude", units="degrees_north", axis="Y")
        _axis(file, "lon", lon - 0.125, lon + 0.125, standard_name="longitude", units="degrees_east", axis="X")
        stored = _field(file, "tasmax", ("time", "lat", "lon"), "zlib")
        stored[:] = usual[:, None, None] - (lat[:, None] - 50) / 2 + 3 * noise


def _axis(file: netCDF4.Dataset, name: str, low: np.ndarray, high: np.ndarray, **described: str) -> None:
    file.createDimension(name, None if name == "time" else len(low))
    file.createVariable(name, "f8", (name,))[:] = (low + high) / 2
    file.createVariable(f"{name}_bnds", "f8", (name, "bnds"), chunksizes=(len(low), 2))[:] = np.c_[low, high]
    file[name].setncatts(described | {"bounds": f"{name}_bnds"})


def _field(file: netCDF4.Dataset, name: str, dims: tuple[str, ...], packing: Literal["zlib"] | None) -> Any:
    """Define a variable in chunks of one time step, as CMOR writes them."""
    chunk = [1, *(len(file.dimensions[dim]) for dim in dims[1:])]
    stored = file.createVariable(name, "f4", dims, packing, complevel=1, chunksizes=chunk, fill_value=1e20)
    stored.setncatts(DESCRIBED[name])
    return stored
