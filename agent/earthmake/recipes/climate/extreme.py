from ...runtime.core.errors import Declined
from .. import PlanBuilder, Query, Step, recipe
from ..means import To, field, is_single_day, record, series, time_steps
from ..reporting import OF, draw_record

_ENDS = {"highest": "max", "lowest": "min"}
_PARTS = {"lat": "Latitude", "lon": "Longitude", "year": "Year", "month": "Month"}
_VAGUE = 'Say which extreme is meant, as in "the warmest year", "the warmest month" or "where is it warmest".'


def _is_extreme_in_record(query: Query) -> bool:
    """Tell "the warmest year" from "the warmest model", "the warmest place" and "a maximum of 35 °C"."""
    if query.has("where", "size") or query.says_all("highest", "lowest", "difference"):
        return False
    of_runs = query.says("ranking", "spread", "between_models", "across_members", "bias", "score", "rmse")
    return query.says("year", "month", "when") or not of_runs


def asked_ends(query: Query) -> dict[str, str]:
    """Give the extremes that are asked for, each with the end of its operation's name."""
    wanted = {"highest": query.says("highest", "peak"), "lowest": query.says("lowest")}
    return {name: end for name, end in _ENDS.items() if wanted[name]}


@recipe(
    "extreme",
    example="Which year has the highest temperature?",
    asked_by="highest lowest peak",
    when=_is_extreme_in_record,
    true_of="series when",
)
def extreme(query: Query, plan: PlanBuilder) -> None:
    """Find the highest or lowest value of a quantity and when it occurs, as the warmest year or the wettest month."""
    runs = plan.data.runs
    is_monthly = query.says("month", "cycle", "monthly", "monthly_climatology")
    if _is_on_map(plan, is_monthly):
        _on_map(query, plan)
        return
    is_usual = _is_of_mean_cycle(plan, is_monthly)
    if is_usual and (query.says("year") or query.baseline or query.season):
        raise Declined(_VAGUE)
    to = "cycle" if is_usual else _steps(plan, is_monthly)
    is_whole_record = not (query.period or to in ("yearly", "cycle") or runs.several)
    period = None if is_whole_record else plan.data.years.chosen()
    values = record(plan, period, to, pooled=query.says("ensemble_mean"))
    parts = {"cycle": ["month"], "yearly": ["year"]}.get(to, ["year", "month"])
    for name, end in asked_ends(query).items():
        what = "month of the mean cycle" if is_usual else "value"
        # A station's record is the extreme that was measured, whatever its gaps.
        coverage = 0.01 if runs.at_stations and to == "own" else None
        _report(plan, name, values.then(f"time_{end}", coverage=coverage), what, parts)
        _report_other_reading(plan, name, period, to)
    draw_record(plan, values, mark=_first_end(query))


def _first_end(query: Query) -> str:
    return next(iter(asked_ends(query).values()))


def _is_on_map(plan: PlanBuilder, is_monthly: bool) -> bool:
    asked, runs = plan.asked, plan.data.runs
    is_series = asked.says("when", "ocean_index") or (asked.says("mean") and bool(asked.region))
    return runs.mappable and not (is_monthly or asked.says("year") or (runs.has_years and is_series))


def _is_of_mean_cycle(plan: PlanBuilder, is_monthly: bool) -> bool:
    """Tell "which month is the warmest" from "which month was the warmest"."""
    asked, runs = plan.asked, plan.data.runs
    if asked.says("cycle", "monthly_climatology") or (asked.says("climatology") and is_monthly) or not runs.dated:
        return True
    if asked.has("anomaly", "baseline", "monthly", "year", "whole") or (asked.says("past") and not asked.says("mean")):
        return False
    return asked.says("month") and runs.absolute


def _steps(plan: PlanBuilder, is_monthly: bool) -> To:
    if is_single_day(plan, plan.data.runs):
        return "own"
    if is_monthly and not plan.asked.season and not plan.asked.says("yearly"):
        return "monthly"
    if plan.query.says("year") and not plan.asked.says("seasonal", "subdaily"):
        return "yearly"
    return time_steps(plan, "own")


def _on_map(query: Query, plan: PlanBuilder) -> None:
    if plan.data.runs.has_years:
        raise Declined(_VAGUE)
    mean = plan.step("record", field(plan, plan.data.runs, plan.data.years.chosen(), "mean"))
    for name, end in asked_ends(query).items():
        _report(plan, name, mean.then(f"area_{end}"), "cell of the mean", ["lat", "lon"])
    plan.figure("record_map", mean.map(mark=_first_end(query)))


def _report(plan: PlanBuilder, name: str, value: Step, what: str, parts: list[str]) -> None:
    found = plan.finding(name, value, f"{name.capitalize()} {what} {OF}")
    plan.lead = plan.lead or found
    plan.query.use("year")
    for part in parts:
        plan.finding(f"{part}_of_{name}", found.locate(part=part), f"{_PARTS[part]} of the {name} value")


def _report_other_reading(plan: PlanBuilder, name: str, period: str | None, to: To) -> None:
    """Add the extreme of single months or of annual means, where the question may mean that too."""
    asked, runs = plan.asked, plan.data.runs
    operation = f"time_{_ENDS[name]}"
    if is_single_day(plan, runs):
        return
    if not runs.has_years or asked.has("cycle", "climatology", "monthly_climatology", "baseline", "anomaly"):
        return
    if to == "cycle":
        months = plan.step("other_steps", series(plan, runs, period, "monthly"))
        plan.finding(f"{name}_single_month", months.then(operation), f"The {name} single month")
    elif to == "own" and not asked.says("seasonal", "subdaily", "ensemble_mean") and "-" not in (period or ""):
        years = plan.step("other_steps", series(plan, runs, period))
        found = plan.finding(f"{name}_annual_mean", years.then(operation), f"The {name} annual mean")
        plan.finding(f"year_of_{name}_annual_mean", found.locate(part="year"), f"Year of the {name} annual mean")
