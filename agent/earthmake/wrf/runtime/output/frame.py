"""One output time of a wrfout file, and its fields on the grid of cell centres."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....runtime.core.errors import Declined
from ....runtime.core.kinds import scale_of
from ....runtime.geo.bearings import grid_angle
from ..readers.wrfout import map_factors, stored
from .levels import Levels
from .table import Field

KAPPA = 2 / 7
ALIASES = {"ter": "HGT", "ua": "U", "va": "V", "wa": "W"}
# The bottom and the top of each layer of shear. With no bottom, it starts from the 10 m wind.
SHEAR_LAYERS = {
    "shear01": (None, Levels((1000,), "m", above_ground=True)),
    "shear03": (None, Levels((3000,), "m", above_ground=True)),
    "shear06": (None, Levels((6000,), "m", above_ground=True)),
    "deep_shear": (Levels((850,), "hPa"), Levels((200,), "hPa")),
}


def made_from(field: Field) -> list[str]:
    """List the stored variables that a field cannot do without. What wrf-python needs is left to it."""
    if field.source == "wrf_python":
        return []
    if field.source == "stored" or field.name in ALIASES:
        return [ALIASES.get(field.name, field.name)]
    if field.name in SHEAR_LAYERS:
        return ["U", "V"]
    winds = ["U10", "V10"] if field.shape == "surface" else ["U", "V"]
    return {"rain": ["RAINC", "RAINNC"], "theta2": ["T2", "PSFC"], "updraft": ["W"]}.get(field.name, winds)


@dataclass(frozen=True)
class Frame:
    file: Any
    index: int
    levels: Levels | None

    def field(self, field: Field) -> np.ndarray:
        if field.source == "wrf_python":
            name, part = field.part_of or (field.name, ...)
            return self._interpolated(self._diagnostic(name)[part], field.units)
        if field.source == "stored" or field.name in ALIASES:
            name = ALIASES.get(field.name, field.name)
            values = self._centred(name)
            return self._interpolated(values, getattr(self.file[name], "units", None))
        if field.name == "rain":
            return self._rain()
        if field.name == "theta2":
            return self._centred("T2") * (1e5 / self._centred("PSFC")) ** KAPPA
        if field.name == "updraft":
            return self._centred("W").max(axis=0)
        if field.name in SHEAR_LAYERS:
            bottom, top = SHEAR_LAYERS[field.name]
            return np.hypot(*(self._wind_at(top) - self._wind_at(bottom)))
        components = ("U10", "V10") if field.name.endswith("10") else ("U", "V")
        u, v = (self._on_levels(self._centred(name)) for name in components)
        wind = field.name.removesuffix("10")
        if wind in ("div", "vort"):
            return self._derivative(wind, u, v)
        return self._wind(wind, u, v)

    def _centred(self, name: str) -> np.ndarray:
        """Average a stored variable from the cells' faces to their centres, and put back its emptied buckets."""
        values = stored(self.file, name, self.index)
        for axis, dim in enumerate(dim for dim in self.file[name].dimensions if dim != "Time"):
            if dim in ("west_east_stag", "south_north_stag", "bottom_top_stag"):
                values = (np.delete(values, 0, axis) + np.delete(values, -1, axis)) / 2
        return self._with_buckets(name, values)

    def _with_buckets(self, name: str, values: np.ndarray) -> np.ndarray:
        """Add what a long run has emptied out of an accumulated field, to keep single precision from losing it."""
        rain = name in ("RAINC", "RAINNC")
        bucket = float(getattr(self.file, "BUCKET_MM" if rain else "BUCKET_J", -1))
        if bucket > 0 and f"I_{name}" in self.file.variables:
            return values + bucket * stored(self.file, f"I_{name}", self.index)
        if bucket > 0 and (rain or name.startswith(("ACSW", "ACLW"))):
            raise Declined(f"The run emptied {name} in buckets of {bucket:g}, and their count I_{name} is not saved.")
        if rain and f"I_{name}" in self.file.variables and stored(self.file, f"I_{name}", self.index).any():
            raise Declined(f"I_{name} counts emptied buckets, and the attribute BUCKET_MM does not give their size.")
        return values

    def _rain(self) -> np.ndarray:
        shallow = self._centred("RAINSH") if "RAINSH" in self.file.variables else 0  # from a shallow cumulus scheme
        return self._centred("RAINC") + self._centred("RAINNC") + shallow

    def _wind_at(self, level: Levels | None) -> np.ndarray:
        """Give both components of the wind along the grid on one level, or else at 10 m."""
        if level is None:
            return np.stack([self._centred("U10"), self._centred("V10")])
        frame = replace(self, levels=level)
        return np.concatenate([frame._on_levels(self._centred(axis)) for axis in "UV"])

    def _wind(self, name: str, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        """Give the speed, the direction, or a component turned from the grid's axes to east and north."""
        if name == "wspd":
            return np.hypot(u, v)
        if {"SINALPHA", "COSALPHA"} <= set(self.file.variables):
            angle = np.arctan2(self._centred("SINALPHA"), self._centred("COSALPHA"))
        elif getattr(self.file, "MAP_PROJ", 0):
            angle = grid_angle(self._centred("XLAT"), self._centred("XLONG"))
        else:  # an idealised run
            angle = np.zeros(u.shape[-2:])
        east, north = u * np.cos(angle) - v * np.sin(angle), v * np.cos(angle) + u * np.sin(angle)
        return {"umet": east, "vmet": north}.get(name, np.degrees(np.arctan2(-east, -north)) % 360)

    def _derivative(self, name: str, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        """Take centred differences with the map factors (Skamarock et al. 2019, section 2.4), one-sided at the edge."""
        along_x, along_y = map_factors(self.file, self.index)
        first, second = (u, v) if name == "div" else (v, -u)
        by_x = np.gradient(first / along_y, float(self.file.DX), axis=-1)
        by_y = np.gradient(second / along_x, float(self.file.DY), axis=-2)
        return along_x * along_y * (by_x + by_y)

    def _diagnostic(self, name: str) -> np.ndarray:
        import wrf

        try:
            values = wrf.getvar(self.file, name, timeidx=self.index, meta=False)
        except KeyError as error:
            raise Declined(f"{name} needs the variable {error}, which the file lacks.") from None
        except (wrf.DiagnosticError, ValueError) as error:
            raise Declined(f"wrf-python cannot compute {name}: {error}") from None
        return np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)

    def _interpolated(self, values: np.ndarray, units: str | None) -> np.ndarray:
        """Interpolate to the levels. Reflectivity is a logarithm, so it is interpolated as Z."""
        if self.levels is None or scale_of(units) != "decibel":
            return self._on_levels(values)
        return 10 * np.log10(self._on_levels(10 ** (values / 10)))

    def _on_levels(self, values: np.ndarray) -> np.ndarray:
        if self.levels is None:
            return values
        import wrf

        if self.levels.units == "hPa":
            vertical = self._diagnostic("pressure")
        else:
            vertical = self._diagnostic("height_agl" if self.levels.above_ground else "z")
        if values.shape != vertical.shape:
            raise Declined("The field is not on the model's levels, so it cannot be interpolated to others.")
        found = wrf.interplevel(values, vertical, np.array(self.levels.values), missing=np.nan, meta=False)
        return np.ma.filled(found, np.nan).reshape(len(self.levels.values), *values.shape[1:])
