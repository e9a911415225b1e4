"""Which data a question means: its quantity, its runs, and the observations to set beside them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..catalog import Run
from ..catalog.records import SCENARIOS_START, scenario_family
from ..plan.sources.unnamed import how_to_name
from ..questions.meaning import observations_in
from ..questions.quantities import NINO, Quantity, quantity
from ..questions.query import OBSERVATIONS, Query, is_scenario
from ..questions.runs import experiments_of
from ..questions.tokens import words
from ..runtime.core import variables
from ..runtime.core.errors import Declined, listing
from ..runtime.core.periods import YEAR, Period
from ..runtime.geo import regions
from .data import Data, shared_spacing
from .draft import Draft
from .entries import Entries, history_of
from .years import Years, years_named

SPLICED = "Each scenario continues the historical run of the same member."
_IN_TIME = ("trend", "change", "series", "year", "variability", "interannual", "deviation")


class Sources(Entries):
    """A recipe has it as `plan.data`. Each choice that the question leaves open is stated as an assumption."""

    def __init__(self, plan: Draft) -> None:
        super().__init__(plan)
        self.years = Years(plan, self)
        self.observations = observations_in(plan.catalog)
        self.expanded: list[str] = []  # the experiments that "each scenario" stands for
        self.prefers: Sequence[str] = ("has_years", "gridded")  # of several observations, the weightiest property first

    def resolved(self) -> Query:
        """Give the query with the variable, dates and reference that were chosen for it, where they were needed."""
        # A cached property is in `vars` only once a recipe has asked for it.
        chosen: dict[str, Any] = {}
        for name in vars(self.years).keys() & {"period", "baseline"}:
            chosen[name] = getattr(self.years, name)
        if "quantity" in vars(self) and not self.asked.variable:
            chosen["variable"] = self.quantity.key
        if "runs" in vars(self) and not self.runs.simulated and self.asked.datasets:
            chosen["datasets"] = tuple(self.runs.datasets)
        if self.expanded:
            chosen["experiments"] = tuple(self.expanded)
        return self.asked.but(**chosen, reference=vars(self).get("reference", self.asked.reference))

    @property
    def named_models(self) -> list[str]:
        return [name for name in self.named if name not in self.observations]

    @property
    def named_observations(self) -> list[str]:
        """List the observations that the question names, its reference first."""
        return [name for name in (self.query.reference, *self.named) if name and name in self.observations]

    # The quantity and its region

    @cached_property
    def index(self) -> str | None:
        """Name the Niño index that the question is about, by its name or as the SST of its box."""
        variable, region = self.asked.variable, self.asked.region
        index = region if variable == "tos" else variable
        return index if index in NINO and region in (None, "global", index) else None

    @cached_property
    def quantity(self) -> Quantity:
        name = self.query.variable or self.asked.only_variable
        if not name:
            raise Declined(f"Name the variable. The data have: {listing(sorted(self.variables_in(self.named)), 30)}.")
        if self.index:
            name = self._variable_of_index(self.index) or name
        if name != self.asked.variable:
            self.plan.assume(f"The variable is {quantity(name).name} ({name}).")
        return quantity(name)

    def _variable_of_index(self, index: str) -> str | None:
        """Choose the published anomaly, the published temperature or the SST field, whichever the data have first."""
        choices = [index, "tos"]
        # The mean of an index that is not called an anomaly is that of the temperature.
        if self.asked.says("anomaly") or (self.asked.says("index") and not self.asked.says("mean")):
            choices.insert(0, f"{index}_anomaly")
        present = self.variables_in(self.named)
        return next((name for name in choices if name in present), None)

    @property
    def wants_anomalies(self) -> bool:
        """Tell whether anomalies are asked for, and the data do not hold them as such."""
        is_index_of_field = self.asked.variable in NINO and self.quantity.key == "tos"
        return (self.query.says("anomaly") or is_index_of_field) and self.runs.absolute

    @cached_property
    def region(self) -> Any:
        """Give the cells that the question's region stands for."""
        named = self.query.region
        if self.index:
            return self.index if self.quantity.key == "tos" else None
        if self.runs.by_region or self._lies_in_ocean(named):
            return None
        if named and self._is_table_of(named):
            return "global" if named == "global" else None
        if not named:
            if self.runs.gridded and not self.quantity.cells:
                self.plan.assume("No region was named, so all the cells in the data are used.")
            return None
        if variables.table().get(self.quantity.key, {}).get("ocean") and _is_land(named):
            raise Declined(f"There is no {self.quantity.name} over land. Name a part of the ocean.")
        if self.quantity.cells:
            raise Declined(f"{self.quantity.name} has its own region. For another, ask for the sea-ice area there.")
        cells = self.quantity.regions.get(str(named), named)
        if cells != named:
            self.plan.assume(f"For {self.quantity.name}, the {named.title()} is {regions.resolve(cells).box}.")
        return cells

    def _is_table_of(self, region: Any) -> bool:
        """Tell whether tables with no coordinates say that they are this region's. None passes for the globe unsaid."""
        runs = [run.first for run in self.matching(self.runs.variables, self.runs.datasets)]
        if not runs or any(first.grid != "table" or not first.frequency for first in runs):
            return False
        if region == "global":
            others = sorted({first.dataset for first in runs if not first.share})
            if others:
                raise Declined(
                    f"The globe cannot be selected, as nothing in {listing(others)} says that it is of the globe. "
                    'Leave the region out, or put "global" into the name of the file.'
                )
            return True
        if not all(_is_named_for(first.dataset, region) for first in runs):
            return False
        self.plan.assume(f"{listing(self.runs.datasets)} is taken to be of the region that its name gives.")
        return True

    def _lies_in_ocean(self, region: Any) -> bool:
        """Tell whether "the Pacific SST" names a product of part of that ocean, which it is not meant to cut."""
        if region not in ("pacific", "atlantic", "indian_ocean") or not self.runs.grids:
            return False
        box = regions.resolve(region).box
        if any(grid.box.share_in(box) < 0.9 for grid in self.runs.grids):
            return False
        self.plan.assume(f"The data lie within {box}, so all their cells are used.")
        return True

    # The runs

    @cached_property
    def runs(self) -> Data:
        """Give the question's quantity in the question's datasets."""
        return self.of(self.quantity.key)

    def of(self, name: str, source: str = "runs", experiments: Sequence[str] = (), also: Sequence[str] = ()) -> Data:
        """Give any quantity in the question's datasets. `also` names further variables that each run must have."""
        wanted = quantity(name)
        datasets = self._datasets(wanted)
        scenarios = []
        if not experiments:
            experiments = self.experiments(wanted.inputs_among(self.variables_in(datasets)), datasets)
            scenarios = self._spliced(experiments, datasets)
        if scenarios:
            experiments = [history_of(scenarios), *scenarios]
        names = [*also, *self._inputs(wanted, datasets, experiments)]
        return self.read(source, wanted, list(dict.fromkeys(names)), datasets, experiments, scenarios)

    def _inputs(self, wanted: Quantity, datasets: Sequence[str], experiments: Sequence[str] = ()) -> list[str]:
        present = self.variables_in(datasets)
        names = wanted.inputs_among(self.variables_in(datasets, experiments)) or wanted.inputs_among(present)
        if names:
            return names
        if wanted.inputs:
            needed = " or ".join(" and ".join(names) for names in wanted.inputs)
            known = listing(f"{name} ({quantity(name).name})" for name in sorted(present & set(variables.table())))
            others = listing(sorted(present), 30)
            cause = f"The {wanted.name} comes from {needed}, and the data have only: {known or others}."
            raise Declined(f"{cause} {how_to_name(wanted.inputs[0][0], self.plan.catalog)}".strip())
        if wanted.key not in self.plan.catalog.values("variable"):
            cause = f"The data have no {wanted.name} ({wanted.key}). Choices: {listing(sorted(present), 30)}."
            raise Declined(f"{cause} {how_to_name(wanted.key, self.plan.catalog)}".strip())
        return [wanted.key]

    def holders(self, wanted: Quantity) -> tuple[list[str], list[str]]:
        """List the models and the observations that have a quantity."""
        present: dict[tuple[str, str], set[str]] = {}
        for run in self.available:
            present.setdefault((run.first.dataset, run.first.experiment), set()).add(run.first.variable)
        having = [key for key, names in present.items() if wanted.inputs_among(names)]
        models = list(dict.fromkeys(dataset for dataset, experiment in having if experiment))
        return models, [dataset for dataset, _ in having if dataset not in models]

    def _datasets(self, wanted: Quantity) -> list[str]:
        if self.named:
            return self.named
        models, observed = self.holders(wanted)
        if models and OBSERVATIONS not in self.asked.datasets:
            self.plan.assume("No dataset was named, so all that have the data are used.")
            return []
        if self.asked.reference:
            observed = [name for name in observed if name != self.reference]
        if self.asked.datasets and not observed:
            raise Declined(f"The data hold no further observations of {wanted.name}. Add them with --data.")
        if self.asked.has("datasets", "reference"):
            return observed
        fitting = self._fitting_records(wanted, observed)
        return [] if fitting == observed else fitting  # with no names, the plan says `all`, and takes up new files

    def _fitting_records(self, wanted: Quantity, observed: list[str]) -> list[str]:
        """Keep the observations that hold the question's years, and its season where they are means of one."""
        if len(observed) < 2:
            return observed
        kept = self._with_years(wanted, observed) or observed
        if self.asked.says("anomaly") and self.asked.season:
            kept = [name for name in kept[:20] if self._is_mean_of(self.asked.season, wanted, name)] or kept
        left_out = [name for name in observed if name not in kept]
        if left_out:
            self.plan.assume(
                f"Records that do not fit the question's years or season are left out: {listing(left_out)}."
            )
        return kept

    def _with_years(self, wanted: Quantity, observed: list[str]) -> list[str]:
        """Keep the observations that cover the question's period. A climatology has no years to give."""
        runs = self.matching([wanted.key], observed)
        if years_named(self.asked.period):
            period = Period.parse(str(self.asked.period))
            return list(dict.fromkeys(run.first.dataset for run in runs if _has_years(run, period)))
        if not self.asked.has("period", *_IN_TIME):
            return observed
        timeless = {run.first.dataset for run in runs if run.first.frequency == "climatology"}
        return [name for name in observed if name not in timeless]

    def _is_mean_of(self, season: str, wanted: Quantity, dataset: str) -> bool:
        return self.read("runs", wanted, [wanted.key], [dataset], trial=True).is_mean_over(season)

    def experiments(self, names: Sequence[str], datasets: Sequence[str]) -> list[str]:
        """Give the question's experiments, or else those that its period lies in."""
        present = sorted(experiments_of(self.matching(names, datasets)) - {""})
        if self.query.experiments:
            self.expanded = _expanded(self.query.experiments, present)
            return self.expanded
        years = years_named(self.asked.period)
        scenarios = [name for name in present if is_scenario(name)]
        if scenarios and max(years, default=0) >= _first_year(scenarios) and not self.asked.reference:
            self.plan.assume(f"No experiment was named, and the period reaches the scenarios: {listing(scenarios)}.")
            return scenarios
        if "historical" in present and min(years, default=0) < _first_year(scenarios):
            self.plan.assume("No experiment was named, so the historical one is used.")
            return ["historical"]
        return []

    def _spliced(self, experiments: Sequence[str], datasets: Sequence[str]) -> list[str]:
        """List the scenarios that must continue the historical run, as the question reaches back before them."""
        scenarios = [name for name in experiments if name != "historical"]
        if not scenarios or not all(map(is_scenario, scenarios)):
            return []
        years = years_named(self.asked.period, self.asked.baseline)
        if years and not self._begin_after(min(years), scenarios, datasets):
            return []
        if not years and "historical" not in experiments:
            return []
        self.plan.assume(SPLICED)
        return scenarios

    def _begin_after(self, year: int, scenarios: Sequence[str], datasets: Sequence[str]) -> bool:
        if year >= max(map(_start_of, scenarios)):
            return False
        # Some archives, such as cmip6-ng, have joined each scenario's files to the historical ones already.
        runs = self.matching(self.variables_in(datasets), datasets, scenarios)
        return not (runs and all(run.period and run.period.start // YEAR <= year for run in runs))

    # The reference

    @cached_property
    def reference(self) -> str | None:
        name = self.query.reference
        if name and name not in (OBSERVATIONS, *self.observations):
            raise Declined(f"Only observations can be the reference, not {name}. Ask for the models' own values.")
        if name != OBSERVATIONS:
            return name
        choices = [each for each in self.holders(self.quantity)[1] if each not in self.named]
        if not choices:
            raise Declined(
                f"The data hold no observations of {self.quantity.name} to compare with. Add them with --data."
            )
        best = max(choices, key=self._merit)
        others = [each for each in choices if each != best]
        self.plan.assume(f"The reference is {best}.{also_available(others)}")
        return best

    def _merit(self, observations: str) -> list[bool]:
        data = self._observed(observations, trial=True)
        return [getattr(data, name) for name in self.prefers]

    @cached_property
    def observed(self) -> Data | None:
        """Give the question's quantity in its reference, if it has one."""
        return self._observed(self.reference) if self.reference else None

    def _observed(self, name: str, trial: bool = False) -> Data:
        return self.read("observations", self.quantity, self._inputs(self.quantity, [name]), [name], trial=trial)

    def spacing(self, *sides: Data | None) -> str | None:
        """Choose a grid on which these data can meet, unless they are on one."""
        grids = []
        for side in filter(None, sides):
            grids += side.grids
        degrees = shared_spacing(grids)
        if degrees is None:
            return None
        self.plan.assume(f"Fields meet on a grid of {degrees:g}°, which is as coarse as the coarsest of the data.")
        return f"{degrees:g} deg"


def _has_years(run: Run, period: Period) -> bool:
    if not run.period or run.first.frequency == "climatology":
        return False
    return run.period.covers(period.closed_by(run.period))


def also_available(others: Sequence[str]) -> str:
    return f" The data also hold {listing(others)}." if others else ""


def _is_named_for(dataset: str, region: Any) -> bool:
    """Tell whether a dataset's name holds one of a region's names, as whole words."""
    if not isinstance(region, str):
        return False
    spaced = f" {' '.join(words(dataset))} "
    names = [region, *regions.named().get(region, {}).get("words", ())]
    return any(f" {' '.join(words(name))} " in spaced for name in names)


def _is_land(region: Any) -> bool:
    found = regions.resolve(region)
    return found.surface == "land" or found.is_made_of("country", "continent")


def _first_year(scenarios: Sequence[str]) -> int:
    return min(map(_start_of, scenarios), default=SCENARIOS_START["ssp"])


def _start_of(scenario: str) -> int:
    return SCENARIOS_START[scenario_family(scenario)]


def _expanded(names: Sequence[str], present: Sequence[str]) -> list[str]:
    """Put in the place of a name that ends in * all the experiments in the data that start so."""
    listed = [name for name in names if not name.endswith("*")]
    starts = [name.removesuffix("*") for name in names if name.endswith("*")]
    for start in starts:
        # In "the scenarios SSP1-2.6 and SSP5-8.5", the names say which.
        if not any(name.startswith(start) and name != "historical" for name in listed):
            listed += _starting_with(start, present)
    return list(dict.fromkeys(listed))


def _starting_with(start: str, present: Sequence[str]) -> list[str]:
    found = [name for name in present if name.startswith(start)]
    if start == "ssp" and not found:
        found = list(filter(is_scenario, present))
    if not set(found) - {"historical"}:
        needed = "a single-forcing (DAMIP) experiment" if start == "hist" else f"an {start.upper()} scenario"
        there = f"only in {listing(present)}" if present else "in no model run at all"
        raise Declined(f"The question needs {needed}, and the data have this quantity {there}.")
    return found
