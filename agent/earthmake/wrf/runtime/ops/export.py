"""Fields of WRF output as a file for other programs."""

from functools import partial
from typing import Any

import xarray as xr

from ....runtime.core.declare import operation
from ....runtime.core.kinds import Kind
from ....runtime.core.value import Item, Value, varying_keys
from ....runtime.plot import drawing, style
from ....runtime.plot.drawing import Title, Width
from ....runtime.plot.layout import Drawing, Panel

# The fields that the CF standard name table has, in units that convert to its own.
STANDARD_NAMES = {
    "air_temperature": ("T2", "tc", "tk"),
    "air_potential_temperature": ("theta", "theta2"),
    "dew_point_temperature": ("td", "td2"),
    "relative_humidity": ("rh", "rh2"),
    "humidity_mixing_ratio": ("QVAPOR", "Q2"),
    "air_pressure": ("pressure",),
    "air_pressure_at_mean_sea_level": ("slp",),
    "surface_air_pressure": ("PSFC",),
    "geopotential_height": ("z",),
    "eastward_wind": ("umet", "umet10"),
    "northward_wind": ("vmet", "vmet10"),
    "upward_air_velocity": ("wa",),
    "wind_speed": ("wspd", "wspd10"),
    "wind_from_direction": ("wdir", "wdir10"),
    "lwe_thickness_of_precipitation_amount": ("rain",),
    "lwe_thickness_of_snowfall_amount": ("SNOWNC",),
    "equivalent_reflectivity_factor": ("dbz",),
    "surface_temperature": ("TSK",),
    "surface_upward_sensible_heat_flux": ("HFX",),
    "surface_upward_latent_heat_flux": ("LH",),
    "atmosphere_boundary_layer_thickness": ("PBLH",),
    "surface_altitude": ("ter", "HGT"),
}


def _export(value: Value[Kind], width: str) -> None:
    drawing.inches(width)
    for item in value:
        item.data.require("lon", "x")


@operation(gives=_export)
def export(value: Value, title: Title = "", width: Width = "double") -> Drawing:
    """Save fields with all their times and levels as CF-NetCDF, in `results/figures/`. The picture lists them.

    `from: [first, second]` puts several steps in one file.
    """
    items = []
    contents = []
    keys = [key for key in varying_keys(value) if key != "step"]
    for item in value:
        # The cells' numbers give way to their coordinates in the projection.
        items.append(Item(item.keys, _with_standard_name(item.data).drop_vars(["y", "x"], errors="ignore")))
        sizes = ", ".join(f"{dim} {size}" for dim, size in item.data.sizes.items())
        contents.append(f"{drawing.axis_label(item.data)}, {drawing.name_of(item, keys)}: {sizes}")
    explanation = "The file with this figure's name and the ending .nc holds these fields"
    panel = Panel(partial(_draw, contents=contents), items, "", 0, 0.2 + 0.16 * len(items), explanation=explanation)
    return Drawing([panel], title, width)


def _with_standard_name(data: xr.DataArray) -> xr.DataArray:
    if data.attrs.get("difference") or data.attrs["units"] in ("1", "mm h-1"):  # it is another quantity by now
        return data
    for name, fields in STANDARD_NAMES.items():
        if data.attrs.get("variable") in fields:
            return data.assign_attrs(exported_as=name)
    return data


def _draw(axes: Any, contents: list[str]) -> None:
    axes.set_axis_off()
    axes.text(0, 1, "\n".join(contents), va="top", size=style.small(), linespacing=1.5, transform=axes.transAxes)
