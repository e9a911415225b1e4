"""A change of climate in numbers: a profile for the air, and one number each for the sea and the soil.

A step of the plan, such as the difference of two CMIP periods, is averaged over the outer domain. A change that is
the same in every column leaves the horizontal gradients, and so the balance of the winds, as they are in the
forcing (Hill and Lackmann 2011).
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ....runtime.core.errors import Declined
from ....runtime.core.grids import on_cells, space_dims, unit_vectors
from ....runtime.io import store
from .fields import Change, open_raw

PARTS = ("air", "sea", "soil")
LARGEST_CHANGE = 30  # K


def in_numbers(change: Change, steps: Mapping[str, Path], geo_em: Path) -> Change:
    """Replace each step that a change names by its mean over the domain: over its water for `sea`, land for `soil`."""
    with open_raw(geo_em) as file:
        lat, lon, land = file["XLAT_M"][0], file["XLONG_M"][0], file["LANDMASK"][0] > 0.5
    cells = {"air": np.ones_like(land), "sea": ~land, "soil": land}
    resolved = dict(change)
    for part in PARTS:
        if not isinstance(change.get(part), dict):
            continue
        if not cells[part].any():
            del resolved[part]
            continue
        name = change[part]["step"]
        (item,) = store.read([steps[name]])[0]
        mean = _mean_at(item.data, lat[cells[part]], lon[cells[part]])
        if not abs(mean).max() <= LARGEST_CHANGE:
            raise Declined(f"The step {name} has no value over the domain, or one beyond {LARGEST_CHANGE} K.")
        resolved[part] = _profile(mean) if part == "air" else round(float(mean), 3)
    return resolved


def _mean_at(data: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> xr.DataArray:
    """Average the values of the cells nearest to some points. Those with none, as below the ground, are passed over."""
    from scipy.spatial import KDTree

    dims = space_dims(data)
    if not dims:
        return data
    centres = unit_vectors(on_cells(data, "lat"), on_cells(data, "lon"))
    nearest = KDTree(np.nan_to_num(centres.reshape(-1, 3))).query(unit_vectors(lat, lon))[1]
    cells, counts = np.unique(nearest, return_counts=True)
    indices = np.unravel_index(cells, centres.shape[:-1])
    picked = data.isel({dim: xr.Variable("point", index) for dim, index in zip(dims, indices, strict=True)})
    return picked.weighted(xr.DataArray(counts, dims="point")).mean("point").compute()


def _profile(mean: xr.DataArray) -> list[list[float]]:
    """List pressures in Pa, from the top down, with their changes. One number holds on all levels."""
    if "level" not in mean.dims:
        return [[1e5, round(float(mean), 3)]]
    known = mean.dropna("level").sortby("level")
    return [[100 * float(level["level"]), round(float(level), 3)] for level in known]


def in_words(climate: Change) -> str:
    """Say by how much a climate differs in the air, the sea and the soil."""
    if "sea" not in climate and "soil" not in climate:
        return f"{_amount(climate['air'])} in the air, and in sea and soil as in the air on them"
    words = [f"{_amount(climate['air'])} in the air"]
    for part in ("sea", "soil"):
        if part in climate:
            words.append(f"{_amount(climate[part])} in the {part}")
        else:
            words.append(f"the {part} as the air on it")
    return "; ".join(words)


def _amount(given: Any) -> str:
    if isinstance(given, dict):
        return f"the domain's mean of the step {given['step']}"
    if not isinstance(given, list):
        return f"{given:+.3g} K"
    if len(given) == 1:
        return _amount(given[0][1])
    return ", ".join(f"{kelvins:+.3g} K at {pressure / 100:g} hPa" for pressure, kelvins in reversed(given))
