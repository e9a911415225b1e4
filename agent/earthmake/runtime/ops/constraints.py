"""Emergent constraints: what an observed predictor says of a quantity that goes with it across models."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr

from ..core import notes, units
from ..core import series as records
from ..core.align import aligned, in_units, joint_kind
from ..core.declare import operation
from ..core.errors import Declined
from ..core.grids import SPACE, space_dims
from ..core.kinds import Kind
from ..core.value import Value
from .ensemble import common_kind, stacked
from .parameters import Confidence, check_confidence, confidence_in_words

Method = Literal["unconstrained", "plain", "hierarchical", "pooled"]
Methods = Annotated[list[Method] | None, "the estimates along the dimension `estimate`; by default all but pooled"]
Predictor = Annotated[list[xr.DataArray], "the step with each model's value of what can be observed"]
Average = Annotated[bool, "give the result for the area mean of a grid, in place of each cell"]
USUAL: list[Method] = ["unconstrained", "plain", "hierarchical"]
MIN_MODELS = 5
FEW_MODELS = 15


def _related(kinds: list[Kind], predictor: list[Kind], confidence: float, average: bool = False) -> Kind:
    check_confidence(confidence)
    target, source = common_kind(kinds), common_kind(predictor)
    if "time" in target.dims | source.dims:
        raise Declined("It needs one number for each model and place. Take a `trend` or a `time_mean` first.")
    if not source.dims <= target.dims:
        raise Declined("The predictor has dimensions that the target lacks. Take its `area_mean` first.")
    if len(kinds) < MIN_MODELS:
        raise Declined(f"A relation across models needs at least {MIN_MODELS} of them, and there are {len(kinds)}.")
    if len(kinds) < FEW_MODELS:
        notes.warn(f"A relation across only {len(kinds)} models can arise by chance.")
    kind = joint_kind(target, source)
    return kind.without(*SPACE) if average else kind


@dataclass(frozen=True)
class _Sample:
    """Predictor and target as (model, place)."""

    x: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    average: bool

    def placed(self, values: np.ndarray) -> np.ndarray:
        """Give the values at the places that are reported."""
        if not self.average:
            return values
        used = self.weights > 0
        return np.asarray(values[..., used] @ self.weights[used] / self.weights.sum())[..., None]

    def without(self, model: int) -> "_Sample":
        return _Sample(np.delete(self.x, model, 0), np.delete(self.y, model, 0), self.weights, self.average)

    def pooled_slope(self) -> tuple[float, float]:
        """Fit one slope for the models' departures at all places, and its variance by a jackknife over models."""
        x = np.nan_to_num(self.x - self.x.mean(0))
        y = np.nan_to_num(self.y - self.y.mean(0))
        n = len(x)
        products, squares = (x * y) @ self.weights, (x * x) @ self.weights
        # Leaving a model out also moves the mean, which takes n / (n - 1) times its own term from each sum.
        slopes = (products.sum() - products * n / (n - 1)) / (squares.sum() - squares * n / (n - 1))
        return products.sum() / squares.sum(), (n - 1) * slopes.var()

    def predict(self, observed: np.ndarray, noise: np.ndarray | float, method: str) -> tuple[np.ndarray, ...]:
        """Estimate each place's value, with its standard error and degrees of freedom. `noise` is a variance."""
        x, y = self.placed(self.x), self.placed(self.y)
        n = len(x)
        if method == "unconstrained":
            return y.mean(0), y.std(0, ddof=1) * np.sqrt(1 + 1 / n), np.array(n - 1)
        dx, dy = x - x.mean(0), y - y.mean(0)
        squares = (dx * dx).sum(0)
        if method == "hierarchical":  # the observation's error counts as spread of the predictor, and shrinks the slope
            squares = squares + (n - 1) * noise
        squares = np.where(squares > 0, squares, np.nan)
        if method == "pooled":
            slope, slope_variance = self.pooled_slope()
            scatter = ((dy - slope * dx) ** 2).sum(0) / (n - 2)
        else:
            slope = (dx * dy).sum(0) / squares
            scatter = np.maximum((dy * dy).sum(0) - slope**2 * squares, 0) / (n - 2)
            slope_variance = scatter / squares
        offset = observed - x.mean(0)
        # The real world scatters about the line as a model does, and the line's height and slope are uncertain.
        variance = scatter * (1 + 1 / n) + slope_variance * offset**2
        if method != "hierarchical":
            variance = variance + slope**2 * noise
        return y.mean(0) + slope * offset, np.sqrt(variance), np.array(n - 2)


def _flat(data: xr.DataArray, like: xr.DataArray) -> np.ndarray:
    """Give an item's value at each place of another, in one row."""
    return np.asarray(aligned(like, data)[1].variable.set_dims(dict(like.sizes)).values, float).ravel()


