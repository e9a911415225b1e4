"""What the recipes about ocean indices and variability share: whose record they read, and the index's steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..catalog import Run
from ..questions.places import is_point
from ..questions.quantities import quantity
from ..questions.query import OBSERVATIONS
from ..questions.runs import datasets_of
from ..questions.wording import period_words
from ..runtime.core.errors import Declined, listing
from ..runtime.core.periods import Period
from .builder import PlanBuilder
from .data import Data
from .draft import Step
from .means import one_a_year, shown
from .reporting import averages_maps, shown_with_dots
from .sources import also_available
from .years import lacks_start, spans_new_year, years_named

# The SST boxes behind each index: the first, less the second if there is one.
INDICES = {name: [name] for name in ("nino34", "nino3", "nino4", "nino12", "atl3", "tna", "tsa", "amo_box")}
INDICES["dmi"] = ["iod_west", "iod_east"]
# The name of each phase of ENSO, and the side and the limit of its index.
ENSO_PHASES = {"el_nino": ("El Niño", "above", "0.5 K"), "la_nina": ("La Niña", "below", "-0.5 K")}
_IN_TIME = ("mon", "yr", "season", "day", "hour", "undated")


def index_name(name: str) -> str:
    known = quantity(name).name
    return f"{known.removesuffix('_box').upper()} index" if known in INDICES else known


def sources_of(name: str) -> list[str]:
    """List the variables from which an index can come."""
    return [name, f"{name}_anomaly", "tos"] if name in INDICES else [name]


def models_with(
    plan: PlanBuilder, *choices: Sequence[str], experiments: Sequence[str] = (), pooling: bool = False
) -> Data | None:
    """Find the question's models, with the first of these sets of variables that they have in time."""
    named = plan.data.named_models
    for names in choices:
        runs = [run.first for run in plan.data.matching(names, named) if run.first.experiment]
        if {run.variable for run in runs if run.frequency in _IN_TIME} == set(names):
            wanted = experiments or plan.data.experiments(names, named)
            member = plan.data.members(pooling)
            return plan.data.read("runs", quantity(names[0]), names, named, wanted, member=member)
    return None


def lacking(choices: Sequence[Sequence[str]], who: str) -> Declined:
    wanted = " or ".join(" with ".join(names) for names in choices)
    return Declined(f"{who}: there is no record in time of {wanted}. Add it with --data.")


def models_and_observations(plan: PlanBuilder, name: str, experiments: Sequence[str]) -> tuple[Data, Data]:
    """Find a variable in these experiments and in observations, for a method that cannot do without either."""
    runs = models_with(plan, [name], experiments=experiments)
    if not runs:
        raise lacking([[name]], "The models")
    observed = beside(plan, runs, name, needed=True)
    assert observed
    return runs, observed


def subject(plan: PlanBuilder, *variables: str, pooling: bool = False) -> Data:
    """Find the question's models or else its record, with the first of these variables that they have."""
    choices = [[name] for name in variables]
    named, models = plan.query.datasets, plan.data.named_models
    found = None
    if models or not named:
        found = models_with(plan, *choices, pooling=pooling)
    if not found and not models and not plan.query.experiments:
        found = _record(plan, "runs", variables, plan.data.named)
    if not found:
        raise lacking(choices, listing(named) or "The data")
    return found


def beside(plan: PlanBuilder, runs: Data, *variables: str, needed: bool = False) -> Data | None:
    """Find the observations to set against a subject: those named, or else the longest record, if it is models."""
    reference = plan.query.reference
    if not (reference or needed or runs.simulated):
        return None
    names = plan.data.named_observations
    if not runs.simulated:  # the other names are the subject's
        names = [name for name in names if name == reference]
    found = _record(plan, "observations", variables, names, besides=runs.datasets)
    if not found and (reference or needed):
        raise lacking([[name] for name in variables], f"In {reference or OBSERVATIONS}")
    return found


