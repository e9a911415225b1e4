"""The El Niño and La Niña events of a record, one by one."""

from ...recipes import PlanBuilder, Query, recipe
from ...recipes.indices import (
    ENSO_PHASES,
    INDICES,
    index_alone,
    index_name,
    index_series,
    sources_of,
    subject,
    years_of,
)
from ...runtime.core.periods import YEAR

# Against the fixed baseline of a longer record, its warming would pass for El Niño. NOAA's own index is shorter.
LONG_RECORD = 100 * YEAR
_OTHER_ANALYSES = "count counted_years highest lowest peak map composite enso_types kug".split()


def _is_list(query: Query) -> bool:
    is_of_index = all(name.removesuffix("_anomaly") in (*INDICES, "tos") for name in query.every("variable"))
    is_listed = query.says("listed", "when", "year") or query.says_all("what", "an_event")
    return is_listed and query.says("enso", *ENSO_PHASES) and is_of_index and not query.says(*_OTHER_ANALYSES)


@recipe(
    "enso_events",
    example="List the El Niño and La Niña events.",
    asked_by="listed when year enso el_nino la_nina index",
    when=_is_list,
    true_of="anomaly",
    called="list of ENSO events",
)
def enso_events(query: Query, plan: PlanBuilder) -> None:
    """List the El Niño and La Niña events, each with its first and last month and its peak."""
    name = index_alone(plan, "nino34")
    runs = subject(plan, *sources_of(name))
    index = index_series(plan, runs, name, None)
    baseline = plan.data.years.dated(query.baseline, runs)
    if baseline:
        index = index.anomaly(baseline=baseline)
    elif runs.absolute or any(period.stop - period.start > LONG_RECORD for period in runs.periods):
        plan.assume("The index departs from its record's mean seasonal cycle and linear trend.")
        index = index.detrend()
    else:
        plan.assume("The index is the anomaly as published, with its own baseline and its trend.")
    least = {"mon": 5, "day": 5, "season": 2}.get(runs.frequency, 1)
    if least == 5:
        index = index.running_mean(steps=3)
        plan.assume("As NOAA defines it, an event is five or more three-month means in a row at or beyond ±0.5 K.")
    else:
        plan.assume(f"An event is {least} or more of the data's time steps in a row at or beyond ±0.5 K.")
    index = plan.step("index_series", index.select(period=years_of(plan, runs)))
    named = list(filter(query.says, ENSO_PHASES))
    for event in named or ENSO_PHASES:
        title, side, limit = ENSO_PHASES[event]
        events = index.list_events(least=least, **{side: limit})
        plan.finding(f"{event}_events", events, f"{title} events, with their peak of the {index_name(name)}")
    plan.figure("index_in_time", index.series(y_lines={"El Niño": 0.5, "La Niña": -0.5}, title=index_name(name)))
