"""A sounding on a skew-T diagram, beside its hodograph."""

from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from ....runtime.core.align import in_units
from ....runtime.core.declare import operation
from ....runtime.core.kinds import Kind
from ....runtime.core.units import magnitude
from ....runtime.core.value import Item, Value
from ....runtime.core.wording import capitalised
from ....runtime.plot import drawing, style
from ....runtime.plot.drawing import Title, Width
from ....runtime.plot.layout import Drawing, Panel
from .soundings import Start, lifted, parcel, require_sounding

TOP = 100  # hPa
ISOBARS = (1000, 850, 700, 500, 400, 300, 250, 200, 150, TOP)
HODOGRAPH_LAYERS = {(0, 1): "#cc79a7", (1, 3): "#e69f00", (3, 6): "#56b4e9", (6, 10): "#0072b2"}  # km above ground
HOW_TO_READ = "Thin lines are dry and moist adiabats and mixing ratios. A full barb is 10 knots, and a pennant 50"


def _skew_t(value: Value[Kind], width: str) -> None:
    drawing.inches(width)
    drawing.check_panels(2 * len(value))
    for item in value:
        require_sounding(item.data)


@operation(gives=_skew_t, env="wrf")
def skew_t(value: Value, start: Start = "surface", title: Title = "", width: Width = "double") -> Drawing:
    """Draw each `sounding` with MetPy on a skew-T log-p diagram, with barbs, a lifted parcel and a hodograph."""
    import metpy.plots  # noqa: F401 (it registers the skewed axes)

    keys = drawing.telling_keys(value)
    panels = []
    for item in value:
        data = in_units(item.data.compute(), "degC")
        air = [Item(item.keys, data), _part(item, "dew_point"), _path_of_parcel(item, start)]
        wind = [_part(item, name) for name in ("eastward_wind", "northward_wind", "height")]
        draw = partial(_draw_skew_t, data=data, start=start)
        heading = drawing.title_of(item, keys)
        panels.append(Panel(draw, air, heading, 1.1, 3.2, "skewx", explanation=HOW_TO_READ))
        panels.append(Panel(partial(_draw_hodograph, data=data), wind, "Hodograph", 1, subject=wind[:2]))
    return Drawing(panels, title, width, 2)


def _part(item: Item[xr.DataArray], name: str) -> Item[xr.DataArray]:
    """Make an item of what a sounding carries, to be saved with the figure."""
    carried = item.data[name]
    data = item.data.copy(data=carried.values).assign_attrs(carried.attrs, long_name=name.replace("_", " "))
    return Item(item.keys, data)


def _path_of_parcel(item: Item[xr.DataArray], start: str) -> Item[xr.DataArray]:
    pressure, _, _, path = lifted(item.data, start)
    attrs = {"units": "degC", "long_name": f"temperature of the {start} parcel"}
    return Item(item.keys, xr.DataArray(path.m_as("degC"), {"level": pressure.m.round(2)}, "level", attrs=attrs))


def _knots(data: xr.DataArray) -> tuple[np.ndarray, np.ndarray]:
    knot = magnitude("1 knot", "m s-1")
    return data["eastward_wind"].values / knot, data["northward_wind"].values / knot


def _draw_skew_t(axes: Any, data: xr.DataArray, start: str) -> None:
    from matplotlib.figure import Figure
    from metpy.plots import SkewT
    from metpy.units import units

    diagram = SkewT(Figure())
    diagram.ax = axes  # MetPy makes axes of its own, and the page has laid out these
    pressure = data["level"].values
    warmest = 10 * np.ceil(data.values.max() / 10) + 15
    axes.set(yscale="log", ylim=(1050, TOP), xlim=(warmest - 85, warmest))
    axes.locator_params("x", nbins=10, steps=[1, 10])
    axes.set_yticks(ISOBARS, map(str, ISOBARS))
    axes.minorticks_off()
    axes.plot(data.values, pressure, color="#d7191c", label="Temperature")
    axes.plot(data["dew_point"].values, pressure, color="#1a9641", label="Dew point")
    _draw_parcel(diagram, data, start)
    guides = {"linewidths": style.rule(0.5), "alpha": 0.35}
    diagram.plot_dry_adiabats(units.Quantity(np.arange(-50, 201, 10), "degC"), **guides)
    diagram.plot_moist_adiabats(units.Quantity(np.arange(-20, 41, 5), "degC"), **guides)
    diagram.plot_mixing_lines(**guides)

    # The model's lowest levels lie too close for a barb each.
    wanted = np.geomspace(pressure[-1], 1.1 * TOP, 22)
    shown = np.unique(np.abs(np.log(pressure[:, None] / wanted)).argmin(axis=0))
    east, north = _knots(data)
    pen = {"length": 5, "linewidth": style.rule(0.8), "flip_barb": float(data["at_lat"]) < 0}
    diagram.plot_barbs(pressure[shown], east[shown], north[shown], xloc=0.93, **pen)
    axes.grid(True, color=style.ink(0.2), linewidth=style.rule(0.5))
    axes.set(xlabel="Temperature (°C)", ylabel="Pressure (hPa)")


def _draw_parcel(diagram: Any, data: xr.DataArray, start: str) -> None:
    pressure, temperature, dew_point, path = lifted(data, start)
    path = path.to("degC")
    axes = diagram.ax
    axes.plot(path.m, pressure.m, color=style.ink(), linewidth=style.line(0.7), label=f"{capitalised(start)} parcel")
    numbers = {name: round(float(parcel(data, quantity=name, start=start))) for name in ("cape", "cin", "lcl")}
    if numbers["cape"] > 0:
        diagram.shade_cape(pressure, temperature, path, alpha=0.2, linewidth=0, label="Parcel warmer than the air")
        diagram.shade_cin(pressure, temperature, path, dew_point, alpha=0.2, linewidth=0, label="Parcel colder")
    condensing = np.abs(pressure.m - numbers["lcl"]).argmin()
    dot = {"marker": "o", "linestyle": "", "markersize": style.marker(0.8), "color": style.ink()}
    axes.plot(path.m[condensing], pressure.m[condensing], label="Lifting condensation level", **dot)
    text = "CAPE {cape} J/kg\nCIN {cin} J/kg\nLCL {lcl} hPa".format(**numbers)
    box = {"facecolor": style.ink(0), "edgecolor": "none", "alpha": 0.85}
    axes.text(0.03, 0.03, text, transform=axes.transAxes, size=style.small(), bbox=box)


def _draw_hodograph(axes: Any, data: xr.DataArray) -> None:
    from metpy.plots import Hodograph

    height = data["height"].values[::-1] / 1000
    east, north = (component[::-1] for component in _knots(data))
    fastest = np.hypot(east, north)[: np.searchsorted(height, 10) + 1].max()
    step = 10 if fastest < 50 else 20
    diagram = Hodograph(axes, component_range=step * (fastest // step + 1))
    diagram.add_grid(step, color=style.ink(0.3), linewidth=style.rule(0.5))
    for (bottom, top), colour in HODOGRAPH_LAYERS.items():
        heights = [bottom, *height[(bottom < height) & (height < top)], top]
        layer = np.interp(heights, height, east, right=np.nan), np.interp(heights, height, north, right=np.nan)
        diagram.plot(*layer, color=colour, linewidth=style.line(1.3), label=f"{bottom} to {top} km above ground")
    axes.set(xlabel="Eastward wind (knots)", ylabel="Northward wind (knots)")
