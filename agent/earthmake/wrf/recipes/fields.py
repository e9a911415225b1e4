"""The recipes for one field of existing output: its numbers, its value at a place, its map and its cross-section."""

from dataclasses import dataclass

from ...recipes import PlanBuilder, Query, Step, recipe
from ...runtime.core.errors import Declined
from . import asked_fields
from .analyses import AFTER_START, SAME_RUN, at_time
from .runs import Output, output
from .weather import TOPIC, is_experiment

ZERO_AT_START = ("LH", "HFX", "PBLH")
STRONGEST_IS_HIGHEST = (
    *("wspd", "wspd10", "dbz", "mdbz", "wa", "updraft", "mcape", "LH", "HFX"),
    *("shear01", "shear03", "shear06", "deep_shear", "helicity", "updraft_helicity"),
)
KNOWN_BY_MAXIMUM = ("updraft", "updraft_helicity", "dbz", "mdbz")  # of small, intense cells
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
    wanted = asked_fields.arguments(plan, asked_fields.one_field(plan))
    name = wanted["name"]
    time = runs.time(plan)
    analysed = _analysed(plan, runs, name, time)
    values = plan.step("field", asked_fields.in_units(plan, analysed.getvar(**wanted)))
    if query.says("strongest") and name not in STRONGEST_IS_HIGHEST:
        raise Declined('Say "highest" or "lowest" for this field.')
    if place := query.one("place"):
        at_place(plan, runs, values.at_point(**place), time)
        return
    view = _view(query, plan, name, time)
    _report_domain(plan, runs, values, view)
    _draw_map(plan, runs, analysed, values, view)


@dataclass(frozen=True)
class _View:
    """How a question wants a field of the whole domain summed up and mapped. Statistics are min, max and mean."""

    name: str  # of the field
    time: str | None
    leading: str  # the statistic that the answer starts with
    mark: str | None  # the extreme that the question asks to see
    is_over_time: bool  # the map shows the leading statistic over time in each cell, and not one time

    @property
    def is_direction(self) -> bool:
        return self.name.startswith("wdir")

    @property
    def usual_mark(self) -> str | None:
        if self.is_direction:
            return None
        return "min" if self.name in ("slp", "z") else "max"  # of pressure and height, the low is what matters


def _view(query: Query, plan: PlanBuilder, name: str, time: str | None) -> _View:
    statistics = {statistic for term, statistic in _STATISTICS.items() if query.says(term)}
    _check_statistics(query, statistics, time)
    statistic = min(statistics) if len(statistics) == 1 else None
    mark = query.one("mark")
    if not mark and statistic != "mean":
        mark = statistic
    if statistic and query.says("map") and not time:
        plan.assume("The map is taken over the output times in each cell. What lies between them is not seen.")
        return _View(name, time, statistic, mark, is_over_time=True)
    if not time:
        plan.assume("No time was named, so the map shows the last. The numbers are of all output times.")
    usual = "max" if name in KNOWN_BY_MAXIMUM else "mean"
    return _View(name, time, mark or statistic or usual, mark, is_over_time=False)


def _check_statistics(query: Query, statistics: set[str], time: str | None) -> None:
    """Decline what one map and one number cannot show together."""
    is_map = query.says("map")
    if query.says("area_mean") and statistics - {"mean"}:
        raise Declined("Ask for the area mean over time, in which its extremes can be read.")
    if query.says("series", "each_time") and time:
        raise Declined("Ask for one time or for a series over time, not both.")
    if is_map and query.says("each_time"):
        raise Declined("A map shows one time, or the minimum, maximum or mean over time.")
    if len(statistics) > 1 and (is_map or "mean" in statistics):
        raise Declined("Ask for one of the minimum, the maximum and the mean at a time.")
    if is_map and time and "mean" in statistics:
        raise Declined('One time has no mean to map. Leave out the time, or ask for the "area mean".')


def _report_domain(plan: PlanBuilder, runs: Output, values: Step, view: _View) -> None:
    """Report the domain's mean and extremes. Only the leading one is compared between runs."""
    numbers = {"mean": values.area_mean()}
    if not view.is_direction:
        numbers |= {"max": values.area_max(), "min": values.area_min()}
    elif view.mark:
        raise Declined("A direction has no highest or lowest value.")
    if view.time:
        when = f"at {view.time}"
    else:
        when = "over the output times"
        numbers = _over_time(plan, numbers)
    for statistic in dict.fromkeys([view.leading, *numbers]):
        name = _FINDINGS[statistic]
        title = f"{name} {{variable}} in the domain {when}"
        if statistic == view.leading:
            plan.answer_with(*runs.report(plan, {name: (numbers[statistic], title)}))
        plan.answer.append(plan.finding(name, numbers[statistic], title).name)
    plan.lead = plan.found(_FINDINGS[view.leading])


