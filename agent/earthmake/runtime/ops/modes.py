"""Empirical orthogonal functions, through eofs (Dawson 2016, J. Open Res. Softw. 4, e14)."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes
from ..core import series as records
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.grids import SPACE, space_dims
from ..core.kinds import Kind

Mode = Annotated[int, "which one, from 1 for that with the most variance"]
MIN_SHARE = 0.5


def _field(kind: Kind, mode: int) -> Kind:
    kind.require(*SPACE)
    records.require_record(kind, "An EOF", 5, 30)
    if others := sorted(kind.dims - {"time", *SPACE}):
        raise Declined(f"An EOF needs a field in time, and this has {listing(others)} too. Select one first.")
    if mode < 1:
        raise Declined(f"Modes count from 1, not {mode}.")
    return kind


def _solver(data: xr.DataArray, modes: int) -> tuple[Any, np.ndarray]:
    """Make the solver of the area-weighted anomalies, and those anomalies as (time, cell)."""
    from eofs.standard import Eof

    dims = space_dims(data)
    values = records.anomalies(data.transpose(*dims, "time")).reshape(-1, data.sizes["time"]).T
    area = data["area"].transpose(*dims).values.ravel()
    some, complete = np.isfinite(values).any(0), np.isfinite(values).all(0) & (area > 0)
    if min(complete.sum(), len(values) - 1) <= modes or not values[:, complete].any():
        raise Declined(f"Too few cells vary and have data at every time step for {modes} modes.")
    share = area[complete].sum() / area[some].sum()
    if share < MIN_SHARE:
        raise Declined(
            f"Only {share:.0%} of the area has data at every time step, so an EOF would be that of another region. "
            "Select a period or a region that is better covered, or take seasonal means first."
        )
    if share < 1:
        notes.warn(f"Cells that lack some time steps are left out of the EOF, which covers {share:.0%} of the area.")
    values[:, ~complete] = np.nan
    return Eof(values, weights=np.sqrt(area / area[complete].sum())), values


def _mode(data: xr.DataArray, mode: int) -> tuple[np.ndarray, np.ndarray]:
    """Compute a mode's pattern and its series of unit variance, with the sign rule applied."""
    solver, values = _solver(data, mode)
    series = solver.pcs(pcscaling=1, npcs=mode)[:, -1]
    pattern = series @ values / (series @ series)
    persistence = max(float(records.lag1(series)), 0) ** 2
    variances = solver.eigenvalues(mode + 1)
    error = variances[mode - 1] * np.sqrt(2 / len(series) * (1 + persistence) / (1 - persistence))
    if np.abs(np.delete(variances, mode - 1) - variances[mode - 1]).min() < error:
        notes.warn(f"EOF {mode} is not distinct from its neighbour by North's rule, so its pattern may be a mixture.")
    sign = -1 if np.nansum(data["area"].transpose(*space_dims(data)).values.ravel() * pattern**3) < 0 else 1
    return sign * pattern, sign * series


def _pattern(kind: Kind, mode: int) -> Kind:
    name = f"EOF {mode} of {kind.name}"
    return _field(kind, mode).without("time").but(units=records.difference_units(kind), difference=True, name=name)


@operation(gives=_pattern, env="statistics")
def eof(data: xr.DataArray, mode: Mode = 1) -> xr.DataArray:
    """Compute an EOF's pattern: the anomalies that go with one standard deviation of its principal component.

    Anomalies are from the mean of each calendar month, and weigh as the root of their cell's area. The sign makes
    the strongest centre positive: the area-weighted sum of the pattern's cubes is above zero.
    """
    template = data.isel(time=0, drop=True).transpose(*space_dims(data))
    return template.copy(data=_mode(data, mode)[0].reshape(template.shape))


def _component(kind: Kind, mode: int) -> Kind:
    return _field(kind, mode).without(*SPACE).but(units="1", difference=True, name=f"PC {mode} of {kind.name}")


@operation(gives=_component, env="statistics")
def principal_component(data: xr.DataArray, mode: Mode = 1) -> xr.DataArray:
    """Compute the time series of an `eof`, with the same sign and a standard deviation of 1."""
    return data.isel(dict.fromkeys(space_dims(data), 0), drop=True).copy(data=_mode(data, mode)[1])


def _explained(kind: Kind, modes: int) -> Kind:
    flat = _field(kind, modes).without("time", *SPACE)
    return flat.but(dims=frozenset({"mode"}), units="%", difference=False, name="explained variance")


@operation(gives=_explained, env="statistics")
def explained_variance(data: xr.DataArray, modes: Annotated[int, "how many, from the first"] = 3) -> xr.DataArray:
    """Compute the share of the area-weighted variance that each leading `eof` holds."""
    shares = 100 * _solver(data, modes)[0].varianceFraction(modes)
    return xr.DataArray(shares, coords={"mode": np.arange(1, modes + 1)}, attrs={"variable": "share"})
