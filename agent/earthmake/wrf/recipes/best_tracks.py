"""The recipes for observed cyclones: one storm's intensity and track, and a season's activity."""

from dataclasses import dataclass

from ...recipes import PlanBuilder, Query, Step, recipe
from ...runtime.core.errors import Declined, joined, listing
from ..data.runs import runs_in
from ..data.storms import ObservedStorm, choose_storms, storms_in
from ..questions.patterns import Moment
from ..runtime.ops.best_tracks import NO_STAGES
from .runs import times_like

TOPIC = "storm tracks"
MAX_TRACKS = 40  # tracks in one figure
_CLASSES = {
    "named_storms": ("34 knot", "Tropical and subtropical storms"),
    "hurricanes": ("64 knot", "Hurricanes"),
    "major_hurricanes": ("96 knot", "Major hurricanes"),
}


@dataclass(frozen=True)
class Tracks:
    storms: list[ObservedStorm]
    wind: Step
    pressure: Step
    words: str  # for a title: "of Katrina 2005"


def _tracks(plan: PlanBuilder) -> Tracks:
    """Choose the storms that a question names, or else whole seasons."""
    query = plan.query
    if query.says("weakening"):
        raise Declined("Ask for a storm's peak or its intensification. Its weakening needs a plan or a model.")
    names = list(query.every("storm_name"))
    seasons = _seasons(query)
    if not (names or seasons or plan.asked.says("count", "energy")):
        names = _only_storm(plan)
    if len(query.datasets) > 1:
        raise Declined("Ask about one dataset of best tracks at a time.")
    dataset = query.datasets[0] if query.datasets else None
    basin = query.one("basin")
    storms = choose_storms(plan.catalog, names, seasons, basin, dataset)
    plan.assume(f"The best tracks are those of {joined(dict.fromkeys(storm.dataset for storm in storms))}.")
    if not names:
        plan.assume("A storm counts whole in the season and the basin in which it formed.")
    entry = {"storm": names, "season": seasons, "basin": basin, "dataset": dataset}
    entry = {key: value for key, value in entry.items() if value}
    wind = plan.source("wind", {"best_track": entry | {"quantity": "wind"}})
    pressure = plan.source("pressure", {"best_track": entry | {"quantity": "pressure"}})
    return Tracks(storms, wind, pressure, f"of {_scope(storms, by_name=bool(names))}")


def _seasons(query: Query) -> list[int]:
    seasons: list[int] = []
    for span in query.every("years"):
        first, last = sorted(map(int, span.split("/")))
        seasons += range(first, last + 1)
    return seasons


def _scope(storms: list[ObservedStorm], by_name: bool) -> str:
    """Say in a title which storms a number is of."""
    if by_name:
        return storms[0].label if len(storms) == 1 else "each storm"
    if len({(storm.season, storm.basin) for storm in storms}) == 1:
        return f"the {storms[0].basin} season of {storms[0].season}"
    return "each season"


def _only_storm(plan: PlanBuilder) -> list[str]:
    """Take "the storm" as the one in the best tracks, unless it may be that of a run."""
    labels = list(dict.fromkeys(storm.label for storm in storms_in(plan.catalog)))
    if len(labels) > 1 or runs_in(plan.catalog):
        raise Declined(f'Name a storm or a season of the best tracks, as in "{labels[-1]}".')
    return labels


def _in_units(plan: PlanBuilder, tracks: Tracks) -> tuple[Step, Step]:
    """Give the wind and the pressure, with whichever of them the question's units fit converted."""
    units = plan.query.units
    if units in ("hPa", "Pa"):
        return tracks.wind, tracks.pressure.convert(to=units)
    if units and units != "knot":
        return tracks.wind.convert(to=units), tracks.pressure
    return tracks.wind, tracks.pressure


def _answer_in_order(plan: PlanBuilder, wind: str, pressure: str) -> None:
    plan.query.use("wind", "pressure")
    if plan.asked.says("pressure") and not plan.asked.says("wind"):
        plan.answer_with(pressure, wind)
    else:
        plan.answer_with(wind, pressure)


def _draw(plan: PlanBuilder, tracks: Tracks, wind: Step, pressure: Step) -> None:
    if len(tracks.storms) > MAX_TRACKS:
        return
    plan.figure("tracks", tracks.wind.track_map(colour="track", title=f"Best track {tracks.words}"))
    if len(tracks.storms) == 1:
        plan.figure("wind_series", wind.series(mark="max", title=f"Maximum sustained wind {tracks.words}"))
        plan.figure("pressure_series", pressure.series(mark="min", title=f"Central pressure {tracks.words}"))


