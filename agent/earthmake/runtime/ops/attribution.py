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
from .parameters import Confidence, check_confidence, confidence_in_words

Responses = Annotated[Value, "the step with the simulated series of each experiment, for all members"]
Block = Annotated[int, "years in each of the means that are fitted"]
DRAWS = 2000  # of the bootstrap
MIN_SAMPLES = 20  # of internal variability
ALL_FORCINGS = "historical"


def _attributed(kind: Kind, responses: Value[Kind], block: int, confidence: float) -> Kind:
    check_confidence(confidence)
    kinds = [kind, *(item.data for item in responses)]
    for each in kinds:
        records.require_series(each, "Each input")
        if each.frequency != "yr":
            raise Declined("Fingerprinting needs one value a year. Put `annual_mean` before it.")
    common_kind([each.but(difference=True) for each in kinds])
    records.require_record(kind, "Fingerprinting", 30, 50)
    _check_runs(responses)
    fingerprints = len(responses.labels("experiment"))
    years = int(kind.period.years) if kind.period else np.inf
    if block < 1 or years // block < fingerprints + 3:
        raise Declined(f"Means of {block} years leave too few values to fit {fingerprints} fingerprints.")
    return kind.without("time").but(dims=frozenset({"forcing"}), difference=True)


def _check_runs(responses: Value[Kind]) -> None:
    """Decline an ensemble that lacks an experiment of some model, or has too few members to measure the noise."""
    if any("experiment" not in item.keys for item in responses):
        raise Declined("The responses must be simulations, with the key `experiment`.")
    runs = {(item.keys.get("dataset"), item.keys["experiment"]) for item in responses}
    models = {model for model, _ in runs}
    experiments = responses.labels("experiment")
    if len(runs) < len(models) * len(experiments):
        raise Declined(f"Every model needs each of {listing(experiments)}, or the fingerprints would not add up.")
    spare = len(responses) - len(runs)
    if spare < MIN_SAMPLES:
        raise Declined(
            f"Internal variability is estimated from the members beyond each first one. That needs {MIN_SAMPLES}, "
            f"and there are {spare}. Use `member: all`, or more models."
        )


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

    means, variances, noise = [], [], []
    for models in runs.values():
        ensembles = [np.array(members) for members in models.values()]
        means.append(np.mean([members.mean(0) for members in ensembles], 0))
        variances.append(sum(1 / len(members) for members in ensembles) / len(ensembles) ** 2)
        for members in ensembles:
            # Helmert's contrasts turn n members into n - 1 independent samples, free of the forced response.
            if len(members) > 1:
                noise.append(helmert(len(members)) @ members)
    return np.array(means), np.array(variances), np.concatenate(noise)


