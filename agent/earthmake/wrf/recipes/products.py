"""The recipes for a forecaster's figures of existing output, and for its export."""

from typing import Any

from ...recipes import PlanBuilder, Query, Step, recipe
from ...runtime.core.errors import Declined
from ...runtime.geo import sphere
from ..runtime.output.table import fields
from . import asked_fields
from .analyses import at_time
from .precipitation import since_start, through_time
from .runs import Output, output
from .weather import TOPIC

PARCEL_NUMBERS = {"mcape": "cape", "mcin": "cin", "lcl": "lcl", "lfc": "lfc"}
IN_SOUNDING = {"tc", "td", "wspd", *PARCEL_NUMBERS}
IN_METEOGRAM = {"tc", "T2", "td", "td2", "rh", "rh2", "wspd", "wspd10", "wdir", "wdir10", "slp"}
METEOGRAM_PANELS = {
    "relative_humidity": ("2 m relative humidity", "%"),
    "wind_speed": ("10 m wind speed", "m s⁻¹"),
    "wind_direction": ("10 m wind direction", "Degrees"),
    "sea_level_pressure": ("Sea level pressure", "hPa"),
    "rain_rate": ("Precipitation in each interval", "mm h⁻¹"),
}
USUAL_EXPORT = ("T2", "Q2", "PSFC", "slp", "wspd10")
COMPONENTS = {"wspd": ("umet", "vmet", "wspd"), "wspd10": ("umet10", "vmet10", "wspd10")}
PRESSURE_LEVELS = [f"{level} hPa" for level in (1000, 925, 850, 700, 600, 500, 400, 300, 250, 200, 150, 100)]


def _place(query: Query, plan: PlanBuilder, runs: Output) -> dict[str, float]:
    if query.says("middle") or not query.has("place"):
        return runs.middle(plan)
    return dict(query.one("place"))


@recipe(
    "skew_t",
    called="sounding",
    topic=TOPIC,
    example="Plot a skew-T with a hodograph.",
    asked_by="skew_t parcel",
    true_of="vertical profile barbs",
)
def skew_t(query: Query, plan: PlanBuilder) -> None:
    """Draw the sounding at a place on a skew-T diagram with its hodograph, and give its parcel's CAPE and CIN."""
    runs = output(plan, compares=True, only_treated=True)
    then = runs.at_one_time(plan)
    place = _place(query, plan, runs)
    named = plan.asked.every("field")
    if IN_SOUNDING.issuperset(named):
        query.use("field")
    start = query.one("parcel")
    if not start and query.says("most_unstable"):
        start = "most unstable"
    column = plan.step("sounding", then.sounding(**place))
    first = [PARCEL_NUMBERS[name] for name in named if name in PARCEL_NUMBERS]
    numbers = {}
    for name in (*first, "cape", "cin", "lcl", "lfc", "el"):
        numbers[name] = (column.parcel(quantity=name, start=start), "{name}")
    plan.answer_with(*runs.report(plan, numbers))
    plan.figure("skew_t", column.skew_t(start=start, title=f"Sounding at {sphere.in_words(**place)}"))


@recipe(
    "vertical_profile",
    topic=TOPIC,
    example="Plot a vertical profile of the wind speed.",
    asked_by="profile",
    when=lambda query: query.has("field") and not query.says("warm_core"),
    true_of="vertical",
)
def vertical_profile(query: Query, plan: PlanBuilder) -> None:
    """Draw one field against height at a place."""
    runs = output(plan, compares=True, only_treated=True)
    then = runs.at_one_time(plan)
    place = _place(query, plan, runs)
    name = query.one("field")
    query.use("above_ground")
    above = None if query.says("above_sea") else "ground"
    heights = [f"{metres} m" for metres in (*range(100, 2000, 100), *range(2000, 16001, 500))]
    column = then.getvar(name="wa" if name == "updraft" else name, levels=heights, above=above).at_point(**place)
    origin = "the ground" if above else "sea level"
    column = plan.finding("column", asked_fields.in_units(plan, column), f"{{name}}, by height above {origin}")
    if name != "wdir":
        plan.finding("highest", column.level_max(), "Highest {variable} in the column")
        plan.finding("lowest", column.level_min(), "Lowest {variable} in the column")
        plan.answer_with("highest", "lowest")
    plan.figure("vertical_profile", column.profile(colour="experiment"))


@recipe(
    "meteogram",
    topic=TOPIC,
    example="Plot a meteogram.",
    asked_by="meteogram place",
    when=lambda query: query.says("meteogram") or {"rain", "field"} <= query.parts,
    true_of="series rain",
)
def meteogram(query: Query, plan: PlanBuilder) -> None:
    """Follow the temperature, humidity, wind, pressure and precipitation at a place through time."""
    runs = output(plan, compares=True, only_treated=True)
    if IN_METEOGRAM.issuperset(plan.asked.every("field")):
        query.use("field")
    analysed = runs.analysed(plan)
    place = _place(query, plan, runs)
    rows = {
        "temperature": analysed.getvar(name="T2").convert(to="degC"),
        "dew_point": analysed.getvar(name="td2"),
        "relative_humidity": analysed.getvar(name="rh2"),
        "wind_speed": analysed.getvar(name="wspd10"),
        "wind_direction": analysed.getvar(name="wdir10"),
        "sea_level_pressure": analysed.getvar(name="slp"),
        "rain_rate": analysed.rain_intervals(rate=True),
    }
    at_place = {name: plan.finding(name, values.at_point(**place), "{name}") for name, values in rows.items()}
    numbers = {
        "warmest": (at_place["temperature"].time_max(), "highest 2 m temperature"),
        "coldest": (at_place["temperature"].time_min(), "lowest 2 m temperature"),
        "strongest_wind": (at_place["wind_speed"].time_max(), "strongest 10 m wind"),
        "total_rain": (analysed.rain_total().at_point(**place), "total precipitation"),
    }
    plan.answer_with(*runs.report(plan, numbers))
    _draw_meteogram(plan, runs, at_place, f"Meteogram at {sphere.in_words(**place)}")


