"""The eastward or northward wind, from files whose components follow the axes of a rotated or projected grid."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from ...core import notes
from ...core.align import aligned
from ...core.errors import Declined
from ...geo.bearings import grid_angle
from .loaders import find_loader
from .opening import attribute

_TURNED = {"u": (-1, "eastward_wind"), "v": (1, "northward_wind")}
_ALONG_GRID = ("x_wind", "y_wind", "grid_eastward_wind", "grid_northward_wind")


def follows_grid(variable: xr.DataArray) -> bool:
    """Tell whether a file says that a wind follows its grid. CORDEX's winds are eastward and northward already."""
    is_flagged = "1" in (attribute(variable, "GRIB_uvRelativeToGrid"), attribute(variable, "uvRelativeToGrid"))
    return is_flagged or attribute(variable, "standard_name") in _ALONG_GRID


def partner_of(variable: str) -> str:
    """Name the other component of a wind, as va850 for ua850, or give "" for what is no wind."""
    if not re.fullmatch(r"[uv](as?|a\d+m?)", variable):
        return ""
    return {"u": "v", "v": "u"}[variable[0]] + variable[1:]


def load(
    paths: Sequence[str], lazy: bool, partners: Sequence[str], reader: str, partner: dict[str, Any], **options: Any
) -> xr.DataArray:
    """Turn both components by the angle a of the grid's x axis: east = x cos a - y sin a, north = x sin a + y cos a.

    `partners` are the files of the other component, and `partner` holds the options in which they differ.
    """
    wanted = find_loader(reader).load(paths, lazy, **options)
    other = find_loader(reader).load(partners, lazy, **options | partner)
    if wanted.shape != other.shape or not np.allclose(wanted["lon"], other["lon"], atol=1e-3, equal_nan=True):
        raise Declined(f"{paths[0]}: The wind's components differ in their points or times, so it cannot be turned.")
    if "axes" in wanted.attrs:
        raise Declined(f"{paths[0]}: The grid's axes are {wanted.attrs['axes']}, so its wind cannot be turned.")
    other = aligned(wanted, other)[1]
    angle = grid_angle(wanted["lat"].values, wanted["lon"].values)
    sign, standard_name = _TURNED[options["variable"][0]]
    notes.repaired(f"{options['variable']} follows the grid in its file, and was turned to true east and north.")
    turned = wanted.copy(data=wanted.data * np.cos(angle) + sign * other.data * np.sin(angle))
    return turned.assign_attrs(standard_name=standard_name)
