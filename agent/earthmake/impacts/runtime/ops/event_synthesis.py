"""The models in an attribution: which of them are fit for the event, and their synthesis with the observations."""

from typing import Annotated, TypeVar

import numpy as np
import xarray as xr

from ....runtime.core import units
from ....runtime.core.align import in_units
from ....runtime.core.declare import operation
from ....runtime.core.errors import Declined, joined
from ....runtime.core.kinds import Kind, kind_of
from ....runtime.core.series import difference_units
from ....runtime.core.value import Value
from .. import synthesis as combine
from ..distributions import WITH_SHAPE
from ..fits import Fit, interval, require_one_series, result_of
from .event_attribution import statement
from .return_periods import parameter_of

T = TypeVar("T")
LEAST_CORRELATION, LARGEST_AMPLITUDE_RATIO = 0.7, 2.0
# A cycle is too weak to test if its standard deviation is under this share of its mean, or of a shifting fit's scale.
FLAT_BESIDE_MEAN, FLAT_BESIDE_SCALE = 0.1, 0.25


def _data_of(value: Value[T] | None) -> list[T]:
    return [item.data for item in value or ()]


def _evaluated(fit: Kind, observed: Value[Kind], cycle: Kind | None, observed_cycle: Value[Kind] | None) -> Kind:
    require_one_series(fit)
    for item in observed:
        require_one_series(item.data)
    if (cycle is None) != (observed_cycle is None):
        raise Declined("Give both `cycle` and `observed_cycle`, or neither.")
    if cycle and any(kind.dims != {"month"} for kind in [cycle, *_data_of(observed_cycle)]):
        raise Declined("A seasonal cycle comes from `area_mean` and `climatology`.")
    return result_of(fit).but(units="1", difference=False, name="evaluation of the model")


@operation(gives=_evaluated)
def evaluate_model(
    data: xr.DataArray,
    observed: Annotated[Value, "the step with the same fit to the observations"],
    cycle: Annotated[xr.DataArray | None, "the step with each model's `climatology`"] = None,
    observed_cycle: Annotated[Value | None, "the step with that of the observations"] = None,
) -> xr.DataArray:
    """Test a model's fit and seasonal cycle against the observed ones: it passes with 1, and fails with 0.

    The 95% intervals of the scale, or of the dispersion in a fit that scales, and of the shape must overlap those of
    an observed dataset (Philip et al. 2020). The cycle must correlate by 0.7 or more with the observed one, and have
    from half to twice its size. A bias of the mean does not count.
    """
    model = Fit.of(data).model
    fitted = [item.data for item in observed if "reason" not in item.data.attrs]
    _check_comparable(data, fitted)
    tested = ["dispersion" if model.scales else "scale"]
    if model.distribution in WITH_SHAPE:
        tested.append("shape")
    faults = ["it has no fit"]
    if "reason" not in data.attrs:
        faults = [_parameter_fault(data, fitted, name) for name in tested]
    if cycle is not None and observed_cycle:
        seen = np.mean([in_units(item.data, cycle.attrs["units"]).values for item in observed_cycle], axis=0)
        if _has_seasons(seen, fitted[0]):
            faults.append(_cycle_fault(cycle.values, seen))
            tested.append("seasonal cycle")
    if any(faults):
        verdict = f"It fails, as {joined(list(filter(None, faults)))}"
    else:
        verdict = f"It passes in its {joined(tested)}"
    return xr.DataArray(float(not any(faults)), {"verdict": verdict}, attrs={"fit": ""})


def _check_comparable(simulated: xr.DataArray, observed: list[xr.DataArray]) -> None:
    """Decline fits whose intervals cannot be set side by side."""
    if not observed:
        raise Declined("The observations have no fit to test the models against.")
    model, fits = Fit.of(simulated).model, [simulated, *observed]
    if any(Fit.of(fit).model != model or fit.sizes["draw"] == 1 for fit in fits):
        raise Declined("The models and the observations need the same distribution and dependence, with `draws`.")
    if not model.scales and len({difference_units(kind_of(fit)) for fit in fits}) > 1:
        raise Declined("The scales of the fits are in different units. Put one `convert` before each fit.")


def _has_seasons(cycle: np.ndarray, fit: xr.DataArray) -> bool:
    """Tell whether an observed cycle is strong enough to test a model by."""
    if Fit.of(fit).model.scales:
        return bool(cycle.std() > FLAT_BESIDE_MEAN * cycle.mean())
    scale = np.exp(fit.sel(parameter="log_scale", draw=0).item())
    return bool(cycle.std() > FLAT_BESIDE_SCALE * scale)


