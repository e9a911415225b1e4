"""A search for what foretells a quantity, whose best find is tested on years that were set aside."""

import re
from collections import defaultdict

from ...catalog import Run
from ...plan.set_aside import later_years
from ...questions.quantities import quantity
from ...runtime.core.errors import Declined, listing
from ...runtime.core.periods import MONTH_NAMES, YEAR, Period, season_months
from ...runtime.ops.precursors import MIN_PAIRS
from .. import PlanBuilder, Query, recipe
from ..data import Data
from ..draft import Step
from ..indices import INDICES, field_and_index, index_name, index_series, sources_of

_FREQUENCIES = ("mon", "yr", "day", "hour")
_WORDS = {
    "precursor": """predicts, best predicts, predicts best, what can predict, foretells, best foretells, what forecasts,
    what precedes, which indices predict, which variables predict, best predictor of, best predictors of, predictors of,
    precursor, precursors, best precursor, best precursors, early signs of, predicts the following,
    best predicts the following""",
    "later": "next, upcoming",
}


@recipe(
    "precursor",
    called="search for a precursor",
    example="What predicts next winter's El Niño in spring?",
    words=_WORDS,
    true_of="later match correlation index el_nino la_nina enso",
)
def precursor(query: Query, plan: PlanBuilder) -> None:
    """Search all observed series for the best predictor of a later season, and test it on years set aside."""
    name, region = _target(query, plan)
    run = _target_record(plan, name)
    assert run.period
    data = plan.data.read("runs", quantity(run.first.variable), [run.first.variable], [run.first.dataset])
    target_season, season = _seasons(query, plan, data, name)
    years = plan.data.years.dated(query.period, data)
    if years:
        plan.sources[data.start.name]["period"] = years
    record = Period.parse(years).closed_by(run.period) if years else run.period
    split = later_years(_shared_with(record, plan.data.available))
    aside = Period.parse(str(split.years))
    if (aside.stop - aside.start) // YEAR <= MIN_PAIRS:
        raise Declined(f"{record} is too short. Two fifths of it are set aside, which must be over {MIN_PAIRS} years.")

    read = name if data.gridded else data.variables[0]
    series = index_series(plan, data, read, None, target_season, region)
    target = plan.step("target", series)
    steps = []
    for source in _candidates(query, plan, data, Period(record.start, aside.start), aside):
        values = source.start if source.frequency == "yr" else _yearly(source.start, season)
        skill = plan.step(f"{source.start.name}_skill", values.forecast_skill(target=target, match=[]))
        _show(plan, source, skill, f"{target_season} {index_name(name)}")
        steps.append(skill.name)
    plan.assume(f"Each candidate's {season} mean is set against the target's next {target_season} mean.")
    plan.assume("Skill is the correlation of the two, each without its linear trend.")
    statement = f"The {season} mean of the best candidate predicts the next {target_season} {index_name(name)}."
    discovery = {"statement": statement, "steps": steps}
    plan.inquiry = {"set_aside": {"years": split.years}, "discoveries": {"precursor": discovery}}


def _target(query: Query, plan: PlanBuilder) -> tuple[str, object]:
    """Name the quantity to be predicted, and its region."""
    if query.says("el_nino", "la_nina", "enso") or str(plan.asked.region) in INDICES:
        other, index, region = field_and_index(plan, "nino34")
        if other not in (None, "tos") or region:
            raise Declined("Name one quantity to be predicted. All other series are searched.")
        return index.removesuffix("_anomaly"), None
    if not query.variable:
        raise Declined('Name the quantity to be predicted, as in "What predicts summer rain in spring?"')
    return query.variable.removesuffix("_anomaly"), query.region


def _target_record(plan: PlanBuilder, name: str) -> Run:
    """Find the longest observed record of the target. An index of its own goes before one that is made from SST."""
    for variable in sources_of(name):
        runs = plan.data.matching([variable], plan.data.named, [""])
        dated = [run for run in runs if run.period and run.first.frequency in _FREQUENCIES]
        if dated:
            longest = max(dated, key=Run.length_in)
            plan.assume(f"The target is taken from {longest.first.dataset}.")
            return longest
    raise Declined(f"Without a model, precursors are sought in observations, and none with dates hold {name}.")