@recipe(
    "best_track",
    called="peak intensity of a best track",
    topic=TOPIC,
    example="What was the peak intensity of the storms of 2005?",
    asked_by="peak track",
    when=lambda query: not query.has("intensification", "energy", "count"),
    otherwise=lambda query: query.has("storm_name", "wind", "pressure", "map", "weakening"),
    true_of="hurricanes",
)
def best_track(query: Query, plan: PlanBuilder) -> None:
    """Give an observed cyclone's strongest wind and lowest pressure, with their time and place, and map its track."""
    tracks = _tracks(plan)
    wind, pressure = _in_units(plan, tracks)
    plan.finding("peak_wind", wind.time_max(coverage=0), f"Peak wind {tracks.words}")
    plan.finding("lowest_pressure", pressure.time_min(coverage=0), f"Lowest central pressure {tracks.words}")
    _answer_in_order(plan, "peak_wind", "lowest_pressure")
    if query.says("peak") and plan.asked.has("moment"):
        plan.assume("The time that was named is used. The peak is among the further findings.")
    if time := _time(plan, tracks):
        query.use("position")
        plan.finding("wind_then", wind.snapshot(time=time), f"Wind and position {tracks.words}")
        plan.finding("pressure_then", pressure.snapshot(time=time), f"Central pressure {tracks.words}")
        _answer_in_order(plan, "wind_then", "pressure_then")
    if len(tracks.storms) == 1:
        plan.finding("wind_at_each_fix", wind, "Maximum sustained wind and position")
        plan.finding("pressure_at_each_fix", pressure, "Central pressure and position")
    _draw(plan, tracks, wind, pressure)


def _time(plan: PlanBuilder, tracks: Tracks) -> str | None:
    moment: Moment | None = plan.query.one("moment")
    if moment is None:
        return None
    times = times_like(moment.pattern, tracks.storms[0].period) if moment.pattern else []
    if len(times) != 1 or len(tracks.storms) > 1:
        raise Declined(f"Name one storm, and the day and hour of a fix in {tracks.storms[0].period}.")
    return times[0]


@recipe(
    "intensification",
    topic=TOPIC,
    example="What was the largest intensification in 24 hours in 2005?",
    true_of="peak",
)
def intensification(query: Query, plan: PlanBuilder) -> None:
    """Find an observed cyclone's largest rise in wind and fall in pressure within 24 hours, or another time."""
    tracks = _tracks(plan)
    hours = query.one("length")
    within = query.one("within") or f"{hours or 24} h"
    wind, pressure = _in_units(plan, tracks)
    rise = wind.running_change(within=within).time_max(coverage=0)
    fall = pressure.running_change(within=within).time_min(coverage=0)
    plan.finding("wind_rise", rise, f"Largest rise in {within} of the wind {tracks.words}, with its end")
    plan.finding("pressure_fall", fall, f"Largest fall in {within} of the pressure {tracks.words}, with its end")
    _answer_in_order(plan, "wind_rise", "pressure_fall")
    _draw(plan, tracks, wind, pressure)


@recipe(
    "cyclone_activity",
    topic=TOPIC,
    example="What was the ACE of the 2005 season?",
    asked_by="energy count",
)
def cyclone_activity(query: Query, plan: PlanBuilder) -> None:
    """Give the accumulated cyclone energy (ACE) of storms or seasons, and a season's storms, hurricanes and majors."""
    tracks = _tracks(plan)
    if lacking := sorted({storm.season for storm in tracks.storms if not storm.has_stages}):
        raise Declined(f"For {listing(lacking, 6)}: {NO_STAGES}")
    energy = plan.step("storm_ace", tracks.wind.cyclone_energy())
    plan.assume("ACE counts the fixes at 00, 06, 12 and 18 UTC with 34 knots or more, subtropical ones too.")
    if plan.asked.has("storm_name"):
        if plan.asked.says("count"):
            raise Declined("Storms are counted for a season. Name that, and no storm.")
        plan.report(energy, f"Accumulated cyclone energy {tracks.words}")
    else:
        plan.finding("ace", energy.storm_sum(over="track"), f"Accumulated cyclone energy {tracks.words}")
        for name, (wind, title) in _CLASSES.items():
            plan.finding(name, tracks.wind.storm_count(over="track", reaching=wind), f"{title} {tracks.words}")
        plan.report(energy, "Accumulated cyclone energy of each storm")
        counts = [name for name in _CLASSES if query.says(name)]
        if plan.asked.says("count") and (plan.asked.says("storm") or not counts):
            counts = list(_CLASSES)
        if plan.asked.says("energy"):
            counts.insert(0, "ace")
        plan.answer_with(*counts)
    _draw(plan, tracks, tracks.wind, tracks.pressure)
