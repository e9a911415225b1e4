"""What is measured on best tracks, and a best track at the times of a run."""

from datetime import timedelta
from typing import Annotated

import numpy as np
import xarray as xr

from ....runtime.core import timeaxis, units
from ....runtime.core.align import in_units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.kinds import Kind
from ....runtime.geo.tracks import places, require_track
from ..output.places import track_of

GALE = 34  # knots, from which a cyclone is a storm
LONGEST_GAP = 12  # hours between two fixes, across which a track is still interpolated
NO_STAGES = (
    "The file does not say when a storm was tropical, so its extratropical stage would count too. Give HURDAT2, ATCF, "
    "or IBTrACS with its column NATURE."
)


def _require_winds(kind: Kind) -> None:
    kind.require("time")
    if kind.variable != "wind":
        raise Declined("It needs the wind of a `best_track`.")
    if kind.stored and "tropical" not in kind.stored:
        raise Declined(NO_STAGES)


def _tropical_knots(data: xr.DataArray) -> np.ndarray:
    """Give the wind while a storm is tropical or subtropical, and zero at other times."""
    if "tropical" not in data.coords or data["tropical"].isnull().all():
        raise Declined(NO_STAGES)
    return np.where(data["tropical"].values == 1, np.nan_to_num(in_units(data, "knot").values), 0)


def _energy(kind: Kind) -> Kind:
    _require_winds(kind)
    return Kind(frozenset(), "1e4 knot2", "accumulated cyclone energy")


@operation(gives=_energy)
def cyclone_energy(data: xr.DataArray) -> xr.DataArray:
    """Compute a best track's accumulated cyclone energy (ACE).

    It is the sum of the squared wind in knots at 00, 06, 12 and 18 UTC, while the storm is tropical or subtropical and
    has 34 knots or more, in units of 10^4 (Bell et al. 2000).
    """
    wind = _tropical_knots(data)
    is_synoptic = np.array([time.hour % 6 == 0 and time.minute == 0 for time in data["time"].values])
    return xr.DataArray((wind[is_synoptic & (wind >= GALE)] ** 2).sum() / 1e4)


def _total(kinds: list[Kind]) -> Kind:
    if any(kind.dims or kind.units != kinds[0].units for kind in kinds):
        raise Declined("It adds up one number of each storm, such as that from `cyclone_energy`.")
    return kinds[0].but(period=None)


@operation(gives=_total)
def storm_sum(items: list[xr.DataArray]) -> xr.DataArray:
    """Add up a number of each storm, as a reduction `over: track`."""
    return xr.DataArray(sum(float(data) for data in items))


def _count(kinds: list[Kind], reaching: str) -> Kind:
    for kind in kinds:
        _require_winds(kind)
    return Kind(frozenset(), "1", f"storms that reach {units.magnitude(reaching, 'knot'):.0f} knots")


@operation(gives=_count)
def storm_count(
    items: list[xr.DataArray],
    reaching: Annotated[str, "34 knot for a storm, 64 knot for a hurricane, 96 knot for a major one"] = "34 knot",
) -> xr.DataArray:
    """Count the storms that reach a wind while they are tropical or subtropical, as a reduction `over: track`."""
    peaks = np.array([_tropical_knots(data).max() for data in items])
    return xr.DataArray(float((peaks >= units.magnitude(reaching, "knot") - 1e-6).sum()))


def _running_change(kind: Kind, within: str) -> Kind:
    kind.require("time")
    if kind.dims != {"time"} or kind.frequency != timeaxis.INSTANT or units.magnitude(within, "min") < 1:
        raise Declined("It takes a track or another series of instants, and a time such as 24 h.")
    return kind.but(name=f"change of the {kind.name} in {within}", variable="", difference=True)


@operation(gives=_running_change, keeps_statistics=True)
def running_change(data: xr.DataArray, within: Annotated[str, "the time that it spans"] = "24 h") -> xr.DataArray:
    """Subtract from each value the one that lies a given time before it. Nothing is interpolated."""
    span = timedelta(minutes=round(units.magnitude(within, "min")))
    known = dict(zip(data["time"].values, data.values, strict=True))
    earlier = [known.get(time - span, np.nan) for time in data["time"].values]
    return data.copy(data=data.values - earlier).assign_attrs(reason=f"There are no two values {within} apart.")


def _observed(kind: Kind, best: Kind) -> Kind:
    for name, track in {"from": kind, "best": best}.items():
        track.require("time")
        require_track(track, name)
    if kind.period and best.period and not kind.period.overlaps(best.period):
        raise Declined(f"The best track covers {best.period}, and the run {kind.period}.")
    return kind.but(units=best.units, name=f"{best.name} of the best track", difference=best.difference)


@operation(gives=_observed, keeps_statistics=True, acts="selects")
def observed_track(data: xr.DataArray, best: Annotated[xr.DataArray, "one storm's `best_track`"]) -> xr.DataArray:
    """Interpolate a best track linearly to the times of a run's track, for `track_deviation` and `paired`."""
    start = best["time"].values[0]
    fixes, wanted = timeaxis.hours(best, start), timeaxis.hours(data, start)
    lat, lon = places(best)
    known = np.isfinite(lat)
    if not known.any():
        return track_of(data, *np.full((3, len(wanted)), np.nan)).assign_attrs(reason=best.attrs["reason"])
    fixes = fixes[known]
    columns = [best.values[known], lat[known], np.unwrap(lon[known], period=360)]
    values, lat, lon = (np.interp(wanted, fixes, column, np.nan, np.nan) for column in columns)
    before = fixes[np.maximum(np.searchsorted(fixes, wanted, "right") - 1, 0)]
    after = fixes[np.minimum(np.searchsorted(fixes, wanted), len(fixes) - 1)]
    track = track_of(data, np.where(after - before <= LONGEST_GAP, values, np.nan), lat, (lon + 180) % 360 - 180)
    return track.assign_attrs(reason=data.attrs.get("reason", "The best track has no fix near that time."))
