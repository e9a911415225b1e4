"""How runs of the catalog become an entry under a plan's `data`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from ..catalog import Run
from ..plan import PlanProblems
from ..plan.sources.choice import downscaled_beside_global, of_own_generation
from ..plan.sources.query import EXCLUDED, GROUPS, is_excluded, is_in_groups
from ..questions.quantities import Quantity
from ..questions.query import OBSERVATIONS, Query, is_scenario
from ..questions.runs import datasets_of, experiments_of, of_datasets, of_models, variables_of
from ..questions.stations import runs_for, stations_meant
from ..runtime.core.errors import Declined, listing
from ..runtime.core.kinds import Kind
from ..runtime.core.periods import Period
from ..runtime.core.value import Item
from ..runtime.geo import regions
from .data import Data
from .draft import Draft, Step
from .left_out import outside_period, outside_region
from .years import years_named

RAPID_LATITUDE = 26.5
_STEPS = {"monthly": "mon", "seasonal": "season", "yearly": "yr"}


class Entries:
    """Writes the entries for given variables, datasets and experiments. `Sources` decides which those are."""

    def __init__(self, plan: Draft) -> None:
        self.plan = plan
        self.query = plan.query
        self.asked = plan.asked

    @cached_property
    def available(self) -> list[Run]:
        excluded = {*self._excluded(self.asked), *self.plan.catalog.excluded}
        runs = [run for run in runs_for(self.asked, self.plan.catalog) if not is_excluded(run.first, excluded)]
        return [run for run in runs if not run.first.experiment or is_in_groups(run.first, self.groups)]

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """Give the projects, domains, and driving and regional models to which the question keeps."""
        named = {key: list(self.asked.every(key)) for key in GROUPS if self.asked.has(key)}
        if named and not any(is_in_groups(run.first, named) for run in self.plan.catalog.runs):
            typed = " and ".join(self.asked.typed.get(key, key) for key in named)
            datasets = listing(self.plan.catalog.values("dataset"))
            raise Declined(f"The data hold no run of {typed}. They have: {datasets}.")
        return named

    @cached_property
    def named(self) -> list[str]:
        """Give the datasets that the question names. "Observed temperature in HadCRUT5" means that one."""
        return [name for name in self.query.datasets if name != OBSERVATIONS]

    def matching(
        self, names: Iterable[str], datasets: Sequence[str] = (), experiments: Sequence[str] = ()
    ) -> list[Run]:
        """List the runs of these variables. No datasets or experiments stands for any."""
        runs = [run for run in self.available if run.first.variable in names]
        if datasets:
            runs = of_datasets(runs, datasets)
        if experiments:
            runs = [run for run in runs if run.first.experiment in experiments]
        return runs

    def variables_in(self, datasets: Sequence[str] = (), experiments: Sequence[str] = ()) -> set[str]:
        runs = self.matching(self.plan.catalog.values("variable"), datasets, experiments)
        return variables_of(runs)

    def members(self, pooling: bool = True) -> str | list[str]:
        """Give the question's members. With `pooling`, all are meant where the data are made to be averaged."""
        named = list(self.query.members)
        if named in (["all"], ["first"]):
            return named[0]
        if named:
            return named
        models = self.named or datasets_of(of_models(self.available))
        experiments = experiments_of(of_datasets(self.available, models))
        # Single-forcing runs are made to be averaged, and one model's "ensemble" is that of its members.
        is_one_ensemble = len(models) == 1 and self.asked.says("ensemble_mean")
        if pooling and (is_one_ensemble or experiments & {"hist-nat", "hist-aer"}):
            self.plan.assume("No member was named, so all are used, and those of one model are averaged.")
            return "all"
        self.plan.assume("One member stands for each model.")
        return "first"

    @cached_property
    def latitude(self) -> float:
        if self.query.latitude is None:
            self.plan.assume(f"No latitude was named, so that of the RAPID array, {RAPID_LATITUDE}°N, is used.")
            return RAPID_LATITUDE
        return self.query.latitude

    def read(
        self,
        source: str,
        wanted: Quantity,
        names: Sequence[str],
        datasets: Sequence[str] = (),
        experiments: Sequence[str] = (),
        scenarios: Sequence[str] = (),
        trial: bool = False,
        **more: Any,
    ) -> Data:
        """Add a source to the plan, and find out what it holds. A `trial` says nothing about the plan."""
        runs = self.matching(names, datasets, experiments)
        if not datasets:  # `all` never mixes observations into an ensemble of models
            runs = of_models(runs) or runs
        entry: dict[str, Any] = {"variable": _one_or_list(names), "dataset": list(datasets) or "all"}
        if experiments or of_models(runs):
            entry |= self._which_runs(experiments, more.pop("member", None))
        at_stations = _are_stations(runs)
        if at_stations:
            self.query.use("station")
            entry["station"] = _one_or_list(stations_meant(self.asked, self.plan.catalog))
            wanted = self._as_stations_report(wanted)
        if source != "observations":
            entry["exclude"] = self._excluded(self.query)
        if not datasets:
            runs = self._leave_out_unfit(source, entry, runs, _complete(runs, names, experiments))
        start = self.plan.source("trial" if trial else source, entry | self._how_to_read(wanted, names, runs) | more)
        items = self._items(start, trial)
        if scenarios:
            start = self._splice(start, scenarios, names)
        data = Data(
            start=start,
            quantity=wanted,
            variables=names,
            datasets=_complete(runs, names, experiments),
            simulated=bool(runs) and of_models(runs) == runs,
            by_region="region" in self._pick(runs),
            at_stations=at_stations,
            kinds=[item.data for item in items],
            periods=_periods(items, bool(scenarios)),
        )
        if not trial:
            self.plan.assume(data.derived.assumption)
            self.plan.facts |= _facts(data, runs, "data" in self.plan.facts)
        return data

    def _which_runs(self, experiments: Sequence[str], member: str | list[str] | None) -> dict[str, Any]:
        """Write the keys of an entry that only models have."""
        keys = {"experiment": _one_or_list(experiments), "member": member or self.members()}
        for key in self.groups:
            keys[key] = _one_or_list(self.query.every(key))
        return keys

    def _leave_out_unfit(self, source: str, entry: dict[str, Any], runs: list[Run], complete: list[str]) -> list[Run]:
        """Keep the runs that `dataset: all` is to mean. What only the question rules out is written into the entry."""
        unfit: dict[str, str] = {}
        if source == "runs":
            unfit = outside_period(self.plan, of_models(runs)) | outside_region(self.plan, of_models(runs), entry)
        if unfit:
            entry["exclude"] = dict.fromkeys(entry["exclude"], EXCLUDED) | unfit
        if "project" not in entry:  # the checker leaves these out by itself, and says so
            usable = set(complete) - set(unfit)
            unfit |= downscaled_beside_global(of_datasets(runs, usable))
        return [run for run in runs if run.first.dataset not in unfit]

    def _excluded(self, query: Query) -> list[str]:
        """List what a question leaves out: by its name, or as a run of a project, domain or model."""
        names = list(query.excluded)
        for key in GROUPS:
            unwanted = {key: query.every(f"without {key}")}
            if unwanted[key]:
                names += [run.first.dataset for run in self.plan.catalog.runs if is_in_groups(run.first, unwanted)]
        return list(dict.fromkeys(names))

    def _as_stations_report(self, wanted: Quantity) -> Quantity:
        """Give temperatures in °C, and a year's rain as its total."""
        if wanted.key in ("tas", "tasmax", "tasmin", "tdps", "tas_mid_range"):
            return replace(wanted, shown="degC")
        is_of_years = self.asked.has("yearly", "year") and not self.asked.has("season", "units", "above", "below")
        if wanted.key == "pr" and is_of_years:
            return replace(wanted, shown="mm/yr")
        return wanted

    def _how_to_read(self, wanted: Quantity, names: Sequence[str], runs: list[Run]) -> dict[str, Any]:
        frequency = None if wanted.key in names else wanted.frequency
        keys = {"frequency": frequency, "units": wanted.given, "pick": self._pick(runs)}
        return keys | self._dates(runs) | self._long_enough(runs)

    def _items(self, start: Step, trial: bool) -> list[Item[Kind]]:
        try:
            return list(self.plan.kinds(start))
        except Declined as cause:  # the finished plan may need less of the data, and its check reports the rest
            if isinstance(cause, PlanProblems) and not trial:
                self.plan.unreadable = cause
            return []

    def _splice(self, start: Step, scenarios: Sequence[str], names: Sequence[str]) -> Step:
        name = start.name.removeprefix(self.plan.prefix)
        past = self.plan.step(f"past_{name}", start.select(experiment=history_of(scenarios)))
        match = ["dataset", "member"]
        if len(names) > 1:
            match.append("variable")
        if "station" in self.plan.sources[start.name]:
            match.append("station")
        future = start.select(experiment=list(scenarios))
        return self.plan.step(f"spliced_{name}", future.splice(after=past, match=match))

    def _pick(self, runs: list[Run]) -> dict[str, str]:
        """Choose the column or the rows that are meant, in a table by region or by latitude."""
        grids = {run.first.grid for run in runs}
        if grids == {"table by latitude"}:
            return {"latitude": str(self.latitude)}
        if grids != {"table by region"} or self.query.says("each_region"):
            return {}
        region = self.query.region
        if not isinstance(region, str) or not (region == "global" or "ar6" in regions.named()[region]):
            raise Declined(
                f"{runs[0].first.dataset} is a table by region. Name one of the IPCC's regions, such as MED."
            )
        return {"region": regions.named()[region].get("ar6", "world")}

    def _dates(self, runs: list[Run]) -> dict[str, Any]:
        """Date a record that has no dates, where the question states them: "seasonal values from 1871"."""
        if not runs or not all(map(_is_undated_table, runs)):
            return {}  # the checker asks for the dates, which a period to analyse never gives
        steps = [step for term, step in _STEPS.items() if self.query.says(term)]
        if len(steps) != 1:
            return {}
        if re.fullmatch(r"(from|start|begin)[a-z ]* \d{4}", self.asked.typed.get("period", "").lower()):
            return {"dates": self.query.period, "frequency": steps[0]}
        if self.asked.has("period", "baseline", "season"):
            return {}
        self.plan.assume(f"{runs[0].first.dataset} has no dates, so its years are counted from 1.")
        return {"dates": "1/", "frequency": steps[0]}

    def _long_enough(self, runs: list[Run]) -> dict[str, str]:
        """Leave out the members that stop early, where all members are to give a change between two periods."""
        years = years_named(self.asked.period, self.asked.baseline)
        if len(years) < 4 or not of_models(runs) or self.members() != "all":
            return {}
        period = f"{min(years)}/{max(years)}"
        covering = [run for run in runs if run.covers(Period.parse(period))]
        is_spliced = any(is_scenario(run.first.experiment) for run in runs)
        if is_spliced or len(covering) in (0, len(runs)):
            return {}
        return {"period": period}


