"""A field of WRF output at a point, along a line, and around a storm."""

from typing import Annotated, Any

import numpy as np
import xarray as xr

from ....runtime.core import notes
from ....runtime.core.align import joint_kind
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.grids import extent
from ....runtime.core.kinds import Kind
from ....runtime.geo import bearings, sphere, tracks
from ....runtime.ops.parameters import check_fraction
from ..output import places

Place = dict[str, float]
Centre = Annotated[xr.DataArray, "a step from `storm_centre`, at the same times"]
SIDES = {0.0: "north", 90.0: "east", 180.0: "south", 270.0: "west"}
ALONG_GRID = ("ua", "va", "U", "V")  # winds along the grid's axes
AZIMUTHS = np.radians(np.arange(0, 360, 5))


def _place(name: str, place: Place, kind: Kind | None = None) -> tuple[float, float]:
    if set(place) != {"lat", "lon"} or abs(place["lat"]) > 90 or abs(place["lon"]) > 360:
        raise Declined(f"`{name}` is a place such as {{lat: 20.5, lon: 127}}.")
    lat, lon = place["lat"], place["lon"]
    if kind and kind.grid:  # the checker knows only the box around the grid, so it allows a degree more
        box = kind.grid.box
        if not (box.south - 1 <= lat <= box.north + 1 and (lon - box.west + 1) % 360 <= box.east - box.west + 2):
            raise Declined(f"{sphere.in_words(lat, lon)} lies outside the domain, which is within {box}.")
    return lat, lon