def _draw_map(plan: PlanBuilder, runs: Output, analysed: Step, values: Step, view: _View) -> None:
    leading = _FINDINGS[view.leading]
    if view.is_over_time:
        if asked_fields.has_barbs(plan):
            raise Declined("Barbs show the wind at one time. Name the time, or leave out the barbs.")
        values = values.then(f"time_{view.leading}")
        title = f"{leading} {{variable}} over the output times"
        runs.draw_difference(plan, values, title)
    else:
        if not view.time:
            values, analysed = values.snapshot(time="last"), analysed.snapshot(time="last")
        title = "{variable}"
        moment = view.time or "last"
        if moment in ("first", "last"):
            moment = f"the {moment} time"
        runs.draw_difference(plan, values, f"{title} at {moment}")
    drawn = values.map(mark=view.mark or view.usual_mark, **asked_fields.barbs(plan, analysed), title=title)
    # Two cases find each other's maps by the names of their leading findings.
    plan.figure(f"{leading}_map" if plan.query.contrast else "field_map", drawn)


def _several_at_place(query: Query, plan: PlanBuilder, runs: Output) -> None:
    time = runs.time(plan)
    numbers = {}
    for name in query.every("field"):
        wanted = asked_fields.arguments(plan, name)
        values = at_time(runs.analysed(plan), time).getvar(**wanted).at_point(**query.one("place"))
        numbers[name.lower()] = (values, f"{{name}} at {time}" if time else "{name}")
    plan.answer_with(*runs.report(plan, numbers))
    if not time:
        query.use("series", "each_time")
        parts = [plan.figure(f"{name}_series", Step(name).series(colour="experiment")) for name in numbers]
        plan.panels("time_series", parts, columns=1)


def at_place(plan: PlanBuilder, runs: Output, values: Step, time: str | None) -> None:
    """Report a field at one place: at a time, or at every time with a statistic of them."""
    query = plan.query
    numbers = {"value": (values, f"{{name}} at {time}" if time else "{name}")}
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


def _analysed(plan: PlanBuilder, runs: Output, name: str, time: str | None) -> Step:
    is_from_start = any(str(run.period)[:16] == run.start for run in runs.files)
    skips_first = name in ZERO_AT_START and is_from_start and not (runs.spin_up or time)
    if skips_first:
        plan.assume("The first output time is left out, as this field is zero at the start of a run.")
    analysed = runs.analysed(plan, at_least=AFTER_START if skips_first else None, every=plan.query.one("every"))
    return at_time(analysed, time)


def _over_time(plan: PlanBuilder, at_each_time: dict[str, Step]) -> dict[str, Step]:
    """Report and draw the area's mean and extremes at each time, and reduce each over time."""
    names = {"mean": ("area_means", "means"), "max": ("highest_each", "maxima"), "min": ("lowest_each", "minima")}
    numbers = {}
    parts = []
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
    wanted = asked_fields.arguments(plan, "div" if query.level else "div10")
    values = plan.step("divergence", runs.analysed(plan).getvar(**wanted))
    if time := runs.time(plan):
        then = values.snapshot(time=time)
    else:
        plan.assume("No time was named, so that of the strongest convergence is shown.")
        then = values.snapshot(when=plan.step("peak", values.area_min().time_min()), match=SAME_RUN)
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
    runs = output(plan)
    name = query.one("field")
    places = query.every("place")
    if not name or len(places) not in (0, 2):
        raise Declined(
            "A cross-section is of one field between two places, as in: of wind from 20°N 120°E to 21°N 126°E."
        )
    then = runs.at_one_time(plan)
    levels = {"from": "250 m", "to": "16 km", "every": "250 m"}
    query.use("above_sea")
    above = "ground" if query.says("above_ground") else None
    values = plan.step("field", then.getvar(name="wa" if name == "updraft" else name, levels=levels, above=above))
    maximum = plan.step("maximum", values.area_max().level_max())
    ends = {"start": places[0], "end": places[1]} if places else {"through": maximum, "match": SAME_RUN}
    cut = plan.step("cut", values.cross_section(**ends))
    plan.finding("highest", cut.area_max().level_max(), "Highest {variable} in the section")
    if not places:
        plan.assume("No places were named, so it runs 400 km from west to east through the field's maximum.")
        plan.report(maximum, "The maximum through which it runs")
    plan.figure("cut_figure", cut.section(title="Cross-section of {variable}"))