def _seasons(query: Query, plan: PlanBuilder, data: Data, name: str) -> tuple[str, str]:
    """Give the season of the target and that of its precursors."""
    seasons = list(query.every("season"))
    if len(seasons) > 2:
        raise Declined("Name two seasons at most: that of the target, and that of its precursors.")
    leads = query.says("first_season_leads")
    if name.startswith("nino") and len(seasons) == 1 and 12 not in season_months(seasons[0]):
        leads = True  # "What predicts El Niño in spring?" asks for a forecast made then
    earlier = seasons.pop(0) if leads else None
    if seasons:
        later = seasons.pop(0)
    elif name.startswith("nino") and data.frequency != "yr":
        later = "DJF"  # when ENSO peaks
    else:
        later = data.season or "annual"
    if not earlier:
        earlier = seasons[0] if seasons else _season_before(later)
    plan.assume(f"The target's season is {later}, and the precursors' is {earlier}.")
    return later, earlier


def _season_before(season: str) -> str:
    if season == "annual":
        return season
    first = season_months(season)[0] - 1
    return f"{MONTH_NAMES[first - 3]}-{MONTH_NAMES[first - 1]}"


def _yearly(values: Step, season: str) -> Step:
    return values.annual_mean() if season == "annual" else values.seasonal_mean(season=season)


def _candidates(query: Query, plan: PlanBuilder, target: Data, searched: Period, aside: Period) -> list[Data]:
    """Read each observed series that is long enough. Fields are read where there are no others, or a map is asked."""
    series: dict[tuple[str, str], list[str]] = defaultdict(list)
    fields, short = [], []
    for run in plan.data.available:
        first = run.first
        if first.experiment or first.frequency not in _FREQUENCIES:
            continue
        if not _is_long_enough(run, searched, aside):
            short.append(f"{first.variable} of {first.dataset}")
        elif plan.data.read("trial", quantity(first.variable), [first.variable], [first.dataset], trial=True).gridded:
            fields.append((first.dataset, [first.variable]))
        else:
            series[first.dataset, first.frequency].append(first.variable)
    chosen = [(dataset, names) for (dataset, _), names in series.items()]
    if query.says("map") or chosen in ([], [(target.datasets[0], list(target.variables))]):
        chosen += fields
    elif fields:
        unused = listing(f"{names[0]} of {dataset}" for dataset, names in fields)
        plan.assume(f"Series are searched. Ask for a map to search each cell of these fields too: {unused}.")
    if short:
        plan.assume(f"These have too few years on one side of the split: {listing(short)}.")
    if not chosen:
        raise Declined(f"No observed record has over {MIN_PAIRS} years both in {searched} and in {aside}.")
    found = []
    for dataset, names in chosen:
        source = _source_name(plan, dataset, names)
        found.append(plan.data.read(source, quantity(names[0]), names, [dataset]))
    return found


def _shared_with(record: Period, runs: list[Run]) -> list[Period]:
    """List the years that the target has in common with each observed record."""
    shared = []
    for run in runs:
        if run.period and run.period.overlaps(record) and not run.first.experiment:
            shared.append(Period(max(run.period.start, record.start), min(run.period.stop, record.stop)))
    return shared


def _is_long_enough(run: Run, *parts: Period) -> bool:
    return all(run.length_in(part) > MIN_PAIRS * YEAR for part in parts)


def _source_name(plan: PlanBuilder, dataset: str, names: list[str]) -> str:
    label = f"{names[0]} {dataset}" if len(names) == 1 else dataset
    words = re.findall(r"[a-z0-9]+", label.lower())
    name = "_".join(words)[:30].strip("_")
    if not name[:1].isalpha() or name in plan.sources:
        name = f"candidate_{len(plan.sources)}"
    return name


def _show(plan: PlanBuilder, source: Data, skill: Step, target: str) -> None:
    title = f"Correlation with the next {target} in the years searched"
    if source.gridded:
        if not any("level" in kind.dims for kind in source.kinds):
            plan.figure(f"{source.start.name}_map", skill.map(title=title))
        return
    plan.report(skill, title)
    if len(source.variables) > 1:
        plan.figure(f"{source.start.name}_bars", skill.bars(x="variable", title=title, x_label="Correlation"))
