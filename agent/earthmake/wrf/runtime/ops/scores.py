"""Scores of a run that is paired with a reference. Cells weigh by their area, and all times and stations alike."""

from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, timeaxis, units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined
from ....runtime.core.grids import SPACE
from ....runtime.core.kinds import Kind
from ..output.places import spacing

CALM = 1.0  # m/s, below which a wind has no direction to speak of
NAMES = {
    "bias": "bias",
    "mae": "mean absolute error",
    "rmse": "RMSE",
    "correlation": "correlation",
    "vector_rmse": "vector RMSE",
    "speed_bias": "speed bias",
    "speed_rmse": "speed RMSE",
    "speed_correlation": "speed correlation",
    "direction_bias": "direction bias",
    "direction_mae": "mean absolute direction error",
    "ets": "equitable threat score",
    "csi": "threat score",
    "pod": "probability of detection",
    "far": "false alarm ratio",
    "frequency_bias": "frequency bias",
}
By = Annotated[
    Literal["time", "lead_time", "cell"] | None,
    "a score for each: `time` for `series`, `lead_time` for findings, `cell` for `map`. By default one for all.",
]
Threshold = Annotated[str, "an event is a value of this or more: 1 mm"]


def _scored(kind: Kind, by: str | None, name: str) -> Kind:
    if "side" not in kind.dims:
        raise Declined("It needs a run beside its reference. Put `paired` or `paired_at_stations` before it.")
    if by:
        kind.require("x" if by == "cell" else "time")
    if by == "cell":
        return kind.without("side", "time").but(name=name)
    kind = kind.without("side", "point", *SPACE).but(name=name)
    if by == "time":
        return kind
    return kind.without("time").but(dims=frozenset({"lead_time"} if by else ()))


def _mean(values: xr.DataArray, by: str | None) -> xr.DataArray:
    """Average over all but what the score is `by`. Missing values count for nothing."""
    kept = {None: (), "cell": ("y", "x"), "time": ("time",), "lead_time": ("time",)}[by]
    weights = xr.DataArray(1.0)
    if "area" in values.coords and by != "cell":
        weights = values["area"].fillna(0)
    return values.weighted(weights.reset_coords(drop=True)).mean([dim for dim in values.dims if dim not in kept])


def _labelled(score: xr.DataArray, values: xr.DataArray, by: str | None, reason: str = "") -> xr.DataArray:
    """Add how many `values` a score rests on, and why it may have none although they are there."""
    count = values.notnull().sum([dim for dim in values.dims if dim not in score.dims])
    score = score.drop_vars("side", errors="ignore").drop_attrs(deep=False)
    if reason and count.any():
        score.attrs["reason"] = reason
    if by != "cell":
        score = score.assign_coords(n=count.variable).assign_attrs(counted="pair")
    if by != "lead_time":
        return score
    leads = [f"+{hours:g} h" for hours in timeaxis.hours(values).round(2)]
    score = score.drop_vars(["time", "days"]).rename(time="lead_time").assign_coords(lead_time=leads)
    return score.isel(lead_time=count.values > 0) if count.any() else score


def _sides(pair: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray]:
    pair = pair.astype(float).compute()
    return pair.isel(side=0, drop=True), pair.isel(side=1, drop=True)


def _of_errors(errors: xr.DataArray, score: str, by: str | None) -> xr.DataArray:
    """Take the mean, the mean size or the root mean square, by the end of the score's name."""
    if score.endswith("rmse"):
        return _mean(errors**2, by) ** 0.5
    return _mean(abs(errors) if score.endswith("mae") else errors, by)


def _as_error(kind: Kind, score: str) -> Kind:
    if score.endswith("correlation"):
        return kind.but(units="1", difference=True)
    is_signed = score.endswith("bias")
    return kind.but(difference=True, net=is_signed, spread=not is_signed)


def _error_score(kind: Kind, score: str, by: str | None) -> Kind:
    if kind.difference and kind.dims == {"time"} and score != "correlation":  # errors already, as those of a track
        kind = kind.but(dims=kind.dims | {"side"})
    return _as_error(_scored(kind, by, f"{NAMES[score]} of the {kind.name}"), score)


@operation(gives=_error_score)
def error_score(
    data: xr.DataArray, score: Annotated[Literal["bias", "mae", "rmse", "correlation"], "which score"], by: By = None
) -> xr.DataArray:
    """Score the run against its reference: the mean, mean size or root mean square of their difference, or Pearson's r.

    It takes a pair, or a series of errors such as that from `track_deviation`. Cells weigh by their area.
    """
    if "side" not in data.dims:
        return _labelled(_of_errors(data, score, by), data, by)
    run, reference = _sides(data)
    if score != "correlation":
        return _labelled(_of_errors(run - reference, score, by), run, by)
    return _correlation(run, reference, by)


def _correlation(run: xr.DataArray, reference: xr.DataArray, by: str | None) -> xr.DataArray:
    ours, theirs = run - _mean(run, by), reference - _mean(reference, by)
    spread = (_mean(ours**2, by) * _mean(theirs**2, by)) ** 0.5
    has_three = run.count([dim for dim in run.dims if dim not in spread.dims]) >= 3
    correlation = _mean(ours * theirs, by) / spread.where((spread > 1e-12) & has_three)
    return _labelled(correlation, run, by, "A correlation needs three pairs or more that vary.")


def _wind_score(kind: Kind, northward: Kind, score: str, by: str | None) -> Kind:
    if kind.variable not in ("umet", "umet10") or northward.variable != kind.variable.replace("u", "v"):
        raise Declined("It takes the pair of `umet10` or `umet`, and that of `vmet10` or `vmet` as `northward`.")
    if northward.dims != kind.dims:
        raise Declined("The two components were not paired in the same way.")
    scored = _scored(kind, by, f"{NAMES[score]} of the {kind.name.replace('eastward ', '')}").but(variable="")
    if score.startswith("direction"):
        scored = scored.but(units="degree")
    return _as_error(scored, score)


