"""Change the air of a whole domain in the `met_em` files, before real.exe reads them.

real.exe derives the initial state, the boundaries and the nudging fields of every domain from these files. It
computes the dry mass and the geopotential itself, so what it writes is in hydrostatic balance. But it takes surface
pressure from the forcing's heights (GHT) or from PSFC, and water vapour from relative humidity and temperature, so
those have to change with the air.

Sea level pressure is held. Each pressure level then rises by the same height nearly everywhere, which keeps the winds
in balance, and the pressure on high ground rises with the warmer air below it.

A change of climate (pseudo-global warming; Schär et al. 1996) holds the relative humidity, and reaches sea and soil.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .fields import Change, applied, open_raw

GRAVITY, GAS_CONSTANT, KAPPA, EPSILON = 9.81, 287.0, 2 / 7, 0.622  # WRF's own values
LAPSE_RATE = 0.0065  # K/m, below the ground
STRATOSPHERE = 10_000  # Pa. Above this real.exe replaces all but a trace of water vapour.
HIGHEST_PRESSURE = 150_000  # Pa. Where there is no surface pressure, metgrid writes the code 200100.
# Temperatures on single levels, with their pressures. real.exe can add them to its interpolation.
EXTRA_LEVELS = {"TTROP": "PTROP", "TMAXW": "PMAXW"}
# Skin, sea, the soil's layers or levels (stacked, and each by its depth), the deep soil, and the day's mean for lakes.
SURFACE_TEMPERATURES = re.compile(r"SKINTEMP|SST|ST(\d{6})?|SOILT(\d{3})?|SOILTEMP|TAVGSFC")
FREEZING_SEA = 271.35  # K


@dataclass(frozen=True)
class Air:
    """Arrays of (level, y, x), with NaN where the forcing has no value. Level 0 is the surface."""

    pressure: np.ndarray  # Pa
    temperature: np.ndarray  # K
    mixing_ratio: np.ndarray  # kg/kg

    @property
    def saturation(self) -> np.ndarray:
        return saturation_pressure(self.temperature)

    @property
    def vapour_pressure(self) -> np.ndarray:
        return np.asarray(self.pressure * self.mixing_ratio / (EPSILON + self.mixing_ratio))

    @property
    def virtual_temperature(self) -> np.ndarray:
        vapour = np.where(self.pressure >= STRATOSPHERE, np.nan_to_num(self.mixing_ratio), 0)
        return np.asarray(self.temperature * (1 + vapour / EPSILON) / (1 + vapour))


def saturation_pressure(temperature: np.ndarray) -> np.ndarray:
    """Give the saturation vapour pressure over water in Pa, by the formula that real.exe uses (Bolton 1980)."""
    return np.asarray(611.2 * np.exp(17.67 * (temperature - 273.15) / (temperature - 29.65)))


def mixing_ratio(vapour_pressure: np.ndarray, pressure: np.ndarray) -> np.ndarray:
    """Convert a vapour pressure. In the warm upper stratosphere, saturation would exceed the pressure itself."""
    vapour_pressure = np.minimum(vapour_pressure, pressure / 2)
    return np.asarray(EPSILON * vapour_pressure / (pressure - vapour_pressure))


def change_file(path: Path, changes: Sequence[Change]) -> float:
    """Change one file in place, and return the share of the troposphere where humidity met one of its limits."""
    with open_raw(path, "r+") as file:
        before, sea_level = _read_air(file)
        wanted = before
        for change in changes:
            wanted = _changed(wanted, change)
        after = _within_limits(wanted, before)
        _write(file["TT"], after.temperature)
        _write_humidity(file, after)
        _write_heights(file, after, _rise(before, after, sea_level))
        _warm_extra_levels(file, changes)
        for change in changes:
            if change["field"] == "climate":
                _warm_sea_and_soil(file, change, warming(change, before.pressure[0]))
    troposphere = (before.pressure >= STRATOSPHERE) & (before.pressure <= before.pressure[0])
    limited = abs(after.mixing_ratio - wanted.mixing_ratio) > 0.01 * abs(wanted.mixing_ratio)
    return float(limited[troposphere].mean())


def _read_air(file: Any) -> tuple[Air, np.ndarray]:
    """Read the air, and the pressure at sea level."""
    temperature = _where_above(file["TT"][0], 100)
    pressure = _where_above(file["PRES"][0], 0)
    ground = file["GHT"][0, 0].astype(float)
    to_sea_level = np.exp(GRAVITY * ground / (GAS_CONSTANT * (temperature[0] + LAPSE_RATE * ground / 2)))
    sea_level = file["PMSL"][0].astype(float) if _has(file, "SLP") else pressure[0] * to_sea_level
    pressure[0] = np.where(pressure[0] < HIGHEST_PRESSURE, pressure[0], sea_level / to_sea_level)
    name = _humidity_name(file)
    humidity = _where_above(file[name][0], -0.5)  # metgrid fills with -1 or -1e30
    if name == "SPECHUMD":
        vapour = humidity / (1 - humidity)
    elif name == "QV":
        vapour = humidity
    else:
        vapour = mixing_ratio(humidity.clip(0, 100) / 100 * saturation_pressure(temperature), pressure)
    return Air(pressure, temperature, vapour), sea_level


def _humidity_name(file: Any) -> str:
    """Name the one variable from which real.exe takes the humidity."""
    if _has(file, "SH"):
        return "SPECHUMD"
    return "QV" if _has(file, "QV") else "RH"


def _changed(air: Air, change: Change) -> Air:
    if change["field"] == "water_vapour":
        return Air(air.pressure, air.temperature, applied(change, air.mixing_ratio))
    temperature = air.temperature + warming(change, air.pressure)
    if change["holding"] == "mixing_ratio":
        return Air(air.pressure, temperature, air.mixing_ratio)
    vapour_pressure = air.vapour_pressure * saturation_pressure(temperature) / air.saturation
    return Air(air.pressure, temperature, mixing_ratio(vapour_pressure, air.pressure))


def warming(change: Change, pressure: np.ndarray) -> np.ndarray:
    """Give a treatment's change of temperature. A climate's profile is linear in ln p, and constant beyond its ends."""
    if change["field"] == "climate":
        levels, kelvins = np.transpose(change["air"])
        return np.asarray(np.interp(np.log(pressure), np.log(levels), kelvins))
    if change["field"] == "theta":
        return np.asarray(change["amount"] * (pressure / 1e5) ** KAPPA)
    return np.zeros_like(pressure)


def _within_limits(air: Air, before: Air) -> Air:
    """Keep water vapour between none and saturation. Air that the forcing has above saturation may stay so."""
    relative = np.maximum(before.vapour_pressure / before.saturation, 1)
    limit = mixing_ratio(relative * air.saturation, air.pressure)
    return Air(air.pressure, air.temperature, air.mixing_ratio.clip(0, limit))


def _rise(before: Air, after: Air, sea_level: np.ndarray) -> np.ndarray:
    """Give the metres by which each level rises: R/g times the integral of ΔTv over ln p, from sea level."""
    warmer = np.nan_to_num(after.virtual_temperature - before.virtual_temperature)
    # Sea level joins as a last level. Sorting then serves pressure levels, and model levels in either order.
    warmer = np.concatenate([warmer, warmer[:1]])
    height = -np.log(np.concatenate([before.pressure, _where_above(sea_level, 0)[None]]))
    order = np.argsort(height, axis=0)
    warmer, height = np.take_along_axis(warmer, order, 0), np.take_along_axis(height, order, 0)
    layers = GAS_CONSTANT / GRAVITY * (warmer[1:] + warmer[:-1]) / 2 * np.diff(height, axis=0)
    sorted_rise = np.concatenate([np.zeros_like(layers[:1]), layers.cumsum(axis=0)])
    rise = np.take_along_axis(sorted_rise, np.argsort(order, axis=0), 0)
    return np.asarray(rise[:-1] - rise[-1])


def _write_humidity(file: Any, air: Air) -> None:
    values = {
        "SPECHUMD": air.mixing_ratio / (1 + air.mixing_ratio),
        "QV": air.mixing_ratio,
        "RH": 100 * air.vapour_pressure / air.saturation,
    }
    name = _humidity_name(file)
    _write(file[name], values[name])


def _write_heights(file: Any, air: Air, rise: np.ndarray) -> None:
    """Raise the levels aloft. The ground stays where it is, so its pressure changes instead."""
    heights = file["GHT"][0].astype(float)
    if heights[len(heights) // 2].max() >= 1:  # else the forcing has none, and real.exe computes them
        heights[1:] += rise[1:]
        _write(file["GHT"], heights)
    if _has(file, "PSFC"):
        pressure = air.pressure.copy()
        pressure[0] *= np.exp(GRAVITY * rise[0] / (GAS_CONSTANT * air.virtual_temperature[0]))
        _write(file["PRES"], pressure)
        _write(file["PSFC"], pressure[0])


def _warm_extra_levels(file: Any, changes: Sequence[Change]) -> None:
    for name, level in EXTRA_LEVELS.items():
        if name not in file.variables or level not in file.variables:
            continue
        pressure = _where_above(file[level][0], 0)
        _write(file[name], file[name][0] + sum(warming(change, pressure) for change in changes))


def _warm_sea_and_soil(file: Any, climate: Change, of_lowest_air: np.ndarray) -> None:
    """Change each temperature of the surface and the soil, by default as the air on it. Open water stays liquid."""
    land = file["LANDMASK"][0] > 0.5
    kelvins = np.where(land, climate.get("soil", of_lowest_air), climate.get("sea", of_lowest_air))
    is_open = ~land
    if "SEAICE" in file.variables:
        is_open &= file["SEAICE"][0] < 0.5
    for name in filter(SURFACE_TEMPERATURES.fullmatch, file.variables):
        before = _where_above(file[name][0], 100)
        coldest = np.where(is_open, np.minimum(before, FREEZING_SEA), 0)
        _write(file[name], np.maximum(before + kelvins, coldest))


def _has(file: Any, flag: str) -> bool:
    return bool(getattr(file, f"FLAG_{flag}", 0))


def _where_above(values: np.ndarray, least: float) -> np.ndarray:
    return np.where(values > least, values.astype(float), np.nan)


def _write(variable: Any, values: np.ndarray) -> None:
    """Write where there are values, so that metgrid's codes for missing ones stay."""
    variable[0] = np.where(np.isfinite(values), values, variable[0])
