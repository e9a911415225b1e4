"""From raw data to the means that an analysis starts from, for any quantity, region, season and kind of data."""

from dataclasses import dataclass
from typing import Any, Literal

from ..questions.places import is_point
from ..questions.quantities import Call
from ..questions.wording import period_words
from ..runtime.core.errors import Declined, joined, listing
from ..runtime.core.periods import YEAR
from ..runtime.geo import regions
from .builder import PlanBuilder
from .data import Data
from .draft import Step
from .years import spanning

# Yearly or monthly values, the data's own time steps, their mean, or their mean seasonal cycle.
To = Literal["yearly", "monthly", "own", "mean", "cycle"]
_OWN_STEPS = {"seasonal": "season", "subdaily": "hour"}  # terms that only data of this frequency can answer
# Indices that are one day's value, and their units.
_OF_ONE_DAY = {"txx": "degC", "txn": "degC", "tnx": "degC", "tnn": "degC", "rx1day": "mm/day"}


@dataclass(frozen=True)
class Pair:
    """The same step for the question's runs and, if it has one, for its reference."""

    runs: Step
    observed: Step | None = None

    def then(self, operation: str, /, **parameters: Any) -> "Pair":
        observed = self.observed and self.observed.then(operation, **parameters)
        return Pair(self.runs.then(operation, **parameters), observed)

    def named(self, plan: PlanBuilder, name: str) -> "Pair":
        return Pair(plan.step(name, self.runs), self.observed and plan.step(f"observed_{name}", self.observed))


def series(plan: PlanBuilder, data: Data, period: str | None, to: To = "yearly") -> Step:
    """Average over the question's region, or sum where the quantity is a total, and then in time."""
    raw = _selected(plan, data, period, to, plan.data.region or data.derived.cells)
    if data.quantity.key == "amoc" and data.derived.total:
        strength = raw.apply(data.derived.total, latitude=plan.data.latitude)
        return _in_time(plan, data, strength, period, to)
    if data.quantity.key.startswith(("amoc", "t_")) and 26 <= (plan.asked.latitude or 0) <= 26.5:
        plan.query.use("latitude")  # that of the RAPID array, which measured these
    if plan.asked.says("single_event") and data.gridded and not is_point(plan.data.region):
        plan.assume("The extreme is that of any cell in the region.")
        values = raw.area_min() if plan.asked.says("lowest") else raw.area_max()
    else:
        values = raw.apply(data.derived.total or {"area_mean": {}})
    return _in_time(plan, data, values, period, to)


def field(plan: PlanBuilder, data: Data, period: str | None, to: To, whole: bool = False) -> Step:
    """Average each cell in time. The `whole` grid is kept where it is to be regridded before the region is cut."""
    if data.derived.total:
        raise Declined(f"The {data.quantity.name} is a total, and has no map. Ask for the concentration.")
    if not data.gridded:
        raise Declined("The data have no grid, so they cannot be mapped.")
    region = None if whole else plan.data.region
    return _in_time(plan, data, _selected(plan, data, period, to, region), period, to)


def regridded_field(
    plan: PlanBuilder, data: Data, period: str | None, to: To, spacing: str | None, call: Call | None = None
) -> Step:
    """Give the field, after a `call` on each cell, on a grid of this spacing or else on its own.

    The region is cut after regridding, so that the cells at its edge are whole.
    """
    values = field(plan, data, period, to, whole=bool(spacing)).apply(call)
    if not spacing:
        return values
    return values.regrid(to=spacing).select(region=plan.data.region)


def is_single_day(plan: PlanBuilder, data: Data) -> bool:
    """Tell "the hottest day in JJA" or its date, which come from the days themselves, as the index is of years."""
    is_index = bool(data.derived.frequency) and data.quantity.key in _OF_ONE_DAY
    return is_index and plan.asked.has("season", "when") and plan.asked.says("single_event")


def _selected(plan: PlanBuilder, data: Data, period: str | None, to: To, region: Any) -> Step:
    """Cut the raw data to the question's level, region and period, and derive the quantity from them."""
    if _stands_for_period(plan, data, to):
        if period and period != str(data.kinds[0].period):
            name = joined(data.datasets)
            plan.assume(f"{name} has no single years, so its own mean stands for {period_words(period)}.")
        period = None
    if data.at_stations and plan.asked.has("beside_grid"):
        region = None  # which is the station's own place in the grid
    level, layer = _level_and_layer(plan, data)
    is_of_days = is_single_day(plan, data) and to == "own" and not plan.asked.baseline
    if (data.derived.frequency or data.derived.calibrated) and not is_of_days:
        return _index(plan, data, data.start.select(level=level, region=region), period, to)
    values = data.start.select(period=plan.data.years.to_read(period, data), level=level, region=region)
    if is_of_days:
        plan.query.use("single_event")
        return values.convert(to=_OF_ONE_DAY[data.quantity.key])
    return values.apply(data.derived.first, **layer)


