"""What the recipes about ocean indices and variability share: whose record they read, and the index's steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..catalog import Run
from ..questions.places import is_point
from ..questions.quantities import quantity
from ..questions.query import OBSERVATIONS
from ..questions.wording import period_words
from ..runtime.core.errors import Declined, listing
from ..runtime.core.periods import MONTH, YEAR, Period, season_months
from .builder import PlanBuilder
from .data import Data
from .draft import Step
from .means import one_a_year, shown
from .reporting import averages_maps, shown_with_dots
from .sources import also_available
from .years import years_named

# The SST boxes behind each index: the first, less the second if there is one.
INDICES = {name: [name] for name in ("nino34", "nino3", "nino4", "nino12", "atl3", "tna", "tsa", "amo_box")}
INDICES["dmi"] = ["iod_west", "iod_east"]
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
    named = [name for name in plan.data.named if name not in plan.data.observations]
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


def subject(plan: PlanBuilder, *variables: str, pooling: bool = False) -> Data:
    """Find the question's models or else its record, with the first of these variables that they have."""
    choices, named = [[name] for name in variables], plan.query.datasets
    models = [name for name in named if name not in (OBSERVATIONS, *plan.data.observations)]
    found = models_with(plan, *choices, pooling=pooling) if models or not named else None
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
    names = [name for name in (reference, *plan.data.named) if name in plan.data.observations]
    names = names if runs.simulated else [name for name in names if name == reference]
    found = _record(plan, "observations", variables, names, besides=runs.datasets)
    if not found and (reference or needed):
        raise lacking([[name] for name in variables], f"In {reference or OBSERVATIONS}")
    return found


def _record(
    plan: PlanBuilder, source: str, variables: Sequence[str], names: Sequence[str], besides: Sequence[str] = ()
) -> Data | None:
    frequencies = _IN_TIME[:-1] if besides else _IN_TIME  # a record with no dates cannot be set beside another
    runs = [run for run in plan.data.matching(variables, names, [""]) if run.first.frequency in frequencies]
    runs = [run for run in runs if names or run.first.dataset not in besides]
    if not runs:
        return None

    def merit(run: Run) -> tuple[bool, int, bool]:
        covers = bool(years_named(plan.asked.period)) and run.covers(Period.parse(str(plan.asked.period)))
        return covers, run.period.stop - run.period.start if run.period else 0, run.first.variable.endswith("_anomaly")

    best = max(runs, key=merit).first
    if others := sorted({run.first.dataset for run in runs} - {best.dataset, *names}):
        plan.assume(f"The observations are {best.dataset}.{also_available(others)}")
    return plan.data.read(source, quantity(best.variable), [best.variable], names if len(names) > 1 else [best.dataset])


def sides(runs: Data, observed: Data | None) -> dict[str, Data]:
    """Give the data by the start of their steps' names."""
    return {"": runs, "observed_": observed} if observed else {"": runs}


def years_of(plan: PlanBuilder, data: Data, runs: Data | None = None) -> str | None:
    """Give the question's period, or the years that the runs share. Observations beside `runs` may have others."""
    if runs is None or runs is data:
        period = plan.data.years.dated(plan.query.period, data)
        return period or (plan.data.years.shared(data) if len(set(data.periods)) > 1 else None)
    period = years_of(plan, runs)
    if not period or all(own.covers(Period.parse(period).closed_by(own)) for own in data.periods):
        return period
    plan.assume(f"{listing(data.datasets)} does not cover {period_words(period)}, so its own whole record is used.")
    return None


def season_years(data: Data, period: str | None, season: str | None, inside: bool = False) -> str | None:
    """Give the years of a period whose season is whole in the record or, with `inside`, in the period itself."""
    if not period or not season or season == "annual" or data.frequency == "yr":
        return period
    months, (first, _, last) = season_months(season), period.partition("/")
    if months[0] <= months[-1] or not first.isdigit():
        return period
    start = (int(first) - 1) * YEAR + (months[0] - 1) * MONTH
    is_cut = inside or any(own.start > start for own in data.periods)
    return f"{int(first) + is_cut}/{last}"


def asked_season(plan: PlanBuilder) -> str | None:
    return plan.query.season or ("annual" if plan.query.says("yearly") else None)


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
    boxes = INDICES[name] if name in INDICES and "tos" in data.variables else []
    values = selected(data, "tos" if boxes else name, period=period, region=boxes[0] if boxes else region)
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


def _sorted_names(plan: PlanBuilder) -> tuple[list[str], list[str], list[Any]]:
    """Sort the question's variables and regions into fields, indices and other regions."""
    fields, indices, regions = list[str](), list[str](), list[Any]()
    for name in plan.query.every("variable"):
        (indices if name.removesuffix("_anomaly") in INDICES else fields).append(name)
    for place in plan.query.every("region"):
        (indices if str(place) in INDICES else regions).append(place)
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
    yearly = [side for side in (data, other) if other and side and side.frequency == "yr"]
    if yearly and not season:
        season = yearly[0].season or "annual"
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


def _with_index(plan: PlanBuilder, name: str, index: str) -> tuple[Data, Data | None]:
    """Find the data of a quantity, and those of the index where they are others."""
    first = subject(plan, name)
    if not first.simulated:
        has_index = name == "tos" and first.gridded and index in INDICES and not plan.asked.reference
        return first, None if has_index else beside(plan, first, *sources_of(index), needed=True)
    if plan.asked.reference:
        raise Declined("A model's weather does not follow an observed index. Name the models or the observations.")
    choices = [list(dict.fromkeys([name, source])) for source in sources_of(index)]
    if found := models_with(plan, *choices):
        return found, None
    raise lacking(choices, "The models")


def draw_pattern(plan: PlanBuilder, name: str, data: Data, cells: Step, title: str) -> None:
    """Map the models' mean, dotted where they agree, or each dataset, dotted where it is significant."""
    plan.query.use("map")
    cells, averaged = plan.step(f"{name}_fields", cells), averages_maps(plan, data)
    if averaged and (spacing := plan.data.spacing(data)):
        cells = plan.step(f"{name}_regridded", cells.regrid(to=spacing))
    pattern, dots = shown_with_dots(plan, name, cells, averaged)
    plan.figure(name, pattern.map(stipple=dots, title=title))