def _parameter_fault(model: xr.DataArray, observed: list[xr.DataArray], name: str) -> str:
    ranges = []
    for data in (model, *observed):
        ranges.append(interval(parameter_of(data.values, Fit.of(data), name)[:, 0], 0.95)[1:])
    (low, high), *seen = ranges
    if any(low <= seen_high and seen_low <= high for seen_low, seen_high in seen):
        return ""
    return f"its {name} is {low:.2g} to {high:.2g}, and the observed one {np.min(seen):.2g} to {np.max(seen):.2g}"


def _cycle_fault(simulated: np.ndarray, seen: np.ndarray) -> str:
    size = simulated.std() / seen.std()
    if not 1 / LARGEST_AMPLITUDE_RATIO <= size <= LARGEST_AMPLITUDE_RATIO:
        return f"its seasonal cycle is {size:.2g} times as large as the observed one"
    correlation = np.corrcoef(simulated, seen)[0, 1]
    if correlation < LEAST_CORRELATION:
        return f"its seasonal cycle correlates by only {correlation:.2f} with the observed one"
    return ""


def _synthesised(kinds: list[Kind], models: Value[Kind] | None, models_only: bool) -> Kind:
    if models and models_only:
        raise Declined("With `models_only`, the first input holds the models. Leave `models` out.")
    for kind in kinds + _data_of(models):
        if kind.dims or kind.difference != kinds[0].difference:
            raise Declined("It needs single numbers, all from `probability_ratio` or all from `intensity_change`.")
        if kind.units and kinds[0].units:
            units.conversion(kind.units, kinds[0].units)
    return kinds[0].but(dims=frozenset({"evidence"}))


@operation(gives=_synthesised, keeps_statistics=True)
def synthesis(
    items: list[xr.DataArray],
    models: Annotated[Value | None, "the step with the same result for each model"] = None,
    models_only: Annotated[bool, "the items are models, and there are no observations"] = False,
) -> xr.DataArray:
    """Combine the probability ratios or the changes in intensity of the observations with those of the models.

    Use it with `over: dataset`. Observations are averaged, models are weighted by their precision, and the two are
    then weighted by theirs (Otto et al. 2024). Scatter that the intervals do not explain widens them. An infinite ratio
    counts as 10,000 or more, so that the result errs low. A model that has no result is left out.
    """
    first = items[0]
    observed, simulated = items, _data_of(models)
    if models_only:
        observed, simulated = [], items
    sides = {"observations": _rows(observed, first), "models": _rows(simulated, first)}
    combined = combine.combined(sides)
    if not combined:
        nothing = xr.DataArray([np.nan], {"evidence": ["synthesis"]})
        return nothing.assign_attrs(reason="No model passes the evaluation, or no dataset has a result.")
    values = combine.from_rows(np.array(list(combined.values())), first.attrs["measure"])
    counts = {name: len(rows) for name, rows in sides.items()}
    result = xr.DataArray(values[:, 0], {"evidence": list(combined)}, attrs=first.attrs).assign_coords(
        low=("evidence", values[:, 1]),
        high=("evidence", values[:, 2]),
        n=("evidence", [counts.get(name, sum(counts.values())) for name in combined]),
    )
    verdicts = [f"{statement(result[0])}. {_basis(counts, len(simulated))}"]
    for side in result[1:]:
        verdicts.append(statement(side) if np.isinf(side) else "")
    return result.assign_coords(verdict=("evidence", verdicts))


def _rows(results: list[xr.DataArray], first: xr.DataArray) -> list[np.ndarray]:
    """List the results that have a value, on the scale of the synthesis."""
    rows = []
    for result in results:
        if "measure" not in result.attrs or "low" not in result.coords:
            raise Declined("It needs one result of `probability_ratio` or `intensity_change` for each dataset.")
        if (result.attrs["measure"], result.attrs["cause"]) != (first.attrs["measure"], first.attrs["cause"]):
            raise Declined("The results are of different measures or climates. Give all the same `warming`.")
        if result.notnull() and result["low"].isnull():
            raise Declined("A synthesis needs intervals. Leave `draws: 0` out of the fit.")
        if result.notnull():
            rows.append(combine.as_row(in_units(result, first.attrs["units"])))
    return rows


def _basis(counts: dict[str, int], offered: int) -> str:
    """Say what a synthesis rests on."""
    if not offered:
        return "This rests on observations alone"
    if not counts["models"]:
        return "This rests on observations alone, as no model passes and has a result"
    models = "1 model" if offered == 1 else f"{offered} models"
    if counts["models"] < offered:
        models = f"{counts['models']} of {models}"
    if counts["observations"]:
        return f"This rests on observations and {models}"
    return f"This rests on {models} alone"
