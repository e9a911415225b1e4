"""The heat budget of the ocean's surface layer."""

from typing import Annotated

import numpy as np
import xarray as xr

from ..core import notes, timeaxis, units
from ..core.align import aligned, in_units, joint_kind
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import EARTH_RADIUS
from ..core.kinds import Kind
from ..geo import depths

TERMS = ("tendency", "surface flux", "zonal advection", "meridional advection", "vertical advection", "residual")


def _budget(kind: Kind, u: Kind, v: Kind, flux: Kind, w: Kind | None, depth: str) -> Kind:
    depths.layer(kind, "0 m", depth)
    depths.require_temperature(kind)
    kind.require("time")
    if not {"lat", "lon"} <= kind.dims:
        raise Declined("It needs a grid of latitudes and longitudes. Put `regrid` before it.")
    if kind.frequency not in ("mon", "day") or kind.season:
        raise Declined("A heat budget needs every month, or every day, of its period.")
    for name, other, wanted in (("u", u, "m s-1"), ("v", v, "m s-1"), ("w", w, "m s-1"), ("flux", flux, "W m-2")):
        if other is None:
            continue
        if other.dims != (kind.dims - {"level"} if name == "flux" else kind.dims):
            raise Declined(f"`{name}` has the dimensions {sorted(other.dims)}, which do not fit the temperature's.")
        if kind.difference or other.difference:
            raise Declined("A heat budget needs absolute values. Take anomalies of its terms afterwards.")
        units.conversion(other.units or wanted, wanted)
        joint_kind(kind, other.without("level") if name == "w" else other)
    budget = kind.without("level")
    return budget.but(dims=budget.dims | {"term"}, units="K/month", difference=True, name="temperature tendency")


def _gradient(data: xr.DataArray, dim: str, position: np.ndarray) -> xr.DataArray:
    """Take centred differences, and one-sided ones at an edge or a coast."""
    if len(position) < 2:
        raise Declined(f"A heat budget needs at least two values of {dim}.")
    step = xr.Variable(dim, np.append(np.diff(position), np.nan))
    ahead = (data.shift({dim: -1}) - data) / step
    behind = ahead.shift({dim: 1})
    centred = (data.shift({dim: -1}) - data.shift({dim: 1})) / (step + step.shift({dim: 1}))
    return centred.fillna(ahead).fillna(behind)


def _on_levels(w: xr.DataArray, levels: np.ndarray) -> xr.DataArray:
    """Interpolate vertical velocity linearly between its own levels, and to zero at the surface."""
    given = w["level"].values
    if given[-1] < levels[-1]:
        raise Declined(f"`w` ends at {given[-1]:g} m, above the base of the layer.")
    place = np.interp(levels, given, np.arange(len(given)))
    bare = w.drop_vars([name for name, coord in w.coords.items() if "level" in coord.dims])
    above = bare.isel(level=np.floor(place).astype(int))
    below = bare.isel(level=np.ceil(place).astype(int))
    between = above + (below - above) * xr.Variable("level", place % 1)
    taper = np.minimum(levels / given[0], 1) if given[0] > 0 else np.ones(len(levels))
    return (between * xr.Variable("level", taper)).assign_coords(level=levels)


@operation(gives=_budget)
def heat_budget(
    data: xr.DataArray,
    u: Annotated[xr.DataArray, "the step with the eastward velocity, uo"],
    v: Annotated[xr.DataArray, "the step with the northward velocity, vo"],
    flux: Annotated[xr.DataArray, "the step with the net downward heat flux at the surface, hfds"],
    w: Annotated[xr.DataArray | None, "the step with the upward velocity, wo; else it follows from u and v"] = None,
    depth: Annotated[str, "the fixed depth of the mixed layer"] = "50 m",
) -> xr.DataArray:
    """Compute each `term` of dT/dt = Q / (rho c H) - u dT/dx - v dT/dy - w dT/dz + residual.

    Each is taken on every level by centred differences, and averaged through the layer by thickness. All inputs
    share one grid of latitudes and longitudes. The residual holds mixing, eddies within a time step, and sunlight
    that passes through the layer. A cell has all terms or none.
    """
    base = units.magnitude(depth, "m")
    metres = depths.thickness(data, 0, base)
    count = int(np.count_nonzero(metres.values))
    metres = metres[:count]
    layer = {"level": slice(count)}
    with_level_below = in_units(data, "degC").isel(level=slice(count + 1))  # for the gradient at the layer's base
    temperature = with_level_below.isel(layer)
    east = aligned(data, in_units(u, "m s-1"))[1].isel(layer)
    north = aligned(data, in_units(v, "m s-1"))[1].isel(layer)
    cosine = xr.Variable("lat", np.cos(np.radians(data["lat"].values)))
    x = EARTH_RADIUS * np.radians(data["lon"].values)  # metres at the equator, so each d/dx is divided by the cosine
    y = EARTH_RADIUS * np.radians(data["lat"].values)
    if w is None:
        notes.note("The vertical velocity is not given. It is summed from the divergence of the currents.")
        divergence = (_gradient(east, "lon", x) + _gradient(north * cosine, "lat", y)) / cosine
        up = _upwelling(divergence, data)
    else:
        on_levels = _on_levels(in_units(w, "m s-1"), temperature["level"].values)
        up = aligned(temperature, on_levels.assign_attrs(w.attrs))[1]

    def layer_mean(field: xr.DataArray) -> xr.DataArray:
        return (field * metres).sum("level", skipna=False) / float(metres.sum())

    seconds = timeaxis.decimal_years(data) * units.magnitude("1 year", "s")
    tendency = _gradient(layer_mean(temperature), "time", seconds)
    surface = aligned(data, in_units(flux, "W m-2"))[1] / depths.HEAT_CAPACITY / base
    zonal = layer_mean(-_gradient(temperature, "lon", x) * east / cosine)
    meridional = layer_mean(-_gradient(temperature, "lat", y) * north)
    # Depth runs downwards and the velocity upwards, so this term has no minus sign.
    vertical = layer_mean(_gradient(with_level_below, "level", with_level_below["level"].values).isel(layer) * up)
    residual = tendency - surface - zonal - meridional - vertical

    terms = (tendency, surface, zonal, meridional, vertical, residual)
    stack = xr.Variable.concat([term.variable.transpose(*residual.dims) for term in terms], "term")
    budget = xr.DataArray(stack, coords={**residual.coords, "term": list(TERMS)}).where(residual.notnull())
    return (budget * units.magnitude("1 month", "s")).transpose("time", "term", ...)


def _upwelling(divergence: xr.DataArray, data: xr.DataArray) -> xr.DataArray:
    """Sum the divergence from the surface down to each level's centre: what flows out above must rise from below."""
    count = divergence.sizes["level"]
    tops, bottoms = depths.edges(data)
    thickness = xr.Variable("level", (bottoms - tops)[:count])
    below_centre = xr.Variable("level", (bottoms - data["level"].values)[:count])
    return (divergence * thickness).cumsum("level", skipna=False) - divergence * below_centre