def _draw_meteogram(plan: PlanBuilder, runs: Output, at_place: dict[str, Step], heading: str) -> None:
    air = Step(at_place["temperature"].name, others=(at_place["dew_point"].name,))
    colour = "experiment" if len({run.experiment for run in runs.files}) > 1 else None
    parts = [plan.figure("air_panel", air.series(title="2 m temperature and dew point", y_label="°C"))]
    for name, (title, label) in METEOGRAM_PANELS.items():
        has_legend = len(runs.files) > 1 and name == "rain_rate"  # the last panel's serves those above it
        legend = None if has_legend else "none"
        limits = [0, 360] if name == "wind_direction" else None
        drawn = at_place[name].series(colour=colour, title=title, y_label=label, legend=legend, limits=limits)
        parts.append(plan.figure(f"{name}_panel", drawn))
    plan.panels("meteogram", parts, columns=1, height="220 mm", title=heading)


@recipe(
    "animation",
    topic=TOPIC,
    example="Animate the reflectivity.",
    true_of="map series each_time",
)
def animation(query: Query, plan: PlanBuilder) -> None:
    """Animate the map of a field, or of the precipitation, through the output times."""
    runs = output(plan)
    if plan.asked.has("rain", "snowfall") and not plan.asked.has("barbs"):
        query.use("rain")
        values = through_time(plan, runs)
        wind = {}
    else:
        analysed = runs.analysed(plan, every=query.one("every"))
        if plan.asked.has("field", "barbs"):
            wanted = asked_fields.arguments(plan, asked_fields.one_field(plan))
        else:
            plan.assume("No field was named, so it is the composite reflectivity.")
            wanted = {"name": "mdbz"}
        values = analysed.getvar(**wanted)
        wind = asked_fields.barbs(plan, analysed)
    values = plan.step("field", asked_fields.in_units(plan, values))
    if {"slp", "z"}.intersection(plan.asked.every("field")):
        plan.finding("lowest", values.area_min().time_min(), "Lowest {variable}")
    elif not {"wdir", "wdir10"}.intersection(plan.asked.every("field")):
        plan.finding("highest", values.area_max().time_max(), "Highest {variable}")
    plan.figure("animation", values.animation(**wind, title="{variable}"))


@recipe(
    "export",
    topic=TOPIC,
    example="Export the 2 m temperature and the precipitation as CF-NetCDF.",
    true_of="series each_time",
)
def export(query: Query, plan: PlanBuilder) -> None:
    """Save fields at the cells' centres, with winds that point east and north, as CF-NetCDF."""
    runs = output(plan)
    time = runs.time(plan)
    analysed = runs.analysed(plan, "exported", every=query.one("every"))
    named = query.every("field")
    has_rain = plan.asked.has("rain", "snowfall")
    is_usual = not (named or has_rain)
    if is_usual:
        plan.assume("No field was named, so the usual ones near the ground are saved.")
        named = USUAL_EXPORT
    steps = {}
    for name in named:
        for part in COMPONENTS.get(name, (name,)):
            wanted = _on_levels(query, plan, part)
            steps[wanted["name"].lower()] = at_time(analysed, time).getvar(**wanted)
    if has_rain or is_usual:
        query.use("rain", "total")
        is_in_intervals = has_rain and plan.asked.has("every", "length", "rate", "intervals")
        rain = through_time(plan, runs) if is_in_intervals else since_start(plan, analysed)
        steps["precipitation"] = at_time(rain, time)
    if len(steps) == 1:  # with several fields, units would not say which they are for
        steps = {name: asked_fields.in_units(plan, values) for name, values in steps.items()}
    first, *others = (plan.step(name, values).name for name, values in steps.items())
    plan.assume("The fields are saved in results/figures/export.nc.")
    plan.figure("export", Step(first, others=tuple(others)).export(title="Contents of export.nc"))


def _on_levels(query: Query, plan: PlanBuilder, name: str) -> dict[str, Any]:
    """Write the parameters of `getvar`. A file keeps even one level as an axis."""
    if fields()[name].shape != "volume" or not plan.asked.has("level", "pressure_levels"):
        return asked_fields.arguments(plan, name)
    query.use("pressure_levels")
    levels = list(query.every("level")) or PRESSURE_LEVELS
    origins = {asked_fields.origin(plan, level) for level in levels}
    if len(origins) > 1:
        raise Declined('Say whether the heights are "above ground" or "above sea level".')
    return {"name": name, "levels": levels, "above": origins.pop()}