def history_of(scenarios: Sequence[str]) -> str:
    """Name the experiment that these scenarios continue. CMIP7's that are driven by emissions have their own."""
    return "esm-hist" if all(name.startswith("esm-") for name in scenarios) else "historical"


def _are_stations(runs: list[Run]) -> bool:
    return bool(runs) and all(run.first.station for run in runs)


def _is_undated_table(run: Run) -> bool:
    return run.first.frequency == "undated" and not run.period and not run.first.path.endswith((".nc", ".nc4"))


def _one_or_list(names: Sequence[str]) -> str | list[str]:
    return names[0] if len(names) == 1 else list(names)


def _complete(runs: list[Run], names: Sequence[str], experiments: Sequence[str]) -> list[str]:
    """List the datasets that have every variable in every experiment."""
    present: dict[str, set[tuple[str, str]]] = {}
    for run in runs:
        present.setdefault(run.first.dataset, set()).add((run.first.variable, run.first.experiment))
    complete = []
    for dataset, own in present.items():
        simulated = {experiment for _, experiment in own} - {""}
        if not simulated or own.issuperset(product(names, of_own_generation(experiments, simulated))):
            complete.append(dataset)
    return complete


def _periods(items: list[Item[Kind]], spliced: bool) -> list[Period]:
    """List the period of each dated run. A spliced one reaches from the historical start to its scenario's end."""
    past, future, every = [], [], []
    for item in items:
        period = item.data.period
        if "time" not in item.data.dims or not period:
            continue
        every.append(period)
        if is_scenario(item.keys.get("experiment", "")):
            future.append(period)
        else:
            past.append(period)
    if not (spliced and past):
        return every
    start = max(period.start for period in past)
    return [Period(start, period.stop) for period in future]


def _facts(data: Data, runs: list[Run], is_second: bool) -> set[str]:
    """Name what is true of these data, for the words that only restate it."""
    experiments = experiments_of(runs)
    holds = {
        "data": True,
        "model_data": any(experiments) or data.quantity.key in ("ecs", "tcr"),
        "observed_data": "" in experiments,
        "scenario_data": any(map(is_scenario, experiments)),
        "single_forcing": any(name.startswith("hist-") for name in experiments),
        "several_models": len(data.datasets) > 1,
        "several_runs": is_second or len(data.kinds) > len(data.variables) or len(data.datasets) > 1,
        "gridded_data": data.gridded,
        "absolute_data": data.absolute,
        "annual_data": data.frequency == "yr",
        "seasonal_data": data.frequency == "season",
        "hourly_data": data.frequency == "hour",
        "table_data": not data.gridded,
        "station_data": data.at_stations,
        "table_by_region": data.by_region,
        "polar_data": bool(data.grids) and all(grid.box.south >= 80 or grid.box.north <= -80 for grid in data.grids),
    }
    return {data.quantity.key, *data.variables, *(fact for fact, is_true in holds.items() if is_true)}
