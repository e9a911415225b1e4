"""The recipe for rain and snow in existing output: the total, or what fell in each interval."""

from datetime import datetime, timedelta

from ...recipes import PlanBuilder, Query, Step, recipe
from ...runtime.core.errors import Declined
from . import asked_fields
from .analyses import Numbers, rain_numbers
from .fields import at_place
from .runs import Output, output
from .weather import TOPIC, is_experiment


@recipe(
    "rain_total",
    topic=TOPIC,
    example="Map the total precipitation, and mark its maximum.",
    asked_by="rain snowfall",
    when=lambda query: not is_experiment(query),
    true_of="total map",
)
def rain_total(query: Query, plan: PlanBuilder) -> None:
    """Map the precipitation or snowfall of a run, in total or in each interval, or give it at a place."""
    runs = output(plan, compares=True, only_treated=True)
    has_times = plan.asked.has("moment", "reference moment")
    is_in_time = plan.asked.has("rate", "intervals", "series", "each_time", "when") or _interval(plan, runs)
    if is_in_time and not has_times:
        _in_time(query, plan, runs)
        return
    rain = plan.step("rain", asked_fields.in_units(plan, _fallen(plan, runs)))
    if place := query.one("place"):
        plan.answer_with(*runs.report(plan, {"value": (rain.at_point(**place), "{name}")}), "value")
        plan.lead = plan.found("value")
        return
    what = "{variable}" if is_in_time or plan.asked.says("snowfall") else "total precipitation"
    _answer(query, plan, runs, rain_numbers(rain, what))
    runs.draw_difference(plan, rain, what.capitalize())
    plan.figure("rain_map", rain.map(mark="max", title=what.capitalize()))


def _answer(query: Query, plan: PlanBuilder, runs: Output, numbers: Numbers) -> None:
    """Answer with the largest amount first, unless the mean is asked for."""
    is_highest = query.says("highest", "strongest")
    is_mean = query.says("mean", "area_mean")
    if plan.asked.says("map") and plan.asked.says("mean"):
        raise Declined('The map is of the total precipitation, not of a mean. Ask for the total, or its "area mean".')
    if is_highest or plan.asked.every("mark") == ("max",):
        query.use("centre")  # that of the heaviest rain
    if plan.asked.every("mark") == ("max",):
        query.use("mark")
    order = ["mean_rain", "most_rain"] if is_mean and not is_highest else ["most_rain", "mean_rain"]
    plan.answer_with(*runs.report(plan, {name: numbers[name] for name in order}), *order)
    plan.lead = plan.found(order[0])


def _in_time(query: Query, plan: PlanBuilder, runs: Output) -> None:
    query.use("series", "each_time", "when")
    rain = plan.step("rain", asked_fields.in_units(plan, through_time(plan, runs)))
    if place := query.one("place"):
        at_place(plan, runs, rain.at_point(**place), None)
        return
    numbers = rain_numbers(rain, "{variable}")
    means = plan.step("mean_rain", numbers["mean_rain"][0])
    maxima = plan.finding("most_rain_each", numbers["most_rain"][0], "Largest {variable}, at each time")
    numbers["most_rain"] = (maxima.time_max(), "largest {variable}, of all times")
    _answer(query, plan, runs, numbers)
    parts = [
        plan.figure("means", means.series(colour="experiment", title="Area mean")),
        plan.figure("maxima", maxima.series(colour="experiment", title="Largest in the domain")),
    ]
    plan.panels("over_time", parts, title="{variable}")
    if plan.asked.says("map"):
        plan.figure("rain_maps", rain.animation(title="{variable}"))


def through_time(plan: PlanBuilder, runs: Output) -> Step:
    """Give the precipitation at each time: in each interval, or accumulated where the question says so."""
    query = plan.query
    every = _interval(plan, runs)
    if query.says("total") and not (every or plan.asked.has("rate", "intervals")):
        return since_start(plan, runs.analysed(plan))
    query.use("intervals")
    is_rate = query.says("rate") or (not every and not plan.asked.says("intervals"))
    return runs.analysed(plan).rain_intervals(every=every, rate=is_rate or None, of=_form(plan))


def _form(plan: PlanBuilder) -> str | None:
    """Give "snowfall" if that is asked for, and None for all precipitation."""
    if not plan.query.says("snowfall"):
        return None
    if plan.asked.says("rain"):
        raise Declined("Ask for the precipitation or for the snowfall. The first includes the second.")
    plan.assume(
        "Snowfall is the snow and ice of the microphysics scheme (SNOWNC), as water and not as a depth of snow."
    )
    return "snowfall"


def since_start(plan: PlanBuilder, run: Step) -> Step:
    return run.getvar(name="SNOWNC" if _form(plan) else "rain")


def _interval(plan: PlanBuilder, runs: Output) -> str | None:
    """Read "hourly", and "6-hour" where that is not the length of the run."""
    hours = plan.query.one("length")
    if every := plan.query.one("every"):
        return str(every)
    return f"{hours} h" if hours and not runs.spans(hours) else None


def _fallen(plan: PlanBuilder, runs: Output) -> Step:
    """Give one map of precipitation: of an interval, between two times, after the spin-up, or since the start."""
    analysed = runs.analysed(plan)
    since, until = _span(plan, runs)
    every = _interval(plan, runs)
    is_rate = plan.query.says("rate")
    if since:
        period = f"{since.replace('first', '')}/{(until or '').replace('last', '')}"  # an end that is empty is open
        analysed = analysed.select(period=None if period == "/" else period)
    if until and (every or is_rate):
        intervals = analysed.rain_intervals(every=every, rate=is_rate or None, of=_form(plan))
        return intervals.snapshot(time=_not_first(until))
    if since or runs.spin_up:
        return analysed.rain_total(of=_form(plan))
    if until:
        plan.assume("The precipitation is the total from the start of the run up to that time, not a rate.")
    return since_start(plan, analysed.snapshot(time=until or "last"))


def _span(plan: PlanBuilder, runs: Output) -> tuple[str | None, str | None]:
    """Find the output times from and to which precipitation is summed. "The 6-hour rain at 18 UTC" starts at 12."""
    since = runs.time(plan, "reference moment")
    until = runs.time(plan)
    every = _interval(plan, runs)
    if until and runs.spin_up:
        raise Declined(
            "Precipitation up to a time counts from the start of the run. Leave out the time or the spin-up."
        )
    if since and (every or plan.query.says("rate")):
        raise Declined("Between two times, ask for the total. For each interval or for a rate, leave out the times.")
    if until and every:
        plan.query.use("last_span")
        end = datetime.fromisoformat(runs.last_time() if until == "last" else _not_first(until))
        since = (end - timedelta(hours=float(every.split()[0]))).isoformat()[:16]
    for time in filter(None, (since, until)):
        runs.require_saved(plan, time)
    return since, until


def _not_first(time: str) -> str:
    if time == "first":
        raise Declined("No interval ends at the first output time.")
    return time
