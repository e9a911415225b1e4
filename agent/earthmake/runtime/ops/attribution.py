"""Attribution by regularised optimal fingerprinting (Ribes et al. 2013, Clim. Dyn. 41, 2817)."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import xarray as xr

from ..core import notes, timeaxis
from ..core import series as records
from ..core.align import aligned, in_units
from ..core.declare import operation
from ..core.errors import Declined, listing
from ..core.kinds import Kind
from ..core.value import Value
from .ensemble import common_kind
from .parameters import Confidence, check_confidence

Responses = Annotated[Value, "the step with the simulated series of each experiment, for all members"]
Block = Annotated[int, "years in each of the means that are fitted"]
DRAWS, MIN_SAMPLES, ALL_FORCINGS = 2000, 20, "historical"


def _attributed(kind: Kind, responses: Value[Kind], block: int, confidence: float) -> Kind:
    check_confidence(confidence)
    kinds = [kind, *(item.data for item in responses)]
    for each in kinds:
        records.require_series(each, "Each input")
        if each.frequency != "yr":
            raise Declined("Fingerprinting needs one value a year. Put `annual_mean` before it.")
    common_kind([each.but(difference=True) for each in kinds])
    records.require_record(kind, "Fingerprinting", 30, 50)
    if any("experiment" not in item.keys for item in responses):
        raise Declined("The responses must be simulations, with the key `experiment`.")
    runs = {(item.keys.get("dataset"), item.keys["experiment"]) for item in responses}
    models, experiments = {model for model, _ in runs}, responses.labels("experiment")
    if len(runs) < len(models) * len(experiments):
        raise Declined(f"Every model needs each of {listing(experiments)}, or the fingerprints would not add up.")
    if (spare := len(responses) - len(runs)) < MIN_SAMPLES:
        raise Declined(
            f"Internal variability is estimated from the members beyond each first one. That needs {MIN_SAMPLES}, "
            f"and there are {spare}. Use `member: all`, or more models."
        )
    years = (kind.period.stop - kind.period.start) // timeaxis.STEP["yr"] if kind.period else np.inf
    if block < 1 or years // block < len(experiments) + 3:
        raise Declined(f"Means of {block} years leave too few values to fit {len(experiments)} fingerprints.")
    return kind.without("time").but(dims=frozenset({"forcing"}), difference=True)


@dataclass(frozen=True)
class _Fit:
    forcings: list[str]
    series: np.ndarray  # (forcing, year): the simulated response to each
    factors: np.ndarray  # (1 + draws, forcing): the estimate, and then its draws


def _ensembles(data: xr.DataArray, responses: Value[xr.DataArray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give each experiment's mean over models, its noise variance relative to one run's, and samples of noise."""
    from scipy.linalg import helmert

    runs: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    for item in responses:
        run = in_units(item.data.assign_attrs(difference=1), data.attrs["units"])
        runs[item.keys["experiment"]][item.keys.get("dataset", "")].append(aligned(data, run)[1].values)
    means = np.array([np.mean([np.mean(members, 0) for members in models.values()], 0) for models in runs.values()])
    shares = [sum(1 / len(members) for members in models.values()) / len(models) ** 2 for models in runs.values()]
    ensembles = [np.array(members) for models in runs.values() for members in models.values() if len(members) > 1]
    return means, np.array(shares), np.concatenate([helmert(len(members)) @ members for members in ensembles])