def _record(
    plan: PlanBuilder, source: str, variables: Sequence[str], names: Sequence[str], besides: Sequence[str] = ()
) -> Data | None:
    frequencies = _IN_TIME[:-1] if besides else _IN_TIME  # a record with no dates cannot be set beside another
    runs = [run for run in plan.data.matching(variables, names, [""]) if run.first.frequency in frequencies]
    if not names:
        runs = [run for run in runs if run.first.dataset not in besides]
    if not runs:
        return None

    def merit(run: Run) -> tuple[bool, int, bool]:
        covers = bool(years_named(plan.asked.period)) and run.covers(Period.parse(str(plan.asked.period)))
        length = run.period.stop - run.period.start if run.period else 0
        return covers, length, run.first.variable.endswith("_anomaly")

    best = max(runs, key=merit).first
    others = sorted(datasets_of(runs) - {best.dataset, *names})
    if others:
        plan.assume(f"The observations are {best.dataset}.{also_available(others)}")
    datasets = names if len(names) > 1 else [best.dataset]
    return plan.data.read(source, quantity(best.variable), [best.variable], datasets)


def sides(runs: Data, observed: Data | None) -> dict[str, Data]:
    """Give the data by the start of their steps' names."""
    return {"": runs, "observed_": observed} if observed else {"": runs}


def years_of(plan: PlanBuilder, data: Data, runs: Data | None = None) -> str | None:
    """Give the question's period, or the years that the runs share. Observations beside `runs` may have others."""
    if runs is None or runs is data:
        period = plan.data.years.dated(plan.query.period, data)
        if not period and len(set(data.periods)) > 1:
            return plan.data.years.shared(data)
        return period
    period = years_of(plan, runs)
    if not period or all(record.covers(Period.parse(period).closed_by(record)) for record in data.periods):
        return period
    plan.assume(f"{listing(data.datasets)} does not cover {period_words(period)}, so its own whole record is used.")
    return None


def season_years(data: Data, period: str | None, season: str | None, inside: bool = False) -> str | None:
    """Give the years of a period whose season is whole in the record or, with `inside`, in the period itself."""
    if not period or not season or season == "annual" or data.frequency == "yr":
        return period
    first, _, last = period.partition("/")
    if not (spans_new_year(season) and first.isdigit()):
        return period
    year = int(first)
    if inside or lacks_start(data, season, year):
        year += 1
    return f"{year}/{last}"


def asked_season(plan: PlanBuilder) -> str | None:
    if plan.query.season:
        return plan.query.season
    return "annual" if plan.query.says("yearly") else None


def winter_or(plan: PlanBuilder, data: Data) -> str | None:
    """Give the question's season, or else that in which ENSO peaks, unless the data have one value a year."""
    if asked_season(plan) or data.frequency == "yr":
        return asked_season(plan)
    plan.assume("No season was named, so monthly data are averaged over DJF.")
    return "DJF"


def in_steps(plan: PlanBuilder, data: Data, values: Step, season: str | None) -> Step:
    """Take means over a season, or "annual" ones. With no season, take monthly means of finer data."""
    if season:
        return one_a_year(plan, data, values, None if season == "annual" else season)
    return values.monthly_mean() if data.frequency in ("day", "hour") else values


def selected(data: Data, variable: str, **selection: Any) -> Step:
    return data.start.select(variable=variable if len(data.variables) > 1 else None, **selection)


def index_series(
    plan: PlanBuilder, data: Data, name: str, period: str | None, season: str | None = None, region: Any = None
) -> Step:
    """Take an index from its own record or from the SST of its boxes. Any other quantity gives its area mean."""
    boxes = []
    if name in INDICES and "tos" in data.variables:
        boxes = INDICES[name]
        name, region = "tos", boxes[0]
    values = selected(data, name, period=period, region=region)
    if data.gridded or len(data.variables) > 1:
        values = values.area_mean()
    if len(boxes) > 1:
        east = selected(data, "tos", period=period, region=boxes[1]).area_mean()
        values = values.subtract(other=plan.step(f"{data.start.name}_east", east), match=data.keys)
    return in_steps(plan, data, values, season)