def _inside(field: xr.DataArray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Sample the field at places that a plan named, all of which must be on the grid."""
    rows, _ = bearings.indices_of(*places.positions(field), lat, lon)
    outside = np.isnan(rows)
    if outside.any():
        first = sphere.in_words(lat[outside][0], lon[outside][0])
        raise Declined(f"{first} lies outside the domain, which is within {extent(field)}.")
    return places.sampled(field, lat, lon)


def _point(kind: Kind, lat: float, lon: float) -> Kind:
    if "x" not in kind.dims:
        raise Declined("It needs a curvilinear grid, such as WRF's. `at_points` takes the cell of a place on any grid.")
    place = _place("lat, lon", {"lat": lat, "lon": lon}, kind)
    return kind.without("y", "x").but(name=f"{kind.name} at {sphere.in_words(*place)}")


@operation(gives=_point, version=2, acts="averages")
def at_point(
    data: xr.DataArray, lat: Annotated[float, "degrees north"], lon: Annotated[float, "degrees east"]
) -> xr.DataArray:
    """Interpolate a field on a curvilinear grid, such as WRF's, bilinearly to a place inside it."""
    return places.at_each_time(data, lambda field, _: _inside(field, np.array([lat]), np.array([lon]))[..., 0], {})


def _around(kind: Kind, centre: Kind, name: str = "centre") -> Kind:
    kind.require("x")
    tracks.require_track(centre, name)
    if ("time" in kind.dims) != ("time" in centre.dims):
        raise Declined(f"The field and `{name}` must both be in time, or both be a `snapshot`.")
    return joint_kind(kind, centre).without("y", "x")


def _section(kind: Kind, start: Place | None, end: Place | None, through: Kind | None, length: str) -> Kind:
    kind.require("x")
    if through is not None and start is None and end is None:
        places.kilometres("length", length)
        kind = _around(kind, through, "through")
    elif through is None and start is not None and end is not None:
        if not 1 < sphere.distance(*_place("start", start, kind), *_place("end", end, kind)) < 2e7:
            raise Declined("`start` and `end` must be two places, and not opposite each other on the globe.")
        kind = kind.without("y", "x")
    else:
        raise Declined("It needs either `start` and `end`, or `through`.")
    return kind.but(dims=kind.dims | {"distance"})


@operation(gives=_section, version=2, keeps_statistics=True, acts="averages")
def cross_section(
    data: xr.DataArray,
    start: Annotated[Place | None, "{lat: 20, lon: 122}"] = None,
    end: Annotated[Place | None, "the other end"] = None,
    through: Annotated[xr.DataArray | None, "in place of both, a step with a position, as from `area_max`"] = None,
    bearing: Annotated[float, "with `through`: the direction in degrees from north; 90 runs west to east"] = 90,
    length: Annotated[str, "with `through`: the whole length"] = "400 km",
) -> xr.DataArray:
    """Interpolate a field bilinearly along a great circle, at about the grid's spacing.

    Give `getvar` its `levels` for a vertical section. Ends outside the domain are declined. A section `through` a
    position has no value where it leaves the domain.
    """
    data = _plain(data)
    if through is None:
        first, last = _place("start", start or {}), _place("end", end or {})
        east, north = bearings.offset(*first, *last)
        along = _steps(data, np.hypot(east, north) / 1000)
        line = bearings.moved(*first, east * along / along[-1], north * along / along[-1])
        label = f"Distance from {sphere.in_words(*first)} towards {sphere.in_words(*last)}"
        return places.at_each_time(data, lambda field, _: _inside(field, *line), _axis("distance", along, label))
    places.require_same_times(data, through)
    lat, lon = tracks.places(through)
    angle = np.radians(bearing)
    half = _steps(data, places.kilometres("length", length) / 2)
    along = np.append(-half[:0:-1], half)

    def cut(field: xr.DataArray, step: Any) -> np.ndarray:
        east, north = 1000 * along * np.sin(angle), 1000 * along * np.cos(angle)
        return places.sampled(field, *bearings.moved(lat[step], lon[step], east, north))

    side = SIDES.get(bearing % 360, f"towards {bearing:g}°")
    return places.at_each_time(data, cut, _axis("distance", along, f"Distance {side} of the centre"))


def _azimuthal(kind: Kind, centre: Kind, radius: str, coverage: float) -> Kind:
    places.kilometres("radius", radius)
    check_fraction("coverage", coverage)
    kind = _around(kind, centre)
    return kind.but(dims=kind.dims | {"radius"}, name=f"azimuthal mean {kind.name}")


@operation(gives=_azimuthal, version=2, keeps_statistics=True, acts="averages")
def azimuthal_mean(
    data: xr.DataArray,
    centre: Centre,
    radius: Annotated[str, "the largest"] = "300 km",
    coverage: Annotated[float, "least fraction of a circle that must have data, else its mean is missing"] = 0.9,
) -> xr.DataArray:
    """Average on circles around the storm's centre, from bilinear values every 5°, at about the grid's spacing."""
    return _on_circles(data, centre, _steps(data, places.kilometres("radius", radius)), coverage)


def _warm_core(kind: Kind, centre: Kind, radius: str, environment: str) -> Kind:
    if places.kilometres("environment", environment) < places.kilometres("radius", radius):
        raise Declined("The `environment` lies at the `radius` or beyond it.")
    return _azimuthal(kind, centre, radius, 1).but(difference=True, name=f"{kind.name} anomaly")


@operation(gives=_warm_core, keeps_statistics=True, acts="computes")
def warm_core(
    data: xr.DataArray,
    centre: Centre,
    radius: Annotated[str, "the largest that is shown"] = "300 km",
    environment: Annotated[str, "the radius of the circle that stands for the surroundings"] = "400 km",
) -> xr.DataArray:
    """Subtract from the azimuthal mean of temperature that on a far circle at the same level and time.

    Its size and height depend on that reference (Stern and Nolan 2012). Nine tenths of a circle must have data.
    """
    radii = np.append(_steps(data, places.kilometres("radius", radius)), places.kilometres("environment", environment))
    means = _on_circles(data, centre, radii, 0.9)
    return means.isel(radius=slice(-1)).copy(data=means.values[..., :-1] - means.values[..., -1:])


def _steering(kind: Kind, centre: Kind, radius: str) -> Kind:
    places.kilometres("radius", radius)
    if kind.level_units != "hPa" or len(kind.levels) < 2:
        raise Declined("It needs a wind on two pressure levels or more, such as umet from 850 to 200 hPa.")
    if kind.variable in ALONG_GRID:
        raise Declined("It needs a wind that points east or north: umet or vmet.")
    name = f"steering flow, {kind.name} at {kind.levels[-1]:g} to {kind.levels[0]:g} hPa"
    return _around(kind, centre).without("level").but(name=name)


@operation(gives=_steering, keeps_statistics=True, acts="computes")
def steering_flow(
    data: xr.DataArray, centre: Centre, radius: Annotated[str, "of the disc around the centre"] = "400 km"
) -> xr.DataArray:
    """Average a wind component over a disc around the storm and over its pressure levels, by area and by mass.

    A point outside the domain or under the ground is left out with the one opposite, so that the symmetric vortex
    still cancels. Three fifths of every circle must be left.
    """
    radii = _steps(data, places.kilometres("radius", radius))
    means = _on_circles(data, centre, radii, 0.6, paired=True)
    disc = (means * means["radius"]).integrate("radius") / np.trapezoid(radii, radii)
    flow: xr.DataArray = disc.integrate("level") / float(np.ptp(data["level"].values))
    return flow.assign_attrs(means.attrs)


def _on_circles(
    data: xr.DataArray, centre: xr.DataArray, radii: np.ndarray, coverage: float, paired: bool = False
) -> xr.DataArray:
    places.require_same_times(data, centre)
    lat, lon = tracks.places(centre)
    east, north = np.outer(1000 * radii, np.sin(AZIMUTHS)), np.outer(1000 * radii, np.cos(AZIMUTHS))

    def mean(field: xr.DataArray, step: Any) -> np.ndarray:
        values = places.sampled(field, *bearings.moved(lat[step], lon[step], east, north))
        if paired:
            values = (values + np.roll(values, len(AZIMUTHS) // 2, axis=-1)) / 2
        count = np.isfinite(values).sum(-1)
        enough = count >= max(coverage * len(AZIMUTHS), 1)
        return np.where(enough, np.nansum(values, -1) / np.maximum(count, 1), np.nan)

    means = places.at_each_time(_plain(data), mean, _axis("radius", radii, "Distance from the centre"))
    if np.isnan(lat).any() or not means.isnull().any():
        return means  # the centre has its own reason
    reason = f"Circles within {radii[-1]:g} km of the centre leave the domain or meet the ground."
    notes.note(f"{reason} There the {data.attrs['long_name']} has no mean.")
    return means.assign_attrs(reason=reason)


def _plain(data: xr.DataArray) -> xr.DataArray:
    """Drop the intervals and tests of a field, which do not hold for its means."""
    return data.drop_vars(["low", "high", "p"], errors="ignore")


def _steps(data: xr.DataArray, length: float) -> np.ndarray:
    """Step from 0 to the length in km. The nominal spacing, unlike the true one, is the same in every member."""
    count = int(np.ceil(length * 1000 / places.nominal_spacing(data)))
    return np.linspace(0, length, min(count, 2000) + 1)


def _axis(dim: str, values: np.ndarray, label: str) -> dict[str, Any]:
    return {dim: (dim, values.round(3), {"units": "km", "long_name": label})}