def _total_least_squares(fingerprints: np.ndarray, observed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit slopes, with the squared residual, to columns whose noise is white and of one size."""
    columns = np.concatenate([fingerprints, observed[..., None]], -1)
    _, singular, vectors = np.linalg.svd(columns, full_matrices=False)
    normal = vectors[..., -1, :]  # of the plane that fits best: the direction with the least variance
    return -normal[..., :-1] / normal[..., -1:], singular[..., -1] ** 2


def _fingerprint(data: xr.DataArray, responses: Value[xr.DataArray], block: int) -> _Fit:
    """Regress the observations on the simulated responses, with the noise of both made white."""
    means, variances, noise = _ensembles(data, responses)
    observed = data.values.astype(float)
    if not (np.isfinite(observed).all() and np.isfinite(means).all()):
        raise Declined("Fingerprinting needs a value in every year, of the observations and of each run.")
    # Noise that has set the weights would make the intervals too narrow, so each half has one use.
    whiten = _whitening(noise[::2], block, signal_variance=means.var())
    spare_noise = noise[1::2] @ whiten.T
    fingerprints = whiten @ means.T / np.sqrt(variances)  # scaled to be as noisy as one run, and so the observations
    slopes, p = _bootstrapped_fit(fingerprints, whiten @ observed, spare_noise)
    notes.note(f"Internal variability comes from {len(noise)} contrasts between members. Residual test: p = {p:.3f}.")
    if p < 0.05:
        notes.warn(
            "The fit leaves more than the models' internal variability (residual consistency test), "
            "so the intervals are probably too narrow."
        )
    return _by_forcing(responses.labels("experiment"), means, slopes / np.sqrt(variances))


def _whitening(noise: np.ndarray, block: int, signal_variance: float) -> np.ndarray:
    """Make the matrix that takes a yearly series to block means whose noise is white, by the Ledoit-Wolf covariance."""
    from scipy.linalg import helmert
    from sklearn.covariance import ledoit_wolf

    years = noise.shape[1]
    blocks = np.array_split(np.eye(years), years // block)
    project = helmert(len(blocks)) @ np.array([rows.mean(0) for rows in blocks])  # block means, less their mean
    covariance, _ = ledoit_wolf(noise @ project.T, assume_centered=True)
    variances, axes = np.linalg.eigh(covariance)
    if variances.min() <= 1e-12 * max(variances.max(), signal_variance):
        raise Declined("The members do not differ enough to estimate internal variability.")
    return np.asarray((axes / np.sqrt(variances)).T @ project)


def _bootstrapped_fit(x: np.ndarray, y: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, float]:
    """Give the slopes, followed by their draws, and the p-value of the residual consistency test."""
    slopes, residual = _total_least_squares(x, y)
    true_x = x + np.outer(y - x @ slopes, slopes) / (1 + slopes @ slopes)  # the fingerprints without their noise
    random = np.random.default_rng(0)
    drawn = random.standard_normal((DRAWS, len(slopes) + 1, len(noise))) @ noise
    # Each draw has its own estimate of the noise's size, as Student's t has.
    drawn /= np.sqrt(random.chisquare(len(noise), (DRAWS, 1, 1)))
    draws, residuals = _total_least_squares(true_x + drawn[:, 1:].swapaxes(1, 2), true_x @ slopes + drawn[:, 0])
    p = (1 + (residuals >= residual).sum()) / (1 + DRAWS)
    return np.vstack([slopes, draws]), p


def _by_forcing(experiments: list[str], means: np.ndarray, factors: np.ndarray) -> _Fit:
    """Turn a fit to experiments into one to forcings, as a ALL + b NAT = a (ALL - NAT) + (a + b) NAT."""
    if ALL_FORCINGS not in experiments or len(experiments) == 1:
        return _Fit(experiments, means, factors)
    total = experiments.index(ALL_FORCINGS)
    single = np.arange(len(experiments)) != total
    factors[:, single] += factors[:, [total]]
    means[total] -= means[single].sum(0)
    forcings = list(experiments)
    forcings[total] = "anthropogenic" if set(experiments) == {ALL_FORCINGS, "hist-nat"} else "other forcings"
    return _Fit(forcings, means, factors)


def _with_intervals(values: np.ndarray, forcings: list[str], confidence: float) -> xr.DataArray:
    """Label the estimates in the first row, with intervals from the draws in the others."""
    low, high = np.quantile(values[1:], [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
    coords = {"forcing": forcings, "low": ("forcing", low), "high": ("forcing", high)}
    attrs = {"interval": f"{confidence_in_words(confidence)}, from internal variability"}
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
    fit = _fingerprint(data, responses, block)
    years = timeaxis.years(data)
    trends, _ = np.polyfit(years, np.vstack([fit.series, data.values]).T, 1)
    *simulated, observed = trends * len(years)
    parts = fit.factors * simulated
    without_draws = np.append(observed, np.full(DRAWS, np.nan))  # the observed change gets no interval
    changes = np.column_stack([parts, parts.sum(1), without_draws])
    return _with_intervals(changes, [*fit.forcings, "sum", "observed"], confidence)