def field_and_index(plan: PlanBuilder, usual: str | None) -> tuple[str | None, str, Any]:
    """Tell which of the question's quantities is analysed, which is the index, and what the region is."""
    fields, indices, regions = _sorted_names(plan)
    if len(fields) > 1 and indices and "tos" in fields:  # "rain with Niño 3 SST"
        fields.remove("tos")
    if len(fields) > 1 and not indices:
        indices = [fields.pop()]
    if usual and not indices:
        plan.assume(f"ENSO is measured by the {index_name(usual)}.")
        indices = [usual]
    if len(indices) != 1 or max(len(fields), len(regions)) > 1:
        raise Declined("Name one quantity, one region and one index, such as precipitation and the Niño 3.4 index.")
    return next(iter(fields), None), indices[0], next(iter(regions), None)


def index_alone(plan: PlanBuilder, usual: str | None) -> str:
    """Name the index of a question that is about nothing else."""
    _, name, region = field_and_index(plan, usual)
    if region:
        raise Declined("An index has its own region. Name the index or a region.")
    return name


def _sorted_names(plan: PlanBuilder) -> tuple[list[str], list[str], list[Any]]:
    """Sort the question's variables and regions into fields, indices and other regions."""
    fields, indices, regions = [], [], []
    for name in plan.query.every("variable"):
        if name.removesuffix("_anomaly") in INDICES:
            indices.append(name)
        else:
            fields.append(name)
    for place in plan.query.every("region"):
        if str(place) in INDICES:
            indices.append(place)
        else:
            regions.append(place)
    return fields, list(dict.fromkeys(indices)), regions


@dataclass(frozen=True)
class Driven:
    """A field and an index that may drive it, both detrended."""

    data: Data
    field: Step
    area_mean: Step
    index: Step
    match: list[str]  # a model's index is its own
    is_monthly: bool
    is_mapped: bool


def driven(plan: PlanBuilder, name: str, index: str, region: Any, season: str | None, events: bool = False) -> Driven:
    """Prepare a quantity and an index. For `events`, the index is that of its whole record."""
    data, other = _with_index(plan, name, index)
    period = plan.data.years.dated(plan.query.period, data)
    if not period and (other or len(set(data.periods)) > 1):
        period = plan.data.years.shared(data, other)
    if other and not season:
        season = _season_of_yearly(data, other)
    plan.assume("The index and the data each have their linear trend removed.")
    raw = selected(data, name, period=period, level=plan.query.level, region=region)
    field = plan.step("field", shown(data, in_steps(plan, data, raw, season)).detrend())
    series = index_series(plan, other or data, index, None if events else period, season).detrend()
    return Driven(
        data=data,
        field=field,
        area_mean=plan.step("area_series", field.area_mean()),
        index=plan.step("index_series", series),
        match=[] if other else data.keys,
        is_monthly=not season and data.frequency == "mon",
        is_mapped=data.gridded and not is_point(region),
    )


def _season_of_yearly(*records: Data) -> str | None:
    """Give the season of a record with one value a year, over which the other must be averaged to match it."""
    for record in records:
        if record.frequency == "yr":
            return record.season or "annual"
    return None


def _with_index(plan: PlanBuilder, name: str, index: str) -> tuple[Data, Data | None]:
    """Find the data of a quantity, and those of the index where they are others."""
    first = subject(plan, name)
    if not first.simulated:
        if name == "tos" and first.gridded and index in INDICES and not plan.asked.reference:
            return first, None  # the field holds the index's box
        return first, beside(plan, first, *sources_of(index), needed=True)
    if plan.asked.reference:
        raise Declined("A model's weather does not follow an observed index. Name the models or the observations.")
    choices = [list(dict.fromkeys([name, source])) for source in sources_of(index)]
    if found := models_with(plan, *choices):
        return found, None
    raise lacking(choices, "The models")


def draw_pattern(plan: PlanBuilder, name: str, data: Data, cells: Step, title: str) -> None:
    """Map the models' mean, dotted where they agree, or each dataset, dotted where it is significant."""
    plan.query.use("map")
    cells = plan.step(f"{name}_fields", cells)
    averaged = averages_maps(plan, data)
    if averaged and (spacing := plan.data.spacing(data)):
        cells = plan.step(f"{name}_regridded", cells.regrid(to=spacing))
    pattern, dots = shown_with_dots(plan, name, cells, averaged)
    plan.figure(name, pattern.map(stipple=dots, title=title))