def _sample(items: list[xr.DataArray], predictor: list[xr.DataArray], average: bool) -> tuple[_Sample, xr.DataArray]:
    """Collect the models' numbers, and an item shaped like the result."""
    first = items[0]
    y = stacked(items).values.reshape(len(items), -1)
    x = np.array([_flat(in_units(each, predictor[0].attrs["units"]), first) for each in predictor])
    dims = space_dims(first)
    if average and set(first.dims) - set(dims) and dims:
        raise Declined("An area mean needs data with no other dimension than the grid's.")
    weights = np.ones(first.size)
    if dims:
        weights = first["area"].variable.set_dims(dict(first.sizes)).values.ravel()
    weights = weights * np.isfinite(x + y).all(0)  # only places that every model has
    if not weights.any():
        raise Declined("No place has a value in every model. Exclude the models that lack one.")
    like = first.isel(dict.fromkeys(dims, 0), drop=True) if average else first
    return _Sample(x, y, weights, average and bool(dims)), like


def _constrained(
    kinds: list[Kind],
    predictor: list[Kind],
    observed: Value[Kind] | None,
    value: str | None,
    error: str | None,
    methods: list[Method] | None,
    average: bool,
    confidence: float,
) -> Kind:
    kind = _tested(kinds, predictor, methods, average, confidence, scores=False)
    if (observed is None) == (value is None):
        raise Declined("It needs the observed predictor, either as the step `observed` or as a `value`.")
    if observed:
        common_kind([*predictor[:1], *(item.data for item in observed)])
    for given in (value, error):
        if given is not None and predictor[0].units:
            units.magnitude(given, predictor[0].units)
    if error is not None and units.quantity(error)[0] < 0:
        raise Declined(f"`error` is a standard deviation, so it cannot be {error}.")
    return kind


def _tested(
    kinds: list[Kind],
    predictor: list[Kind],
    methods: list[Method] | None,
    average: bool,
    confidence: float,
    scores: bool = True,
) -> Kind:
    kind = _related(kinds, predictor, confidence, average)
    if "pooled" in (methods or ()) and not predictor[0].dims:
        raise Declined("Pooling needs a predictor at several grid cells or points.")
    if scores:
        return Kind(frozenset({"estimate", "score"}), "%", "leave-one-out score")
    return kind.but(dims=kind.dims | {"estimate"})


@operation(gives=_constrained)
def emergent_constraint(
    items: list[xr.DataArray],
    predictor: Predictor,
    observed: Annotated[Value | None, "the step with the observed predictor, from one dataset or several"] = None,
    value: Annotated[str | None, "the observed predictor as a constant, with its units"] = None,
    error: Annotated[str | None, "its standard error; by default the spread of the observed datasets"] = None,
    methods: Methods = None,
    average: Average = False,
    confidence: Confidence = 0.9,
) -> xr.DataArray:
    """Predict the target at the observed predictor, with the interval in which the real world should lie.

    `plain` regresses across models, and adds the observation's error to the prediction's (Cox et al. 2018, Nature
    553, 319). `hierarchical` shrinks the slope by var(x) / (var(x) + error²) (Bowman et al. 2018, GRL 45, 13050).
    `pooled` fits one slope to all cells or points, by area. `unconstrained` is the models' mean and spread.
    Intervals are Student's, allow for the finite number of models, and take them as independent.
    """
    sample, like = _sample(items, predictor, average)
    observations = _observations(observed, value, predictor[0], items[0])
    if sample.average:  # the models are averaged over the same cells as the observations
        sample = replace(sample, weights=sample.weights * np.isfinite(observations).all(0))
        if not sample.weights.any():
            raise Declined("The observations have no value where the models have.")
    observations = sample.placed(observations)
    centre = observations.mean(0)
    noise = _observed_variance(observations, error, predictor[0].attrs["units"])
    simulated = sample.placed(sample.x)
    if ((centre < simulated.min(0)) | (centre > simulated.max(0))).any():
        notes.warn("An observed predictor lies outside the models' range, so its constraint is an extrapolation.")

    chosen = list(dict.fromkeys(methods or USUAL))
    estimates = np.empty((3, len(chosen), like.size))
    for place, method in enumerate(chosen):
        estimate, spread, freedom = sample.predict(centre, noise, method)
        low, high, _ = records.t_test(estimate, spread, freedom, confidence)
        estimates[:, place] = estimate, low, high
    values, low, high = estimates.reshape(3, len(chosen), *like.shape)
    dims = ("estimate", *like.dims)
    coords: dict[Any, Any] = {
        **like.coords,
        "estimate": chosen,
        "low": (dims, low),
        "high": (dims, high),
        "observed": (like.dims, centre.reshape(like.shape)),
        "observed_error": (like.dims, (np.sqrt(noise) * np.ones(like.size)).reshape(like.shape)),
    }
    attrs = {"interval": f"{confidence * 100:g}% prediction interval"}
    return xr.DataArray(values, dims=dims, coords=coords, attrs=attrs)