def _total_least_squares(fingerprints: np.ndarray, observed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit slopes, with the squared residual, to columns whose noise is white and of one size."""
    _, singular, vectors = np.linalg.svd(np.concatenate([fingerprints, observed[..., None]], -1), full_matrices=False)
    return -vectors[..., -1, :-1] / vectors[..., -1, -1:], singular[..., -1] ** 2


def _fingerprint(data: xr.DataArray, responses: Value[xr.DataArray], block: int) -> _Fit:
    from scipy.linalg import helmert
    from sklearn.covariance import ledoit_wolf

    means, shares, noise = _ensembles(data, responses)
    observed = data.values.astype(float)
    if not all(np.isfinite(part).all() for part in (observed, means)):
        raise Declined("Fingerprinting needs a value in every year, of the observations and of each run.")
    blocks = np.array_split(np.eye(len(observed)), len(observed) // block)
    project = helmert(len(blocks)) @ np.array([rows.mean(0) for rows in blocks])  # block means, less their mean
    variances, axes = np.linalg.eigh(ledoit_wolf(noise[::2] @ project.T, assume_centered=True)[0])
    if variances.min() <= 1e-12 * max(variances.max(), means.var()):
        raise Declined("The members do not differ enough to estimate internal variability.")
    whiten = (axes / np.sqrt(variances)).T @ project
    x, y, spare = whiten @ means.T / np.sqrt(shares), whiten @ observed, noise[1::2] @ whiten.T
    slopes, residual = _total_least_squares(x, y)
    true = x + np.outer(y - x @ slopes, slopes) / (1 + slopes @ slopes)
    # Each draw has its own estimate of the noise's size, as Student's t has.
    random = np.random.default_rng(0)
    drawn = random.standard_normal((DRAWS, len(shares) + 1, len(spare))) @ spare
    drawn /= np.sqrt(random.chisquare(len(spare), (DRAWS, 1, 1)))
    draws, residuals = _total_least_squares(true + drawn[:, 1:].swapaxes(1, 2), true @ slopes + drawn[:, 0])
    p = (1 + (residuals >= residual).sum()) / (1 + DRAWS)
    notes.note(f"Internal variability comes from {len(noise)} contrasts between members. Residual test: p = {p:.3f}.")
    if p < 0.05:
        notes.warn(
            "The fit leaves more than the models' internal variability (residual consistency test), "
            "so the intervals are probably too narrow."
        )
    factors, forcings = np.vstack([slopes, draws]) / np.sqrt(shares), responses.labels("experiment")
    if ALL_FORCINGS in forcings and len(forcings) > 1:
        total = forcings.index(ALL_FORCINGS)
        single = np.arange(len(forcings)) != total
        factors[:, single] += factors[:, [total]]
        means[total] -= means[single].sum(0)
        forcings[total] = "anthropogenic" if set(forcings) == {ALL_FORCINGS, "hist-nat"} else "other forcings"
    return _Fit(forcings, means, factors)


def _with_intervals(values: np.ndarray, forcings: list[str], confidence: float) -> xr.DataArray:
    low, high = np.quantile(values[1:], [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
    coords = {"forcing": forcings, "low": ("forcing", low), "high": ("forcing", high)}
    attrs = {"interval": f"{confidence * 100:g}% confidence, from internal variability"}
    return xr.DataArray(values[0], dims="forcing", coords=coords, attrs=attrs)


def _factors(kind: Kind, responses: Value[Kind], block: int, confidence: float) -> Kind:
    return _attributed(kind, responses, block, confidence).but(units="1", name="scaling factor")


@operation(gives=_factors, env="statistics")
def scaling_factors(
    data: xr.DataArray, responses: Responses, block: Block = 5, confidence: Confidence = 0.9
) -> xr.DataArray:
    """Estimate the factor by which each simulated response must be scaled to fit an observed series.

    A fingerprint is an experiment's mean over models, each counting once. The fit is by total least squares. Half of
    the contrasts between members give the Ledoit-Wolf covariance that weights it, and the other half a seeded
    bootstrap for the intervals and the residual test. `historical` beside others stands for what they leave out.
    A forcing is detected if its interval lies above 0. Errors in the observations and models are not included.
    """
    fit = _fingerprint(data, responses, block)
    return _with_intervals(fit.factors, fit.forcings, confidence).assign_attrs(variable="factor")


def _change(kind: Kind, responses: Value[Kind], block: int, confidence: float) -> Kind:
    return _attributed(kind, responses, block, confidence).but(name="attributable change")


@operation(gives=_change, env="statistics")
def attributable_change(
    data: xr.DataArray, responses: Responses, block: Block = 5, confidence: Confidence = 0.9
) -> xr.DataArray:
    """Estimate the change due to each forcing: its scaling factor times its fingerprint's trend times the years.

    The sum of them all and the observed change, measured in the same way, follow the forcings.
    """
    fit, years = _fingerprint(data, responses, block), timeaxis.years(data)
    *simulated, observed = np.polyfit(years, np.vstack([fit.series, data.values]).T, 1)[0] * len(years)
    parts = fit.factors * simulated
    changes = np.column_stack([parts, parts.sum(1), np.append(observed, np.full(DRAWS, np.nan))])
    return _with_intervals(changes, [*fit.forcings, "sum", "observed"], confidence)
