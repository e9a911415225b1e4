"""Change land use, terrain, snow or vegetation in the `met_em` files, before real.exe reads them.

real.exe then fits the rest to them: the air and the soil's temperature to the terrain, the snow's cover to its mass,
and the year's range of green fraction, which Noah-MP uses, to its months.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ....runtime.core.errors import Declined
from .fields import FIELDS, Change, applied, open_raw, within
from .perturb import HIGHEST_SEA

# Each kind's classes in MODIS and in USGS, as LANDUSE.TBL numbers them. Land that turns into a kind gets its first.
LAND_USE = {
    "forest": ((5, 1, 2, 3, 4), (15, 11, 12, 13, 14)),
    "evergreen_needleleaf_forest": ((1,), (14,)),
    "evergreen_broadleaf_forest": ((2,), (13,)),
    "deciduous_needleleaf_forest": ((3,), (12,)),
    "deciduous_broadleaf_forest": ((4,), (11,)),
    "mixed_forest": ((5,), (15,)),
    "shrubland": ((7, 6), (8, 9)),
    "savanna": ((9, 8), (10,)),
    "grassland": ((10,), (7,)),
    "wetland": ((11,), (17, 18)),
    "cropland": ((12, 14), (2, 3, 4, 5, 6)),
    "urban": ((13, *range(51, 62)), (1, *range(51, 62))),  # with the local climate zones
    "barren": ((16,), (19,)),
    "tundra": ((19, 18, 20), (22, 20, 21, 23)),
}
CLASSIFICATIONS = ("MODIFIED_IGBP_MODIS_NOAH", "USGS")
TAPER = 4  # cells over which a change of terrain fades in, since WRF cannot run on a cliff
SNOW_DENSITY = 200  # kg m-3, as real.exe assumes


def change_file(path: Path, changes: Sequence[Change]) -> None:
    """Change one file in place."""
    changers = {"land_use": _land_use, "terrain": _terrain, "snow": _snow, "vegetation": _vegetation}
    with open_raw(path, "r+") as file:
        for change in changes:
            inside = within(change, file["XLAT_M"][0], file["XLONG_M"][0])
            changers[change["field"]](file, change, inside, file["LANDMASK"][0] > 0.5)


def _land_use(file: Any, change: Change, inside: np.ndarray, land: np.ndarray) -> None:
    """Move the fractions of some classes to another, and find each changed cell's dominant class again."""
    fractions = file["LANDUSEF"][0]
    classes = np.arange(1, len(fractions) + 1)
    is_water = np.isin(classes, (file.ISWATER, file.ISLAKE))
    is_soil = ~is_water & (classes != file.ISICE)
    target = _classes(file, change["to"])[0]
    if target not in classes[is_soil]:
        raise Declined(f"{target} is no class of ice-free land in {file.MMINLU}, the land use of this domain.")
    replaced = is_soil & (classes != target)
    if change["from"]:
        replaced &= np.isin(classes, _classes(file, change["from"]))
    moved = fractions * (replaced[:, None, None] & inside & land)
    fractions -= moved
    fractions[target - 1] += moved.sum(axis=0)
    dominant = classes[~is_water][fractions[~is_water].argmax(axis=0)]
    file["LANDUSEF"][0] = fractions
    file["LU_INDEX"][0] = np.where(moved.any(axis=0), dominant, file["LU_INDEX"][0])


def _classes(file: Any, kind: int | str) -> tuple[int, ...]:
    if isinstance(kind, int):
        return (kind,)
    if file.MMINLU not in CLASSIFICATIONS:
        raise Declined(f"The land use of this domain is {file.MMINLU}. Give its classes by their numbers.")
    return LAND_USE[kind][CLASSIFICATIONS.index(file.MMINLU)]


def _terrain(file: Any, change: Change, inside: np.ndarray, land: np.ndarray) -> None:
    """Change the height of the land with its lakes, and scale the sub-grid orography that drags on the wind."""
    from scipy.ndimage import distance_transform_edt

    height = file["HGT_M"][0]
    if change["how"] == "add":  # the sea stays at its level
        inside = inside & (land | (height > HIGHEST_SEA))
    weight = 1 if inside.all() else np.minimum(distance_transform_edt(inside) / TAPER, 1)
    changed = height + weight * (applied(change, height) - height)
    if changed.max() > FIELDS["terrain"].limits[1]:
        raise Declined(f"The change takes the terrain to {changed.max():.0f} m. Use a smaller one.")
    file["HGT_M"][0] = np.maximum(changed, np.minimum(height, 0))
    for name, power in (("VAR", 1), ("VAR_SSO", 2)):  # a standard deviation and a variance
        if change["how"] == "scale" and name in file.variables:
            file[name][0] = file[name][0] * (1 + weight * (change["amount"] - 1)) ** power


def _snow(file: Any, change: Change, inside: np.ndarray, land: np.ndarray) -> None:
    """Change the snow's mass, and its depth at the density that it has."""
    if not getattr(file, "FLAG_SNOW", 0):
        raise Declined("The forcing has no water equivalent of snow (SNOW), so it cannot be changed.")
    mass = file["SNOW"][0]
    changed = np.where(inside & land, applied(change, mass).clip(0), mass)
    file["SNOW"][0] = changed
    if "SNOWH" in file.variables:
        depth = file["SNOWH"][0]
        volume = np.divide(depth, mass, out=np.full_like(depth, 1 / SNOW_DENSITY), where=(mass > 0) & (depth > 0))
        file["SNOWH"][0] = np.where(changed != mass, changed * volume, depth)


def _vegetation(file: Any, change: Change, inside: np.ndarray, land: np.ndarray) -> None:
    """Change the green fraction of every month, and the leaf area in proportion."""
    green = file["GREENFRAC"][0]
    changed = np.where(inside & land, applied(change, green).clip(0, 1), green)
    file["GREENFRAC"][0] = changed
    if "LAI12M" in file.variables:
        file["LAI12M"][0] = file["LAI12M"][0] * np.divide(changed, green, out=np.ones_like(green), where=green > 0)
