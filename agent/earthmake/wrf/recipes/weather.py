"""The recipes that describe the weather in existing output, and compare treatments with their control."""

from ...recipes import PlanBuilder, Query, recipe
from ...runtime.core.errors import Declined
from . import analyses
from .analyses import SAME_RUN, Storm
from .runs import is_comparison, output

TOPIC = "wrf output"
_OF_STORM = ("storm", "eye", "intensity", "track", "steering", "warm_core")
_OF_SQUALL = ("cold_pool", "gust_front", "fluxes")
_IN_OVERVIEW = {"tc", "T2", "wspd", "wspd10"}
_OF_ONE_FIELD = "highest lowest strongest mean area_mean moment level map place every rate intervals snowfall".split()
_IN_TIME = "series when each_time"


def is_one_number(query: Query) -> bool:
    """Tell whether one number of one field is asked for, and not all that an experiment changed."""
    if query.says("track", "intensity", "steering", "warm_core", "overview", *_OF_SQUALL):
        return False
    if not query.has("field", "rain", "snowfall"):
        return False
    is_in_overview = _IN_OVERVIEW.issuperset(query.every("field"))
    return not is_in_overview or query.has(*_OF_ONE_FIELD)


def is_experiment(query: Query) -> bool:
    return (is_comparison(query) or query.has("treatment", "overview")) and not is_one_number(query)


@recipe(
    "overview",
    topic=TOPIC,
    example="Summarise the temperature, wind and precipitation.",
    asked_by="overview effect treatment",
    when=lambda query: is_experiment(query) and not query.says(*_OF_STORM, *_OF_SQUALL, "squall"),
    otherwise=lambda query: query.has("reference experiment") and not is_one_number(query),
    true_of="rain total",
)
def overview(query: Query, plan: PlanBuilder) -> None:
    """Give the temperature, wind and precipitation of runs, and how treatments changed them."""
    if _IN_OVERVIEW.issuperset(plan.asked.every("field")):
        query.use("field")
    analyses.overview(plan, output(plan, compares=True))
    _lead_with_rain(query, plan)


def _lead_with_rain(query: Query, plan: PlanBuilder) -> None:
    """Put the precipitation first where it is the one thing that the question names."""
    if query.says("rain") and not plan.asked.has("field", "intensity", "track", "steering", "warm_core", *_OF_SQUALL):
        plan.lead_with(plan.first_found("mean_rain_change", "mean_rain"))


@recipe(
    "storm_experiment",
    topic=TOPIC,
    example="Compare the storm's intensity, track and steering flow.",
    asked_by=" ".join(_OF_STORM),
    when=lambda query: is_experiment(query) or query.says("steering"),
    true_of=f"overview rain total map centre heading peak {_IN_TIME}",
)
def storm_experiment(query: Query, plan: PlanBuilder) -> None:
    """Give how a treatment such as a warmer sea changed a cyclone's intensity, track, steering flow, core and rain."""
    analyses.cyclone(plan, output(plan, "storm", compares=True))
    _lead_with_rain(query, plan)


@recipe(
    "squall_experiment",
    topic=TOPIC,
    example="Compare the squall line's cold pool, gust front and speed.",
    asked_by=" ".join(["squall", *_OF_SQUALL]),
    when=lambda query: is_experiment(query) or query.says(*_OF_SQUALL, "speed", "lifespan"),
    true_of=f"overview speed lifespan rain total ahead intensity track {_IN_TIME}",
)
def squall_experiment(query: Query, plan: PlanBuilder) -> None:
    """Give how a treatment such as drier soil changed the fluxes, and a squall line's cold pool, front and speed."""
    analyses.squall(plan, output(plan, "squall", compares=True))
    _lead_with_rain(query, plan)


@recipe(
    "storm_intensity",
    topic=TOPIC,
    example="Plot the storm's central pressure over time.",
    asked_by="intensity peak",
    when=lambda query: not is_experiment(query) and not query.says("track", "warm_core"),
    true_of=f"eye lowest change {_IN_TIME}",
)
def storm_intensity(query: Query, plan: PlanBuilder) -> None:
    """Follow a cyclone's central pressure and strongest wind over time, with its peak marked."""
    if plan.asked.every("mark") == ("min",):
        query.use("mark")
    runs = output(plan, "storm").analysed(plan, every=query.one("every"))
    centre = Storm.of(plan, runs).centre
    wind = analyses.strongest_wind(plan, runs)
    plan.finding("lowest_pressure", centre.time_min(), "Lowest central pressure")
    plan.finding("strongest_wind", wind.time_max(), "Strongest 10 m wind")
    plan.report(centre, "Central pressure and position")
    plan.report(wind, "Strongest 10 m wind at each time")
    plan.answer_with("lowest_pressure", "strongest_wind")
    plan.figure("intensity", centre.series(colour="experiment", mark="min", title="Central pressure"))


