"""Fitting a distribution to extremes, alone or against covariates (Coles 2001; Philip et al. 2020)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
import xarray as xr

from ....runtime.core import notes, timeaxis, units
from ....runtime.core import series as records
from ....runtime.core.chunks import TILE_SIZE, whole
from ....runtime.core.declare import Choice, Cost, Splits, operation
from ....runtime.core.errors import Declined, listing
from ....runtime.core.kinds import Kind
from ....runtime.core.periods import YEAR, Period
from ....runtime.ops.time_means import seasonal_mean
from ..distributions import IN_WORDS, Name
from ..fits import DIMS, EVENT, THRESHOLD, Fit, in_own_units
from ..likelihood import Model, Sample
from ..samples import Blocks, cluster_peaks
from .annual_extremes import Tail

Covariate = Annotated[xr.DataArray | None, "a further yearly series, which attribution holds at the event's value"]
LEAST_YEARS, LEAST_YEARS_OF_PEAKS, FEW_YEARS, LEAST_PEAKS = 20, 10, 30, 30
SERIES_DRAWS, MAP_DRAWS, LEAST_DRAWS, MOST_DRAWS = 1000, 200, 100, 20_000
THRESHOLD_PERCENTILE = 98


class NoFit(Exception):
    """A series has no fit. The message says why."""


def _fitted(
    kind: Kind,
    distribution: str,
    covariate: Kind | None,
    second_covariate: Kind | None,
    third_covariate: Kind | None,
    event: int | None,
    include_event: bool,
    threshold: str | float | None,
    separation: int,
    shape_prior: float | None,
    draws: int | None,
) -> Kind:
    yearly = _years_of(kind, distribution)
    _check_threshold(kind, distribution, threshold)
    if separation < 0 or (shape_prior is not None and shape_prior <= 0):
        raise Declined("`separation` cannot be negative, and `shape_prior` is a standard deviation such as 0.2.")
    if draws and not LEAST_DRAWS <= draws <= MOST_DRAWS:
        raise Declined(f"`draws` is 0 for no intervals, or from {LEAST_DRAWS} to {MOST_DRAWS}, not {draws}.")
    covariates = list(filter(None, (covariate, second_covariate, third_covariate)))
    period = _years_with_covariates(yearly, covariates)
    least = LEAST_YEARS_OF_PEAKS if distribution == "gpd" else LEAST_YEARS
    if period and period.stop - period.start < least * YEAR:
        raise Declined(f"The record is too short: the fit needs at least {least} years, and has {period}.")
    if event is not None:
        if include_event:
            _require_year(event, yearly, "record", " If it ends in that year, select the event's season.")
        for each in covariates:
            _require_year(event, each, "covariate")
    return yearly.without("time").but(dims=kind.dims - {"time"} | set(DIMS), period=period)


def _check_threshold(kind: Kind, distribution: str, threshold: str | float | None) -> None:
    if threshold is None:
        return
    if distribution != "gpd":
        raise Declined("Only `distribution: gpd` has a threshold.")
    if kind.units:
        in_own_units(threshold, kind.units)


def _require_year(event: int, kind: Kind, role: str, remedy: str = "") -> None:
    if kind.period and not kind.period.start <= event * YEAR < kind.period.stop:
        raise Declined(f"The {role} has {kind.period}, and does not cover all of {event}, the event's year.{remedy}")


def _years_of(kind: Kind, distribution: str) -> Kind:
    kind.require("time")
    if distribution != "gpd":
        if kind.frequency != "yr":
            raise Declined("It needs one value a year. Put `annual_extreme` or `seasonal_mean` before it.")
        return kind
    if kind.frequency not in ("day", "hour"):
        raise Declined("Peaks over a threshold need daily or hourly values. Fit yearly ones with `distribution: gev`.")
    yearly: Kind = seasonal_mean.check(kind, season=kind.season, coverage=0)
    return yearly


def _years_with_covariates(yearly: Kind, covariates: list[Kind]) -> Period | None:
    period = yearly.period
    for covariate in covariates:
        records.require_series(covariate, "A covariate")
        records.require_yearly(covariate)
        if period and covariate.period:
            if not period.overlaps(covariate.period):
                raise Declined(f"The data cover {period}, and the covariate {covariate.period}.")
            period = Period(max(period.start, covariate.period.start), min(period.stop, covariate.period.stop))
    return period


def _other_distributions(kind: Kind, distribution: str) -> tuple[str, ...]:
    """Name the distributions that suit these values: the gamma suits only amounts, and peaks have but one."""
    if distribution == "gpd":
        return ()
    is_amount = kind.units not in (None, "1") and not kind.difference and not units.is_temperature(str(kind.units))
    if distribution == "gev":
        return ("gev", "gamma" if is_amount else "normal")
    return ("normal", "gamma") if is_amount else ("normal", "gev")


def _other_separations(kind: Kind, distribution: str) -> tuple[int, ...]:
    return (1, 3, 7) if distribution == "gpd" else ()


_CHOICES = (
    Choice("distribution", "distribution", _other_distributions, words=("gev", "normal", "gaussian", "gamma")),
    Choice("declustering", "separation", _other_separations, words=("declustered", "declustering")),
)


@operation(gives=_fitted, choices=_CHOICES, splits=Splits(tiles=True), cost=Cost(seconds_a_gb=90_000))
def fit_distribution(
    data: xr.DataArray,
    distribution: Annotated[Name, "gev for yearly extremes, normal or gamma for means, gpd for daily values"] = "gev",
    tail: Tail = "upper",
    covariate: Annotated[xr.DataArray | None, "the step with a yearly series, mostly from `smoothed_warming`"] = None,
    second_covariate: Covariate = None,
    third_covariate: Covariate = None,
    trend: Annotated[bool, "take the year as a covariate, after any others"] = False,
    dependence: Annotated[Literal["shift", "scale"], "shift for temperature; scale for rain and wind"] = "shift",
    event: Annotated[int | None, "the year of the event. Its climate is the present one, or else the last's."] = None,
    include_event: Annotated[bool, "false leaves that year out of the fit"] = True,
    threshold: Annotated[str | float | None, "of gpd, as 10 mm/day; by default the 98th or 2nd percentile"] = None,
    separation: Annotated[int, "of gpd: the steps within the threshold that end a cluster; 0 keeps every value"] = 3,
    shape_prior: Annotated[float | None, "the standard deviation of a normal prior on the shape, about 0"] = None,
    draws: Annotated[int | None, "of the bootstrap: by default 1000, and 200 for a map; 0 gives no intervals"] = None,
    bootstrap: Annotated[Literal["pivotal", "percentile"], "percentile is WWA's, and narrower"] = "pivotal",
    only_if: Annotated[xr.DataArray | None, "the step from `evaluate_model`; a model that fails gets no fit"] = None,
) -> xr.DataArray:
    """Fit a distribution by maximum likelihood, for `return_level`, `return_period` or `probability_ratio` to read.

    With covariates T, the location shifts as μ + αT, or location and scale both scale as exp(αT) (Philip et al. 2020).
    Peaks are declustered by runs, and fitted as a point process (Coles 2001, chapter 7). A seeded bootstrap draws the
    years with replacement. The pivotal one takes each draw's error off the estimate, scaled to that draw's spread.
    """
    given = [each for each in (covariate, second_covariate, third_covariate) if each is not None]
    blocks, years = None, timeaxis.years(data)
    if distribution == "gpd":
        blocks = Blocks.of(data)
        years = blocks.years
    covariate_units = [each.attrs["units"] for each in given]
    if trend:
        covariate_units.append("year")
    covariates = _covariates_by_year(given, trend, years)
    if event is not None and event not in covariates:
        raise Declined(f"The covariates have no value for {event}, the year of the event.")
    fit = Fit(
        Model(distribution, tail == "lower", dependence == "scale", shape_prior),
        data.attrs["units"],
        year=int(max(set(years) & set(covariates))) if event is None else event,
        has_event=event in years,
        covariates=covariates,
        covariate_units=covariate_units,
    )
    if draws is None:
        draws = SERIES_DRAWS if data.ndim == 1 else MAP_DRAWS
    level = None if threshold is None else in_own_units(threshold, fit.units)
    fitter = _Fitter(fit, years, blocks, include_event, level, separation, draws, bootstrap == "pivotal")
    if only_if is not None and not (only_if == 1).all():
        return fitter.failed(data, "The model fails the evaluation.")
    return fitter.of_series(data) if data.ndim == 1 else fitter.of_cells(data)


def _covariates_by_year(given: list[xr.DataArray], trend: bool, years: np.ndarray) -> dict[int, list[float]]:
    """Tabulate the years that have every covariate, as departures from their means over the record's years."""
    table = xr.Dataset(coords={"year": years})
    columns = [xr.DataArray(each.values, {"year": timeaxis.years(each)}).dropna("year") for each in given]
    if columns:
        table = xr.merge([column.rename(str(place)) for place, column in enumerate(columns)], join="inner")
    if trend:
        table["trend"] = table["year"].astype(float)
    inside = table.sel(year=table["year"].isin(years))
    if lacking := sorted(set(years.tolist()) - set(table["year"].values.tolist())):
        notes.warn(f"Years with no covariate are left out of the fit: {listing(lacking, 6)}.")
    if not all(inside[name].std() > 0 for name in inside):
        raise Declined("A covariate does not vary in the years of the record.")
    departures = np.array([(table[name] - inside[name].mean()).values for name in table])
    departures = departures.reshape(-1, table.sizes["year"])  # also with no covariate at all
    return dict(zip(table["year"].values.tolist(), departures.T.tolist(), strict=True))