def _observations(
    observed: Value[xr.DataArray] | None, value: str | None, predictor: xr.DataArray, target: xr.DataArray
) -> np.ndarray:
    """Give the observed predictor as (dataset, place), in the units of the models' own."""
    wanted = predictor.attrs["units"]
    if observed is None:
        constant = units.magnitude(str(value), wanted, bool(predictor.attrs.get("difference")))
        return np.full((1, target.size), constant)
    return np.array([_flat(in_units(item.data, wanted), target) for item in observed])


def _observed_variance(observations: np.ndarray, error: str | None, predictor_units: str) -> np.ndarray | float:
    """Give the variance of the observed predictor: as stated, or else that among the datasets."""
    if error:
        return units.magnitude(error, predictor_units, difference=True) ** 2
    if len(observations) > 1:
        return np.asarray(observations.var(0, ddof=1))
    notes.warn("The observed predictor is taken as exact, so a hierarchical constraint equals a plain one.")
    return 0.0


@operation(gives=_tested)
def leave_one_out(
    items: list[xr.DataArray],
    predictor: Predictor,
    methods: Methods = None,
    average: Average = False,
    confidence: Confidence = 0.9,
) -> xr.DataArray:
    """Test an `emergent_constraint`: each model in turn plays the real world, and the rest predict it.

    `coverage` is how often the interval holds its value. `error reduction` is how far the root-mean-square error
    falls below that of the other models' mean: at or under zero, the constraint has no skill.
    """
    sample, _ = _sample(items, predictor, average)
    chosen = list(dict.fromkeys(methods or USUAL))
    _, unconstrained_error = _cross_validated(sample, "unconstrained", confidence)
    table = []
    for method in chosen:
        coverage, error = _cross_validated(sample, method, confidence)
        reduction = 1 - error / unconstrained_error
        if method != "unconstrained" and reduction <= 0:
            notes.warn(f"The {method} constraint predicts a left-out model no better than the others' mean does.")
        table.append((coverage, reduction))
    coords = {"estimate": chosen, "score": ["coverage", "error reduction"]}
    return xr.DataArray(100 * np.array(table), coords=coords, attrs={"variable": "score"})


def _cross_validated(sample: _Sample, method: str, confidence: float) -> tuple[float, float]:
    """Predict each model from the others. Give the share of the intervals that hold it, and the RMS error."""
    x, y = sample.placed(sample.x), sample.placed(sample.y)
    estimates, spreads = np.empty_like(y), np.empty_like(y)
    for model in range(len(x)):
        # A model's predictor is known exactly, so it has no noise.
        estimates[model], spreads[model], freedom = sample.without(model).predict(x[model], 0.0, method)
    low, high, _ = records.t_test(estimates, spreads, freedom, confidence)
    covered = ((low <= y) & (y <= high)).mean(0)
    squares = np.nan_to_num((estimates - y) ** 2).mean(0)
    weights = np.ones(1) if sample.average else sample.weights
    return float(np.average(covered, weights=weights)), float(np.sqrt(np.average(squares, weights=weights)))


def _correlated(kinds: list[Kind], predictor: list[Kind], confidence: float) -> Kind:
    return _related(kinds, predictor, confidence).but(units="1", difference=True, name="correlation across models")


@operation(gives=_correlated)
def ensemble_correlation(
    items: list[xr.DataArray], predictor: Predictor, confidence: Confidence = 0.95
) -> xr.DataArray:
    """Correlate with a predictor across a key, giving Pearson's r with Fisher's interval and a p-value."""
    sample, like = _sample(items, predictor, False)
    x, y = sample.x - sample.x.mean(0), sample.y - sample.y.mean(0)
    n = len(items)
    with np.errstate(divide="ignore", invalid="ignore"):
        r = np.clip((x * y).sum(0) / np.sqrt((x * x).sum(0) * (y * y).sum(0)), -1, 1).reshape(like.shape)
    low, high = records.fisher_interval(r, n, confidence)
    p = records.t_test(r, np.sqrt((1 - r**2) / (n - 2)), n - 2, confidence)[2]
    result = like.copy(data=r).assign_coords(low=(like.dims, low), high=(like.dims, high), p=(like.dims, p))
    return result.assign_attrs(interval=confidence_in_words(confidence), variable="correlation")
