"""The recipes for one field of existing output: its numbers, its map and its cross-section."""

from ...recipes import PlanBuilder, Query, Step, recipe
from ...runtime.core.errors import Declined
from ..runtime.output.table import fields
from .analyses import AFTER_START, OWN, rain_numbers
from .runs import Output, output, start_of
from .weather import TOPIC, is_experiment

NEAR_GROUND = {
    "tc": "T2",
    "td": "td2",
    "rh": "rh2",
    "theta": "theta2",
    "wspd": "wspd10",
    "vort": "vort10",
    "dbz": "mdbz",
}
ZERO_AT_START = ("LH", "HFX", "PBLH")
STRONGEST_IS_HIGHEST = ("wspd", "wspd10", "dbz", "mdbz", "wa", "mcape", "LH", "HFX")
_STATISTICS = {"lowest": "min", "highest": "max", "strongest": "max", "mean": "mean"}
_FINDINGS = {"mean": "mean", "max": "highest", "min": "lowest"}


@recipe(
    "field",
    topic=TOPIC,
    example="Map the 2 m temperature, and mark its maximum.",
    asked_by="",
    otherwise=lambda query: query.has("field") and not is_experiment(query),
    true_of="when",
)
def field(query: Query, plan: PlanBuilder) -> None:
    """Give one field of a run, with its mean and extremes, a map and a series."""
    runs, name = output(plan, compares=True, only_treated=True), _field_name(query, plan)
    time = runs.time(plan)
    statistic, over_time = _statistic(query, plan, name, time)
    mark = query.one("mark") or (statistic if statistic != "mean" else None)
    values = _values(query, plan, runs, name, time)
    at_each_time = {"mean": values.area_mean(), "max": values.area_max(), "min": values.area_min()}
    numbers = at_each_time if time else _over_time(plan, at_each_time)
    first = str(statistic if over_time else mark or "mean")
    when = f"at {time}" if time else "over the output times"
    for key in dict.fromkeys([first, *numbers]):
        what = f"{_FINDINGS[key]} {{variable}} in the domain {when}"
        if key == first:
            plan.answer_with(*runs.report(plan, {_FINDINGS[key]: (numbers[key], what)}))
        plan.answer.append(plan.finding(_FINDINGS[key], numbers[key], what).name)
    plan.lead = plan.found(_FINDINGS[first])
    shown = (
        values.then(f"time_{statistic}")
        if over_time
        else values.apply(None if time else {"snapshot": {"time": "last"}})
    )
    title = f"{_FINDINGS[first]} {{variable}} over the output times" if over_time else "{variable}"
    usual = "min" if name in ("slp", "z") else "max"
    plan.figure("field_map", shown.map(mark=mark or usual, limits=[0, 60] if "dbz" in name else None, title=title))


def _field_name(query: Query, plan: PlanBuilder) -> str:
    name = str(query.one("field"))
    if str(query.level).endswith("m"):
        plan.assume("The level is a height above sea level, not above the ground.")
    if query.level or fields()[name].shape != "volume":
        return name
    if name not in NEAR_GROUND:
        raise Declined(f'Name a level, as in "{plan.asked.typed["field"]} at 500 hPa", or ask for a cross-section.')
    plan.assume(f"No level was named, so the field is the {fields()[NEAR_GROUND[name]].long_name}.")
    return NEAR_GROUND[name]


def _statistic(query: Query, plan: PlanBuilder, name: str, time: str | None) -> tuple[str | None, bool]:
    """Give the one statistic that is asked for, and tell whether the map shows it in each cell over time."""
    asked = {statistic for term, statistic in _STATISTICS.items() if query.says(term)}
    is_map = query.says("map")
    faults = {
        "Ask for the area mean over time, in which its extremes can be read.": query.says("area_mean")
        and asked - {"mean"},
        'Say "highest" or "lowest" for this field.': query.says("strongest") and name not in STRONGEST_IS_HIGHEST,
        "Ask for one time or for a series over time, not both.": query.says("series", "each_time") and time,
        "A map shows one time, or the minimum, maximum or mean over time.": is_map and query.says("each_time"),
        "Ask for one of the minimum, the maximum and the mean at a time.": len(asked) > 1
        and (is_map or "mean" in asked),
        'One time has no mean to map. Leave out the time, or ask for the "area mean".': is_map
        and time
        and "mean" in asked,
    }
    for message in filter(faults.get, faults):
        raise Declined(message)
    over_time = bool(is_map and asked and not time)
    if over_time:
        plan.assume("The map is taken over the output times in each cell. What lies between them is not seen.")
    elif not time:
        plan.assume("No time was named, so the map shows the last. The numbers are of all output times.")
    return (asked.pop() if len(asked) == 1 else None), over_time


def _values(query: Query, plan: PlanBuilder, runs: Output, name: str, time: str | None) -> Step:
    is_from_start = any(str(run.period)[:16] == start_of(run) for run in runs.files)
    skips_first = name in ZERO_AT_START and is_from_start and not (runs.spin_up or time)
    if skips_first:
        plan.assume("The first output time is left out, as this field is zero at the start of a run.")
    analysed = runs.analysed(plan, at_least=AFTER_START if skips_first else None)
    values = (analysed.snapshot(time=time) if time else analysed).getvar(name=name, level=query.level)
    return plan.step("field", _in_units(query, values))


def _in_units(query: Query, values: Step) -> Step:
    return values.convert(to=query.units) if query.units else values