@dataclass(frozen=True)
class _Fitter:
    """Fits the series of one item, or that of each of its cells."""

    fit: Fit
    years: np.ndarray
    blocks: Blocks | None  # for peaks
    include_event: bool
    threshold: float | None
    separation: int
    draws: int
    pivotal: bool

    def of_series(self, data: xr.DataArray) -> xr.DataArray:
        try:
            parameters, sample = self._parameters(data.values.astype(float))
        except NoFit as cause:
            return self.failed(data, str(cause))
        has_event = self.fit.has_event and not np.isnan(parameters[0, EVENT])
        if self.fit.has_event and self.include_event and not has_event:
            return self.failed(data, f"The record has no value for {self.fit.year}, or too many gaps in that year.")
        self._describe(sample, parameters[0, THRESHOLD])
        return self._as_item(xr.DataArray(parameters, dims=DIMS), replace(self.fit, sample=sample, has_event=has_event))

    def of_cells(self, data: xr.DataArray) -> xr.DataArray:
        # A cell's draws take more room than its yearly values.
        steps = data.sizes["time"]
        cells = max(TILE_SIZE // max(steps, self._missing().size), 1)
        parameters = xr.apply_ufunc(
            partial(self._of_cell, record=notes.later()),
            whole(data, "time", size=cells * steps).astype(float),
            input_core_dims=[["time"]],
            output_core_dims=[DIMS],
            vectorize=True,
            dask="parallelized",
            output_dtypes=[float],
            dask_gufunc_kwargs={"output_sizes": dict(zip(DIMS, self._missing().shape, strict=True))},
        )
        return self._as_item(parameters, self.fit)

    def failed(self, data: xr.DataArray, reason: str) -> xr.DataArray:
        nothing = data.isel(time=0, drop=True).drop_attrs() * xr.DataArray(self._missing(), dims=DIMS)
        return self._as_item(nothing, self.fit).assign_attrs(reason=reason)

    def _of_cell(self, values: np.ndarray, record: Callable[[notes.Level, str], None]) -> np.ndarray:
        try:
            return self._parameters(values)[0]
        except NoFit as cause:
            if np.isfinite(values).any():
                record("warning", f"Some cells have no value. {cause}")
            return self._missing()

    def _parameters(self, values: np.ndarray) -> tuple[np.ndarray, Sample]:
        """Give the draws of the model's parameters, followed by the threshold and the event's value."""
        model = self.fit.model
        if self.blocks:
            sample, threshold, event = self._peaks(values, self.blocks)
            least = LEAST_YEARS_OF_PEAKS
        else:
            sample, threshold, event = self._yearly(values)
            least = LEAST_YEARS
        if len(np.unique(sample.years)) < least:
            raise NoFit(f"The record is too short: fewer than {least} of its years have enough data.")
        if self.blocks and (~sample.is_threshold).sum() < LEAST_PEAKS:
            raise NoFit(f"Fewer than {LEAST_PEAKS} peaks lie beyond the threshold.")
        if model.distribution == "gamma" and sample.values.min() <= 0:
            raise NoFit("The gamma distribution needs values above zero.")
        if model.scales and self.fit.covariate_units and sample.values.min() < 0:
            raise NoFit("Only values that are never negative can scale with a covariate. Let them shift.")
        draws = model.fit(sample, self.draws, self.pivotal)
        if draws is None:
            raise NoFit(
                f"The fit fails: the {IN_WORDS[model.distribution]} likelihood has no maximum for these values."
            )
        return np.column_stack([draws, np.tile([threshold, event], (len(draws), 1))]), sample

    def _yearly(self, values: np.ndarray) -> tuple[Sample, float, float]:
        event = values[self.years == self.fit.year]
        sample = self._sample(self.years, values, np.zeros(len(values), dtype=bool))
        return sample, np.nan, event[0] if event.size else np.nan

    def _peaks(self, values: np.ndarray, blocks: Blocks) -> tuple[Sample, float, float]:
        years = blocks.complete_years(values)
        sign = -1 if self.fit.model.lower else 1
        if not years.size:
            raise NoFit("No year has enough data.")
        signed = np.where(np.isin(blocks.year_of_step, years), sign * values, np.nan)
        limit = np.nanpercentile(signed, THRESHOLD_PERCENTILE) if self.threshold is None else sign * self.threshold
        # Rounding keeps a value at the threshold from exceeding it after a conversion of units.
        peaks = cluster_peaks(signed - limit - 1e-6 * abs(limit), blocks.position, self.separation)
        sample = self._sample(
            np.concatenate([blocks.year_of_step[peaks], years]),
            np.concatenate([values[peaks], np.full(len(years), sign * limit)]),
            np.arange(len(peaks) + len(years)) >= len(peaks),
        )
        event = np.fmax.reduce(signed[blocks.year_of_step == self.fit.year], initial=np.nan)
        return sample, sign * limit, sign * event

    def _sample(self, years: np.ndarray, values: np.ndarray, is_threshold: np.ndarray) -> Sample:
        kept = np.isfinite(values) & np.isin(years, list(self.fit.covariates))
        if self.fit.has_event and not self.include_event:
            kept &= years != self.fit.year
        covariates = np.array([self.fit.covariates[year] for year in years[kept].tolist()], dtype=float)
        return Sample(years[kept], values[kept], covariates, is_threshold[kept])

    def _describe(self, sample: Sample, threshold: float) -> None:
        from scipy.stats import kendalltau

        count = len(np.unique(sample.years))
        peaks = f"{(~sample.is_threshold).sum()} peaks beyond {threshold:.4g} in " if self.blocks else ""
        notes.note(f"The fit rests on {peaks}{count} years.")
        if not self.fit.covariate_units and not self.blocks and kendalltau(sample.years, sample.values).pvalue < 0.01:
            notes.warn("The values have a trend (Mann-Kendall, p < 0.01), which a fit with no covariate leaves out.")
        if count < FEW_YEARS:
            notes.warn(f"A fit to {count} years is uncertain: the method asks for {FEW_YEARS} or more.")

    def _missing(self) -> np.ndarray:
        return np.full((1 + self.draws, 5 + len(self.fit.covariate_units)), np.nan)

    def _as_item(self, parameters: xr.DataArray, fit: Fit) -> xr.DataArray:
        slopes = [f"slope_{place + 1}" for place in range(len(fit.covariate_units))]
        names = ["location", "log_scale", "shape", *slopes, "threshold", "event"]
        labelled = parameters.assign_coords(draw=np.arange(1 + self.draws), parameter=names)
        return labelled.assign_attrs(fit=fit.as_attribute())
