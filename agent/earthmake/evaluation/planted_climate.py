"""Generated fields for the tasks that have no real sample. Each is

    mean + unit * (pattern + offset in the tropics + amplitude * cos(2 pi (month - peak) / 12)
                   + slope * (year - 1999.5) / 10 + sigma * wiggle(year) * (1 + pattern / 2))

The tropics, 30S to 30N, are half the globe's area and a third of its rows, so the bias of the 1985-2014 mean is
offset / 2 and its RMSE |offset| / sqrt(2), and equal weights would miss both. The pattern and the wiggle have no mean,
so the global standard deviation about the trend is sigma * sqrt(30 / 28). From 1970-1990 to 1991-2010 the change is
2.05 * slope, less 0.035 * sigma. One model has a finer grid, so the fields must be regridded to meet.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import netCDF4
import numpy as np


class Dataset(NamedTuple):
    offset: float
    amplitude: float
    peak: int
    slope: float
    sigma: float
    spacing: int = 30


MODELS = {
    "Alpha": Dataset(2.0, 1.5, 7, 0.3, 0.2, spacing=15),
    "Beta": Dataset(-1.0, 0.5, 9, 0.1, 0.1),
    "Gamma": Dataset(0.5, 1.0, 7, 0.2, 0.3),
}
OBSERVED = {"SAT-A": Dataset(0.0, 1.0, 8, 0.15, 0.15), "SAT-B": Dataset(0.8, 1.0, 8, 0.15, 0.15, spacing=15)}
MM_A_DAY = 1 / 86400  # in kg m-2 s-1
DEPTHS = np.array([0.0, 100, 200, 400, 700, 1000])  # the edges of the ocean's layers
Signal = Callable[..., np.ndarray]
# Each quantity's variables, with their tables and units, as functions of the signal s, the month and the depth.
QUANTITIES: dict[str, dict[str, tuple[str, str, Signal]]] = {
    "pr": {"pr": ("Amon", "kg m-2 s-1", lambda s, month, depth: (6 + s) * MM_A_DAY)},
    "evspsbl": {"evspsbl": ("Amon", "kg m-2 s-1", lambda s, month, depth: (6 + s) * MM_A_DAY)},
    "mrro": {"mrro": ("Lmon", "kg m-2 s-1", lambda s, month, depth: (6 + s) * MM_A_DAY)},
    "sfcWind": {"sfcWind": ("Amon", "m s-1", lambda s, month, depth: 7 + s)},
    "siconc": {"siconc": ("SImon", "%", lambda s, month, depth: 50 + 5 * s)},
    "thermocline": {"thetao": ("Omon", "degC", lambda s, month, depth: 20 + (150 + 10 * s - depth) / 50)},
    "heat": {"thetao": ("Omon", "degC", lambda s, month, depth: 10 + s * np.where(depth < 700, 1, 3))},
    "cloud": {
        "rsut": ("Amon", "W m-2", lambda s, month, depth: 100 - s),
        "rsutcs": ("Amon", "W m-2", lambda s, month, depth: 55 + 0 * s),
        "rlut": ("Amon", "W m-2", lambda s, month, depth: 240 - 2 * s),
        "rlutcs": ("Amon", "W m-2", lambda s, month, depth: 268 + 0 * s),
    },
}


def planted(folder: Path, quantity: str, models: bool = True, years: tuple[int, int] = (1985, 2014)) -> None:
    """Write three models and one observed record, or two observed records."""
    datasets = MODELS | {"SAT-A": OBSERVED["SAT-A"]} if models else OBSERVED
    for name, dataset in datasets.items():
        year, month, lat, lon = _axes(years, dataset.spacing)
        pattern = np.where(lat > 30, -1.0, 0) + np.where(lat < -30, 1.0, 0) + np.where(lon < 180, 0.5, -0.5)
        signal = (
            pattern
            + dataset.offset * (np.abs(lat) < 30)
            + dataset.amplitude * np.cos(2 * np.pi * (month - dataset.peak) / 12)
            + dataset.slope * (year - 1999.5) / 10
            + dataset.sigma * np.array([1, -2, 1])[(year - 1985) % 3] / np.sqrt(2) * (1 + pattern / 2)
        )
        for variable, (table, units, make) in QUANTITIES[quantity].items():
            values = make(signal, month, (DEPTHS[1:] + DEPTHS[:-1])[:, None, None] / 2)
            _write(folder, name, "historical" if name in MODELS else "", variable, table, units, years, values)


def albedo(folder: Path) -> None:
    """South of 60S the surface reflects a share a in the bright half of the year, and a - 0.2 in the other half, which
    has a third of the light. The albedo is a - 0.05, where a mean of monthly ratios would give a - 0.1."""
    for name, bright in {"Alpha": 0.85, "Beta": 0.75, "Gamma": 0.8}.items():
        _, month, lat, lon = _axes((1985, 2014), 15)
        summer = ((month < 4) | (month > 9)) & (lat < 90) & (lon < 360)
        light = np.where(summer, 300.0, 100.0)
        reflected = light * np.where(lat < -60, np.where(summer, bright, bright - 0.2), 0.1)
        for variable, values in {"rsds": light, "rsus": reflected}.items():
            _write(folder, name, "historical", variable, "Amon", "W m-2", (1985, 2014), values)


def scenarios(folder: Path) -> None:
    """Rain of 4 mm a day, whose tropics gain 10% or 30% times the model's slope over 0.2 from 2051 on. Half of that
    shows in the global mean. The historical runs go on into 2016, with values that the scenarios must replace."""
    for name, dataset in MODELS.items():
        for experiment, gain, years in (
            ("historical", 0, (1995, 2016)),
            ("ssp126", 0.1, (2015, 2100)),
            ("ssp585", 0.3, (2015, 2100)),
        ):
            year, _, lat, lon = _axes(years, 30)
            rain = 4 * (1 + gain * dataset.slope / 0.2 * (np.abs(lat) < 30) * (year > 2050)) + 0 * lon
            rain = np.where((year > 2014) & (experiment == "historical"), 40, rain)
            _write(folder, name, experiment, "pr", "Amon", "kg m-2 s-1", years, rain * MM_A_DAY)


def _axes(years: tuple[int, int], spacing: int) -> tuple[np.ndarray, ...]:
    """Give year, month, latitude and longitude, which broadcast as (time, depth, lat, lon)."""
    year, month = np.divmod(np.arange(years[0] * 12, years[1] * 12 + 12)[:, None, None, None], 12)
    return year, month + 1, np.arange(spacing / 2 - 90, 90, spacing)[:, None], np.arange(spacing / 2, 360, spacing)


def _write(
    folder: Path,
    dataset: str,
    experiment: str,
    variable: str,
    table: str,
    units: str,
    years: tuple[int, int],
    values: np.ndarray,
) -> None:
    run = f"{table}_{dataset}_{experiment}_r1i1p1f1" if experiment else f"mon_{dataset}_PLANTED"
    _, _, lat, lon = _axes(years, 360 // values.shape[-1])
    axes = {
        "time": (np.arange(len(values)) * 30 + 15, {"units": f"days since {years[0]}-01-01", "calendar": "360_day"}),
        "lev": ((DEPTHS[1:] + DEPTHS[:-1]) / 2, {"units": "m", "axis": "Z", "positive": "down", "bounds": "lev_bnds"}),
        "lat": (lat.ravel(), {"units": "degrees_north"}),
        "lon": (lon, {"units": "degrees_east"}),
    }
    with netCDF4.Dataset(folder / f"{variable}_{run}_gn_{years[0]}01-{years[1]}12.nc", "w") as file:
        file.source_id = dataset
        if variable != "thetao":
            values = values[:, 0]
            del axes["lev"]
        for name, (points, attributes) in axes.items():
            file.createDimension(name, len(points))
            file.createVariable(name, "f8", (name,)).setncatts(attributes)
            file[name][:] = points
        if variable == "thetao":
            file.createDimension("bnds", 2)
            file.createVariable("lev_bnds", "f8", ("lev", "bnds"))[:] = np.stack([DEPTHS[:-1], DEPTHS[1:]], 1)
        file.createVariable(variable, "f4", tuple(axes)).units = units
        file[variable][:] = values
