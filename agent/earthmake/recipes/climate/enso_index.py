from ...questions.cases import IN_TIME
from ...questions.query import length_in_years
from .. import PlanBuilder, Query, Step, recipe
from ..data import Data
from ..indices import (
    ENSO_PHASES,
    INDICES,
    asked_season,
    beside,
    in_steps,
    index_alone,
    index_name,
    index_series,
    season_years,
    sides,
    sources_of,
    subject,
    years_of,
)

_STATISTICS = "mean highest lowest peak deviation autocorrelation trend change correlation regression monthly".split()
FEWEST_YEARS = 5  # for a standard deviation


def _is_index_itself(query: Query) -> bool:
    """Tell a question about an index and its events from one for a statistic, which any quantity has."""
    if query.contrast in IN_TIME:
        return False
    if query.has("above", "below") or any(name not in (*INDICES, "tos") for name in query.every("variable")):
        return False
    is_one_value = query.says("short_period") and not query.says("count")
    if query.says("ocean_index") and (query.says("deviation") or is_one_value):
        return False
    return query.says("enso", "el_nino", "la_nina") or (query.says("ocean_index") and not query.says(*_STATISTICS))


@recipe(
    "enso_index",
    example="How many El Niño events are there?",
    asked_by="enso index count counted_years",
    when=_is_index_itself,
    true_of="el_nino la_nina series variability amplitude deviation anomaly",
)
def enso_index(query: Query, plan: PlanBuilder) -> None:
    """Show an ENSO index such as Niño 3.4 through time, its amplitude, and count El Niño and La Niña winters."""
    name = index_alone(plan, "nino34" if query.says("enso", "el_nino", "la_nina") else None)
    runs = subject(plan, *sources_of(name))
    observed = beside(plan, runs, *sources_of(name))
    is_published = not (runs.absolute or observed or query.baseline)
    if is_published:
        plan.assume("The index is the anomaly as published, with its own baseline and its trend.")
    elif not query.baseline:
        plan.assume("The index departs from its record's mean. For events and the amplitude, its trend is removed too.")
    if not asked_season(plan):
        plan.assume(f"No season was named, so monthly values are averaged over {_peak(name)}, when the index peaks.")
    plan.assume("A season belongs to the year of its last month.")
    lines = [_index(plan, prefix, data, runs, name, is_published) for prefix, data in sides(runs, observed).items()]
    if query.says("count", "counted_years") and plan.found("el_nino_years"):
        _answer_with_counts(query, plan)
    plan.figure("index_in_time", lines[0].series(reference=lines[1] if observed else None, title=index_name(name)))
    amplitude = plan.found("amplitude")
    if amplitude and (observed or runs.several):
        bars = amplitude.bars(x="dataset", reference=plan.found("observed_amplitude"), title="Amplitude of the index")
        plan.figure("amplitude_by_dataset", bars)


def _answer_with_counts(query: Query, plan: PlanBuilder) -> None:
    counts = ["el_nino_years", "la_nina_years"]
    if query.says("la_nina") and not query.says("el_nino"):
        counts.reverse()
    plan.answer_with(*counts, f"observed_{counts[0]}")


def _peak(name: str) -> str:
    return "SON" if name == "dmi" else "DJF"


def _index(plan: PlanBuilder, prefix: str, data: Data, runs: Data, name: str, is_published: bool) -> Step:
    """Report one dataset's seasons, amplitude and events, and give its series."""
    baseline = plan.data.years.dated(plan.query.baseline, runs)
    period = years_of(plan, data, runs)
    values = index_series(plan, data, name, None)
    record = plan.step(f"{prefix}record", values if is_published else values.anomaly(baseline=baseline))
    season = asked_season(plan)
    if not season and data.frequency != "yr":
        season = _peak(name)
    seasons = plan.step(f"{prefix}record_seasons", in_steps(plan, data, record, season))
    chosen = {"select": {"period": season_years(data, period, season)}}
    events = seasons if is_published or baseline else seasons.detrend()
    events = plan.step(f"{prefix}events", events.apply(chosen))
    whose = prefix.replace("_", " ")
    length = length_in_years(season_years(runs, years_of(plan, runs), season)) or runs.length
    if length >= FEWEST_YEARS:
        title = f"Standard deviation of the {whose}seasonal {index_name(name)}"
        plan.finding(f"{prefix}amplitude", events.variability(detrend=False), title)
    if name.startswith("nino"):
        plan.assume("El Niño is a seasonal index above 0.5 K, and La Niña one below -0.5 K.")
        for phase, (title, side, limit) in ENSO_PHASES.items():
            plan.finding(f"{prefix}{phase}_years", events.count_years(**{side: limit}), f"{whose}{title} years")
    if data is runs:
        plan.finding("seasons", seasons.apply(chosen), f"The {index_name(name)} in each year")
    return plan.step(f"{prefix}index_series", record.select(period=period))