@operation(gives=_wind_score)
def wind_score(
    data: xr.DataArray,
    northward: Annotated[xr.DataArray, "the pair of the northward wind, where the input is that of the eastward"],
    score: Annotated[
        Literal["vector_rmse", "speed_bias", "speed_rmse", "speed_correlation", "direction_bias", "direction_mae"],
        "which score",
    ] = "vector_rmse",
    by: By = None,
) -> xr.DataArray:
    """Score the wind as a vector.

    The vector RMSE is the root of the mean of du^2 + dv^2. A direction's error is taken the shorter way round, is
    positive where the run's wind is turned clockwise, and counts only where both winds have 1 m/s or more.
    """
    u, observed_u = _sides(data)
    v, observed_v = _sides(northward)
    # As complex numbers, a wind's speed is its size, and the turn between two winds the angle of their ratio.
    run, reference = u + 1j * v.variable, observed_u + 1j * observed_v.variable
    if score == "speed_correlation":
        return _correlation(abs(run).assign_attrs(data.attrs), abs(reference), by)
    if score == "vector_rmse":
        errors = abs(run - reference)
    elif score.startswith("speed"):
        errors = abs(run) - abs(reference)
    else:
        turn = np.angle(reference.values * run.values.conj(), deg=True)
        errors = u.copy(data=turn).where((abs(run) >= CALM) & (abs(reference) >= CALM))
    errors = errors.assign_attrs(data.attrs)
    result = _labelled(_of_errors(errors, score, by), errors, by)
    if u.count() > errors.count():
        result.attrs["reason"] = "The wind is calm."
    return result


def _of_events(kind: Kind, threshold: str, by: str | None, name: str) -> Kind:
    if kind.units:
        units.magnitude(threshold, kind.units)
    return _scored(kind, by, f"{name} for {kind.name} of {threshold} or more").but(units="1", difference=False)


def _events(pair: xr.DataArray, threshold: str) -> list[xr.DataArray]:
    """Give 1 where each side reaches the threshold and 0 where not. The slack is for amounts in single precision."""
    limit = units.magnitude(threshold, pair.attrs["units"])
    limit -= 1e-6 * abs(limit)
    return [(side >= limit).where(side.notnull()).assign_attrs(pair.attrs) for side in _sides(pair)]


def _threshold_score(kind: Kind, threshold: str, score: str, by: str | None) -> Kind:
    return _of_events(kind, threshold, by, NAMES[score])


@operation(gives=_threshold_score)
def threshold_score(
    data: xr.DataArray,
    threshold: Threshold,
    score: Annotated[Literal["ets", "csi", "pod", "far", "frequency_bias"], "which score"] = "ets",
    by: By = None,
) -> xr.DataArray:
    """Score the events at or above a threshold by their hits, misses and false alarms (Wilks 2011, section 8.2).

    The equitable threat score `ets` takes the hits that chance would give out of the threat score `csi`.
    """
    run, reference = _events(data, threshold)
    hits, simulated, observed = _mean(run * reference, by), _mean(run, by), _mean(reference, by)
    either, chance = simulated + observed - hits, simulated * observed
    part, whole = {
        "ets": (hits - chance, either - chance),
        "csi": (hits, either),
        "pod": (hits, observed),
        "far": (simulated - hits, simulated),
        "frequency_bias": (simulated, observed),
    }[score]
    reason = f"The score is undefined, since {threshold} is reached nowhere or everywhere."
    return _labelled(part / whole.where(whole > 1e-12), run, by, reason)


def _fractions_skill(kind: Kind, threshold: str, width: str, by: str | None) -> Kind:
    kind.require("x")
    if by == "cell" or units.magnitude(width, "km") <= 0:
        raise Declined("It needs a `width` above zero, such as 50 km, and gives no score for each cell.")
    return _of_events(kind, threshold, by, f"fractions skill score within {width}")


@operation(gives=_fractions_skill)
def fractions_skill(
    data: xr.DataArray,
    threshold: Threshold,
    width: Annotated[str, "the side of the square neighbourhood: 50 km"],
    by: By = None,
) -> xr.DataArray:
    """Compute the fractions skill score, 1 - sum (f - o)^2 / sum (f^2 + o^2) (Roberts and Lean 2008).

    f and o are the shares of cells with an event in a square about each cell. Its side is the odd number of cells
    nearest to `width`. Cells beyond the domain or without data count in no share.
    """
    from scipy.ndimage import uniform_filter

    run, reference = (side.transpose(..., "y", "x") for side in _events(data, threshold))
    steps = np.array(spacing(run.isel(time=0, missing_dims="ignore")))
    cells = 2 * np.floor(units.magnitude(width, "m") / steps / 2 + 1e-6).astype(int) + 1
    notes.note(f"A neighbourhood of {width} has {cells[0]} x {cells[1]} cells.")

    def share(events: np.ndarray) -> np.ndarray:
        return uniform_filter(np.nan_to_num(events).astype(float), cells, mode="constant", axes=(-2, -1))

    valid = np.where(run.notnull(), share(run.notnull().values), np.nan)
    ours, theirs = (side.copy(data=share(side.values) / valid) for side in (run, reference))
    worst = _mean(ours**2 + theirs**2, by)
    skill = 1 - _mean((ours - theirs) ** 2, by) / worst.where(worst > 1e-12)
    return _labelled(skill, run, by, f"The score is undefined, since {threshold} is reached nowhere.")