def _over_time(plan: PlanBuilder, at_each_time: dict[str, Step]) -> dict[str, Step]:
    """Report and draw the area's mean and extremes at each time, and reduce each over time."""
    names = {"mean": ("area_means", "means"), "max": ("highest_each", "maxima"), "min": ("lowest_each", "minima")}
    numbers, parts = {}, []
    for key, (name, figure) in names.items():
        series = plan.finding(name, at_each_time[key], f"{_FINDINGS[key]} value at each time")
        parts.append(plan.figure(figure, series.series(colour="experiment", title=_FINDINGS[key].capitalize())))
        numbers[key] = series.then(f"time_{key}")
    plan.panels("over_time", parts, columns=3, title="{variable}")
    return numbers


@recipe(
    "rain_total",
    topic=TOPIC,
    example="Map the total precipitation, and mark its maximum.",
    asked_by="rain",
    when=lambda query: not is_experiment(query),
    true_of="total map",
)
def rain_total(query: Query, plan: PlanBuilder) -> None:
    """Map the total precipitation of a run, with its maximum marked."""
    is_highest, is_mean = query.says("highest", "strongest"), query.says("mean", "area_mean")
    if plan.asked.says("map") and plan.asked.says("mean"):
        raise Declined('The map is of the total precipitation, not of a mean. Ask for the total, or its "area mean".')
    if plan.asked.every("mark") == ("max",):
        is_highest = bool(query.every("mark"))
    if is_highest:
        query.use("centre")  # that of the heaviest rain
    runs = output(plan, compares=True, only_treated=True)
    rain = plan.step("rain", _in_units(query, _fallen(plan, runs)))
    numbers = rain_numbers(rain)
    order = list(numbers) if is_mean and not plan.asked.says("highest", "strongest") else list(numbers)[::-1]
    plan.answer_with(*runs.report(plan, {name: numbers[name] for name in order}), *order)
    plan.lead = plan.found(order[0])
    plan.figure("rain_map", rain.map(mark="max", title="Total precipitation"))


def _fallen(plan: PlanBuilder, runs: Output) -> Step:
    analysed, since, time = runs.analysed(plan), runs.time(plan, "reference moment"), runs.time(plan)
    if time and runs.spin_up:
        raise Declined(
            "Precipitation up to a time counts from the start of the run. Leave out the time or the spin-up."
        )
    if since:
        period = f"{since.replace('first', '')}/{(time or '').replace('last', '')}"
        return analysed.select(period=None if period == "/" else period).rain_total()
    if runs.spin_up:
        return analysed.rain_total()
    if time:
        plan.assume("The precipitation is the total from the start of the run up to that time, not a rate.")
    return analysed.snapshot(time=time or "last").getvar(name="rain")


@recipe(
    "convergence",
    topic=TOPIC,
    example="Map the divergence of the 10 m wind, and mark the strongest convergence.",
    asked_by="divergence convergence",
    true_of="map centre",
)
def convergence(query: Query, plan: PlanBuilder) -> None:
    """Map the divergence of the wind, with the zone of the strongest convergence boxed."""
    if query.says("strongest") and not query.says("convergence"):
        raise Declined("The strongest convergence can be marked, but not the strongest divergence.")
    if query.one("field") not in (None, "wspd", "wspd10"):
        raise Declined("The divergence is that of the wind.")
    runs = output(plan)
    if not query.level:
        plan.assume("No level was named, so the 10 m wind is used.")
    values = plan.step(
        "divergence", runs.analysed(plan).getvar(name="div" if query.level else "div10", level=query.level)
    )
    if time := runs.time(plan):
        then = values.snapshot(time=time)
    else:
        plan.assume("No time was named, so that of the strongest convergence is shown.")
        then = values.snapshot(when=plan.step("peak", values.area_min().time_min()), match=OWN)
    then = plan.step("divergence_then", then)
    plan.finding("convergence", then.area_min(), "Strongest convergence, as the lowest divergence")
    title = "Divergence and the strongest convergence"
    plan.figure("divergence_map", then.convert(to="1e-4 s-1").map(mark="min", marker="box", title=title))


@recipe(
    "cross_section",
    topic=TOPIC,
    example="Plot a cross-section of the reflectivity.",
    asked_by="section",
    when=lambda query: not query.says("warm_core"),
    true_of="vertical",
)
def cross_section(query: Query, plan: PlanBuilder) -> None:
    """Cut a field vertically, between two places or through its maximum."""
    runs, name, places = output(plan), query.one("field"), query.every("place")
    if not name or len(places) not in (0, 2):
        raise Declined(
            "A cross-section is of one field between two places, as in: of wind from 20°N 120°E to 21°N 126°E."
        )
    time = runs.time(plan)
    if not time:
        plan.assume("No time was named, so the last is shown.")
    levels = {"from": "250 m", "to": "16 km", "every": "250 m"}
    values = plan.step("field", runs.analysed(plan).snapshot(time=time or "last").getvar(name=name, levels=levels))
    maximum = plan.step("maximum", values.area_max().level_max())
    ends = {"start": places[0], "end": places[1]} if places else {"through": maximum, "match": OWN}
    cut = plan.step("cut", values.cross_section(**ends))
    plan.finding("highest", cut.area_max().level_max(), "Highest {variable} in the section")
    if not places:
        plan.assume("No places were named, so it runs 400 km from west to east through the field's maximum.")
        plan.report(maximum, "The maximum through which it runs")
    plan.figure(
        "cut_figure", cut.section(limits=[0, 60] if name == "dbz" else None, title="Cross-section of {variable}")
    )