def _stands_for_period(plan: PlanBuilder, data: Data, to: To) -> bool:
    """Tell whether a climatology may stand for a period: as the reference, or where the question names none."""
    is_reference = data is not plan.data.runs and not data.simulated
    return not data.dated and to in ("mean", "cycle") and (is_reference or not plan.asked.period)


def _level_and_layer(plan: PlanBuilder, data: Data) -> tuple[str | None, dict[str, str]]:
    """Give the level to select, or else the layer over which a quantity such as heat content is summed."""
    level = plan.query.level
    if not (data.derived.layered and level and "-" in level):
        return level, {}
    top, bottom = level.removesuffix(" m").split("-")
    return None, {"top": f"{top} m", "bottom": f"{bottom} m"}


def _index(plan: PlanBuilder, data: Data, values: Step, period: str | None, to: To) -> Step:
    """Compute an index: of the whole record, where its spells or its base period may lie outside the period."""
    index, years = data.derived, plan.data.years
    if not (index.reaches_back or index.calibrated):
        values = values.select(period=years.to_read(period, data))
    if len(data.variables) > 1:
        values = values.apply(index.combine)
    parameters: dict[str, Any] = {}
    if plan.asked.has("daily_limit"):
        parameters["threshold"], edge = plan.query.one("daily_limit")
        usual_edge = "inclusive" if data.variables[0] == "pr" else "exclusive"  # as the ETCCDI defines them
        if edge != usual_edge:
            parameters["inclusive"] = edge == "inclusive"
    elif index.calibrated:
        parameters["baseline"] = years.base_period(data)
    if index.monthly:
        return values.apply(index.first, **parameters).select(period=years.to_read(period, data))
    if to in ("monthly", "cycle"):
        parameters["per"] = "month"
    elif plan.asked.season:
        parameters["season"] = plan.asked.season
        period = period and years.of_seasons(period)
    if index.counts:
        plan.query.use("count")  # "how many warm nights"
        plan.assume(f"The index is counted in each {parameters.get('per', 'year')}.")
    return values.apply(index.first, **parameters).select(period=period)


def _in_time(plan: PlanBuilder, data: Data, values: Step, period: str | None, to: To) -> Step:
    season = plan.query.season
    if to in ("yearly", "monthly") and not data.dated:
        raise Declined(f"The data of {listing(data.datasets, 3)} are means over many years, and hold no single ones.")
    if to in ("mean", "own") and data.frequency == "day":
        plan.query.use("daily")
    if to == "cycle":
        values = values.select(season=season).climatology()
    elif to == "monthly":
        values = values.monthly_mean().select(season=season)
    elif to == "yearly" or (to == "mean" and _is_mean_of_years(plan, data, period)):
        values = one_a_year(plan, data, values, season)
    elif not data.derived.frequency or is_single_day(plan, data):  # an index is of its season already
        values = values.select(season=season)
    if to == "mean":
        values = values.time_mean()
    return shown(data, values.apply(data.derived.last))


def _is_mean_of_years(plan: PlanBuilder, data: Data, period: str | None) -> bool:
    """Tell whether a mean is that of annual or seasonal means, and not that of the time steps as they are."""
    if plan.asked.season and plan.asked.says("yearly") and plan.asked.says("short_period"):
        raise Declined(f"{plan.asked.season} is only part of a year, and has no annual mean. Leave out one of the two.")
    if not data.has_years:
        # Less than a year has no annual mean, and `annual_mean` says so.
        return plan.asked.says("yearly") and any(record.stop - record.start < YEAR for record in data.periods)
    if plan.asked.season or (plan.asked.says("yearly") and "-" in (period or "")):
        return True
    if period:
        return "-" not in period
    return bool(plan.data.years.shared(data)) and not plan.asked.says("whole") and data.frequency not in ("hour", "day")