def _is_track(query: Query) -> bool:
    """Tell whether a question asks where the storm goes, or where it is at a time."""
    has_subject = query.has("field", "rain", "warm_core", "divergence")
    is_position = query.says("storm") and query.has("moment") and not has_subject
    return (query.says("track") or is_position) and not is_experiment(query)


@recipe(
    "storm_track",
    topic=TOPIC,
    example="Map the storm's track over the sea level pressure at peak intensity.",
    asked_by="track centre",
    when=_is_track,
    true_of=f"eye map heading peak intensity speed {_IN_TIME}",
)
def storm_track(query: Query, plan: PlanBuilder) -> None:
    """Map a cyclone's track over the sea level pressure, at its peak or at a given time."""
    runs = output(plan, "storm")
    storm = Storm.of(plan, runs.analysed(plan, every=query.one("every")))
    time = _time(plan, runs.time(plan), "slp")
    plan.finding("lowest_pressure", storm.centre.time_min(), "Lowest central pressure")
    plan.finding("last_position", storm.centre.snapshot(time="last"), "Central pressure and position at the last time")
    plan.report(storm.centre, "Central pressure and position")
    plan.finding("speed", storm.centre.track_speed(), "Speed of travel")
    if time:
        position = plan.finding(
            "position", storm.centre.snapshot(time=time), f"Central pressure and position at {time}"
        )
        plan.finding("latitude", position.locate(part="lat"), "Latitude of the centre then")
        plan.finding("longitude", position.locate(part="lon"), "Longitude of the centre then")
    plan.answer_with("position", "lowest_pressure", "last_position")
    pressure = plan.step("pressure_then", storm.at(plan, storm.pressure, time))
    plan.figure("track_and_pressure", pressure.map(track=storm.centre, title="Track and sea level pressure"))
    plan.figure("intensity", storm.centre.series(colour="experiment", mark="min", title="Central pressure"))


@recipe(
    "warm_core",
    topic=TOPIC,
    example="Plot the storm's warm core at peak intensity.",
    when=lambda query: not is_experiment(query),
    true_of="eye centre vertical section peak map",
)
def warm_core(query: Query, plan: PlanBuilder) -> None:
    """Show a cyclone's warm core, as the azimuthal mean of temperature against radius and height."""
    runs = output(plan, "storm")
    radius = float(query.one("radius") or 300)
    storm = Storm.of(plan, runs.analysed(plan))
    core, air, centre = storm.warm_core(plan, _time(plan, runs.time(plan), "tc"), radius)
    outside = f"{radius + 100:g} km"
    plan.finding(
        "warm_core_strength", core.area_max().level_max(), f"Warm core, against the air {outside} from the centre"
    )
    plan.report(centre, "Central pressure and position")
    plan.finding("lowest_pressure", storm.centre.time_min(), "Lowest central pressure")
    plan.answer_with("warm_core_strength", "centre_then")
    plan.figure("warm_core_section", core.section(title=f"Azimuthal mean temperature minus that at {outside}"))
    rings = air.azimuthal_mean(centre=centre, radius=f"{radius:g} km", match=SAME_RUN)
    plan.figure("temperature_section", rings.section(title="Azimuthal mean temperature"))


def _time(plan: PlanBuilder, time: str | None, field: str) -> str | None:
    """State which time a figure of the storm shows, and check that it is of this field."""
    if plan.query.one("field") not in (None, field):
        raise Declined(f'This figure cannot show "{plan.asked.typed["field"]}". Ask for a map of that on its own.')
    if not time:
        plan.assume("No time was named, so that of the lowest sea level pressure is used.")
    elif plan.asked.says("peak"):
        plan.assume("The time that was named is used. Nothing checks that the storm is at its peak then.")
    return time
