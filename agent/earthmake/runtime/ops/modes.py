"""Empirical orthogonal functions, through eofs (Dawson 2016, J. Open Res. Softw. 4, e14)."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ..core import notes
from ..core import series as records
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.grids import SPACE, on_cells, space_dims
from ..core.kinds import Kind

Mode = Annotated[int, "which one, from 1 for that with the most variance"]
MIN_SHARE = 0.5  # of the area with any data, which must have them at every step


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
    some = np.isfinite(values).any(0)
    complete = np.isfinite(values).all(0) & (area > 0)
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
    pattern = series @ values / (series @ series)  # by regression, so that it is free of the weights
    _warn_if_degenerate(solver.eigenvalues(mode + 1), mode, series)
    area = on_cells(data, "area").ravel()
    sign = -1 if np.nansum(area * pattern**3) < 0 else 1
    return sign * pattern, sign * series


def _warn_if_degenerate(variances: np.ndarray, mode: int, series: np.ndarray) -> None:
    """Apply the rule of North et al. (1982): an eigenvalue's sampling error is √(2 / n) of it, for an effective n."""
    persistence = records.persistence(series) ** 2  # that of the squares, whose mean a variance is
    variance = variances[mode - 1]
    error = variance * np.sqrt(2 / records.effective_size(len(series), persistence))
    if np.abs(np.delete(variances, mode - 1) - variance).min() < error:
        notes.warn(f"EOF {mode} is not distinct from its neighbour by North's rule, so its pattern may be a mixture.")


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
    pattern, _ = _mode(data, mode)
    return template.copy(data=pattern.reshape(template.shape))


def _component(kind: Kind, mode: int) -> Kind:
    return _field(kind, mode).without(*SPACE).but(units="1", difference=True, name=f"PC {mode} of {kind.name}")


@operation(gives=_component, env="statistics")
def principal_component(data: xr.DataArray, mode: Mode = 1) -> xr.DataArray:
    """Compute the time series of an `eof`, with the same sign and a standard deviation of 1."""
    _, series = _mode(data, mode)
    return data.isel(dict.fromkeys(space_dims(data), 0), drop=True).copy(data=series)


def _explained(kind: Kind, modes: int) -> Kind:
    flat = _field(kind, modes).without("time", *SPACE)
    return flat.but(dims=frozenset({"mode"}), units="%", difference=False, name="explained variance")


@operation(gives=_explained, env="statistics")
def explained_variance(data: xr.DataArray, modes: Annotated[int, "how many, from the first"] = 3) -> xr.DataArray:
    """Compute the share of the area-weighted variance that each leading `eof` holds."""
    solver, _ = _solver(data, modes)
    shares = 100 * solver.varianceFraction(modes)
    return xr.DataArray(shares, coords={"mode": np.arange(1, modes + 1)}, attrs={"variable": "share"})
