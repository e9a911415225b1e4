"""The recipes for one field of existing output: its numbers, its value at a place, its map and its cross-section."""

from ...recipes import PlanBuilder, Query, Step, recipe
from ...runtime.core.errors import Declined
from . import asked_fields
from .analyses import AFTER_START, OWN
from .runs import Output, output, start_of
from .weather import TOPIC, is_experiment

ZERO_AT_START = ("LH", "HFX", "PBLH")
STRONGEST_IS_HIGHEST = (
    *("wspd", "wspd10", "dbz", "mdbz", "wa", "updraft", "mcape", "LH", "HFX"),
    *("shear01", "shear03", "shear06", "deep_shear", "helicity", "updraft_helicity"),
)
TOLD_BY_MAXIMUM = ("updraft", "updraft_helicity", "dbz", "mdbz")  # of small, intense cells
_STATISTICS = {"lowest": "min", "highest": "max", "strongest": "max", "mean": "mean"}
_FINDINGS = {"mean": "mean", "max": "highest", "min": "lowest"}


@recipe(
    "field",
    topic=TOPIC,
    example="Map the 2 m temperature, and mark its maximum.",
    asked_by="",
    otherwise=lambda query: query.has("field", "barbs") and not is_experiment(query),
    true_of="when",
)
def field(query: Query, plan: PlanBuilder) -> None:
    """Give one field of a run, with its mean and extremes, a map and a series."""
    runs = output(plan, compares=True, only_treated=True)
    if query.has("place") and len(plan.asked.every("field")) > 1:
        _several_at_place(query, plan, runs)
        return
    wanted, time = asked_fields.arguments(plan, asked_fields.one_field(plan)), runs.time(plan)
    name = wanted["name"]
    analysed = _analysed(plan, runs, name, time)
    values = plan.step("field", asked_fields.in_units(plan, analysed.getvar(**wanted)))
    if place := query.one("place"):
        if query.says("strongest") and name not in STRONGEST_IS_HIGHEST:
            raise Declined('Say "highest" or "lowest" for this field.')
        at_place(plan, runs, values.at_point(**place), time)
        return
    statistic, over_time = _statistic(query, plan, name, time)
    mark = query.one("mark") or (statistic if statistic != "mean" else None)
    at_each_time = {"mean": values.area_mean()}
    if not name.startswith("wdir"):  # no direction is higher than another
        at_each_time |= {"max": values.area_max(), "min": values.area_min()}
    elif mark:
        raise Declined("A direction has no highest or lowest value.")
    numbers = at_each_time if time else _over_time(plan, at_each_time)
    first = str(statistic if over_time else mark or statistic or ("max" if name in TOLD_BY_MAXIMUM else "mean"))
    when = f"at {time}" if time else "over the output times"
    for key in dict.fromkeys([first, *numbers]):
        what = f"{_FINDINGS[key]} {{variable}} in the domain {when}"
        if key == first:
            plan.answer_with(*runs.report(plan, {_FINDINGS[key]: (numbers[key], what)}))
        plan.answer.append(plan.finding(_FINDINGS[key], numbers[key], what).name)
    plan.lead = plan.found(_FINDINGS[first])
    last = None if time else {"snapshot": {"time": "last"}}
    shown = values.then(f"time_{statistic}") if over_time else values.apply(last)
    if over_time and asked_fields.has_barbs(plan):
        raise Declined("Barbs show the wind at one time. Name the time, or leave out the barbs.")
    title = f"{_FINDINGS[first]} {{variable}} over the output times" if over_time else "{variable}"
    moment = f"the {time or 'last'} time" if time in (None, "first", "last") else time
    runs.draw_difference(plan, shown, title if over_time else f"{title} at {moment}")
    usual = None if name.startswith("wdir") else "min" if name in ("slp", "z") else "max"
    drawn = shown.map(mark=mark or usual, **asked_fields.barbs(plan, analysed.apply(last)), title=title)
    # Two cases find each other's maps by the names of their leading findings.
    plan.figure(f"{_FINDINGS[first]}_map" if query.contrast else "field_map", drawn)