def one_a_year(plan: PlanBuilder, data: Data, values: Step, season: str | None) -> Step:
    """Take annual or seasonal means, unless the data are means over a season already, and that season will do."""
    # A record of NDJFM will do for "winter", but not for "DJF".
    will_do = not season or (plan.asked.says("loose_season") and data.is_mean_over(season))
    if data.season and data.frequency == "yr" and will_do:
        plan.assume(f"The data are means over {data.season}, and are used as they are.")
        return values
    if season:
        return values.seasonal_mean(season=season)
    if not (plan.asked.says("yearly") or data.derived.frequency):
        plan.assume("No season was named, so annual means are used.")
    return values.annual_mean()


def shown(data: Data, values: Step) -> Step:
    """Convert to the units in which the quantity is usually given."""
    return values.convert(to=data.quantity.shown) if data.quantity.shown else values


def time_steps(plan: PlanBuilder, usual: To = "yearly") -> To:
    """Decide whether the question is about yearly values, monthly ones, or the data's own time steps."""
    query, runs = plan.query, plan.data.runs
    is_monthly = query.says("monthly")
    asked_steps = {frequency for term, frequency in _OWN_STEPS.items() if query.says(term)}
    if query.season or query.says("yearly") or (query.says("interannual") and not is_monthly):
        return "yearly"
    if asked_steps - {runs.frequency}:
        raise Declined("The data have other time steps. Ask for monthly or annual values, or name a season.")
    if asked_steps:
        return "own"
    if is_monthly or (plan.data.index and runs.frequency == "mon") or runs.derived.monthly:
        return "monthly"
    return "yearly" if runs.frequency == "yr" else usual


def paired_fields(plan: PlanBuilder, name: str, period: str | None, to: To, then: str | None = None) -> Pair:
    """Put the runs on the reference's grid, and keep the cells at which all of them and the reference have data."""
    runs, observed = plan.data.runs, plan.data.observed
    assert observed
    _check_overlap(plan, runs, observed)
    spacing = plan.data.spacing(runs, observed)
    call: dict[str, Any] | None = {then: {}} if then else None
    ours = field(plan, runs, period, to, whole=bool(spacing))
    theirs = regridded_field(plan, observed, period, to, spacing)
    theirs = plan.step(f"observed_{name}_field", theirs.apply(call))
    if spacing:
        ours = ours.regrid(like=theirs, match=[])
    ours = plan.step(f"{name}_field", ours.apply(call).mask_like(other=theirs, match=[]))
    plan.assume("The comparison is over the cells at which all the datasets and the reference have data.")
    return Pair(ours, theirs).then("mask_like", other=ours, match=[])


def _check_overlap(plan: PlanBuilder, runs: Data, observed: Data) -> None:
    """Decline a comparison of means over different parts of the globe."""
    for grid in observed.grids:
        wanted = regions.resolve(plan.data.region).box if plan.data.region else grid.box
        for other in runs.grids:
            if wanted.share_in(other.box) < 0.75:
                raise Declined(f"The data cover {other.box} only. Name a region inside it for the comparison.")


def area_means(plan: PlanBuilder, name: str, period: str | None, to: To = "yearly") -> Pair:
    """Take the area means of the runs and of the reference: over the same cells, if both have a grid."""
    runs, observed = plan.data.runs, plan.data.observed
    if observed and runs.mappable and observed.gridded and not runs.derived.ratio:
        return paired_fields(plan, name, period, to).then("area_mean").named(plan, name)
    ours = series(plan, runs, period, to)
    theirs = series(plan, observed, period, to) if observed else None
    return Pair(ours, theirs).named(plan, name)


def departures(plan: PlanBuilder, values: Step, baseline: str, period: str | None) -> Step:
    """Take anomalies from a baseline, and only then cut to the period, which the baseline may lie outside."""
    years = plan.data.years
    return values.anomaly(baseline=years.of_seasons(baseline)).select(period=period and years.of_seasons(period))


def record(plan: PlanBuilder, period: str | None, to: To, pooled: bool = False) -> Step:
    """Give the quantity's values in time, as anomalies if they are asked for. `pooled` averages the ensemble first."""
    runs, years = plan.data.runs, plan.data.years
    if years.baseline:
        to_read = None
        if period and not period.endswith("/"):
            to_read = spanning(period, years.baseline)
        values = departures(plan, series(plan, runs, to_read, to), years.baseline, period)
        plan.query.use("anomaly")
    else:
        values = series(plan, runs, period, to)
        if plan.data.wants_anomalies:
            plan.assume("No baseline was named, so anomalies depart from the mean of the period itself.")
            values = values.anomaly()
    if pooled and runs.simulated and plan.data.members() == "all":
        values = values.ensemble_mean(over="member")
    if pooled and runs.several:
        values = values.ensemble_mean(over="dataset")
    return plan.step("record", values)