def _several_at_place(query: Query, plan: PlanBuilder, runs: Output) -> None:
    time, numbers = runs.time(plan), {}
    for name in query.every("field"):
        wanted = asked_fields.arguments(plan, name)
        analysed = runs.analysed(plan)
        values = (analysed.snapshot(time=time) if time else analysed).getvar(**wanted).at_point(**query.one("place"))
        numbers[name.lower()] = (values, f"{{name}} at {time}" if time else "{name}")
    plan.answer_with(*runs.report(plan, numbers))
    if not time:
        query.use("series", "each_time")
        parts = [plan.figure(f"{name}_series", Step(name).series(colour="experiment")) for name in numbers]
        plan.panels("time_series", parts, columns=1)


def at_place(plan: PlanBuilder, runs: Output, values: Step, time: str | None) -> None:
    """Report a field at one place: at a time, or at every time with a statistic of them."""
    query, numbers = plan.query, {"value": (values, f"{{name}} at {time}" if time else "{name}")}
    if not time:
        values = plan.step("value", values)
        query.use("series", "each_time")
        plan.figure("time_series", values.series(colour="experiment"))
        statistics = {}
        for term, way in _STATISTICS.items():
            if query.says(term):
                title = f"{_FINDINGS[way]} {{variable}} at the place over the output times"
                statistics[_FINDINGS[way]] = (values.then(f"time_{way}"), title)
        numbers = statistics | numbers
    plan.answer_with(*runs.report(plan, numbers), *numbers)
    plan.lead = plan.found(next(iter(numbers)))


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


def _analysed(plan: PlanBuilder, runs: Output, name: str, time: str | None) -> Step:
    is_from_start = any(str(run.period)[:16] == start_of(run) for run in runs.files)
    skips_first = name in ZERO_AT_START and is_from_start and not (runs.spin_up or time)
    if skips_first:
        plan.assume("The first output time is left out, as this field is zero at the start of a run.")
    analysed = runs.analysed(plan, at_least=AFTER_START if skips_first else None, every=plan.query.one("every"))
    return analysed.snapshot(time=time) if time else analysed


def _over_time(plan: PlanBuilder, at_each_time: dict[str, Step]) -> dict[str, Step]:
    """Report and draw the area's mean and extremes at each time, and reduce each over time."""
    names = {"mean": ("area_means", "means"), "max": ("highest_each", "maxima"), "min": ("lowest_each", "minima")}
    numbers, parts = {}, []
    for key in at_each_time:
        name, figure = names[key]
        series = plan.finding(name, at_each_time[key], f"{_FINDINGS[key]} value at each time")
        parts.append(plan.figure(figure, series.series(colour="experiment", title=_FINDINGS[key].capitalize())))
        numbers[key] = series.then(f"time_{key}")
    plan.panels("over_time", parts, columns=3, title="{variable}")
    return numbers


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
        "divergence", runs.analysed(plan).getvar(**asked_fields.arguments(plan, "div" if query.level else "div10"))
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
    query.use("above_sea")
    above = "ground" if query.says("above_ground") else None
    then = runs.analysed(plan).snapshot(time=time or "last")
    values = plan.step("field", then.getvar(name="wa" if name == "updraft" else name, levels=levels, above=above))
    maximum = plan.step("maximum", values.area_max().level_max())
    ends = {"start": places[0], "end": places[1]} if places else {"through": maximum, "match": OWN}
    cut = plan.step("cut", values.cross_section(**ends))
    plan.finding("highest", cut.area_max().level_max(), "Highest {variable} in the section")
    if not places:
        plan.assume("No places were named, so it runs 400 km from west to east through the field's maximum.")
        plan.report(maximum, "The maximum through which it runs")
    plan.figure("cut_figure", cut.section(title="Cross-section of {variable}"))
