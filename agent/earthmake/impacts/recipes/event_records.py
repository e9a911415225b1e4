"""Which records a question about extremes means: the local ones, observed and simulated, and the global temperature."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from ...catalog import Record, Run
from ...plan.sources.query import is_excluded
from ...questions.quantities import quantity
from ...questions.query import OBSERVATIONS, is_scenario
from ...questions.runs import datasets_in_order, datasets_of, of_datasets, of_models, variables_of
from ...questions.tokens import words
from ...recipes import PlanBuilder, Query, Step
from ...recipes.data import Data
from ...recipes.years import years_named
from ...runtime.core.errors import Declined, listing
from ...runtime.core.kinds import WHOLE_SHARE
from ...runtime.core.periods import YEAR, Period
from ...runtime.core.variables import plain
from ..runtime.ops.distribution_fits import LEAST_YEARS
from .event_words import TEMPERATURES, choose_variable

_GLOBAL_NAME = re.compile(r"gmst|gsat|global|gistemp|hadcrut|berkeley", re.IGNORECASE)


def _is_global_series(record: Record) -> bool:
    """Tell a series of the global temperature by what its makers call it."""
    if plain(record.variable) in ("gmst", "gsat"):
        return True
    is_temperature = record.variable in TEMPERATURES or re.match(r"tas_|temp|anom|value", record.variable.lower())
    return bool(is_temperature and _GLOBAL_NAME.search(record.dataset))


def _is_simulated(run: Run) -> bool:
    """Tell a model's run: it names an experiment, or reaches into the future."""
    return bool(run.first.experiment or (run.period and run.period.stop > (date.today().year + 2) * YEAR))


@dataclass
class EventRecords:
    """The question's variable in the data, and the global temperature to fit it against."""

    plan: PlanBuilder
    variable: str
    observed: list[Run]
    simulated: list[Run]

    @classmethod
    def find(cls, plan: PlanBuilder, variable: str | None) -> "EventRecords":
        runs = _at_place(plan, _candidates(plan))
        present = sorted(variables_of(runs))
        name = choose_variable(plan, variable, present)
        runs = [run for run in runs if run.first.variable in quantity(name).inputs_among(present)]
        simulated = [run for run in runs if _is_simulated(run) and OBSERVATIONS not in plan.asked.datasets]
        observed = _long_enough(plan, [run for run in runs if not _is_simulated(run)])
        if not observed and not simulated:
            raise Declined(f"The data hold no observations of {quantity(name).name}. Add them with --data.")
        return cls(plan, name, observed, simulated)

    def read(self, source: str, variable: str, runs: list[Run], **more: Any) -> Data:
        """Add the source of some runs. A scenario continues its historical run."""
        names = list(dict.fromkeys(run.first.variable for run in runs))
        experiments = self.experiments if of_models(runs) else []
        return self.plan.data.read(
            source, quantity(variable), names, datasets_in_order(runs), experiments, experiments[1:], **more
        )

    @cached_property
    def experiments(self) -> list[str]:
        """Choose the historical runs, and the scenario that is named or that most of the models have."""
        asked = self.plan.asked
        pairs = {(run.first.dataset, run.first.experiment) for run in self.simulated}
        present = [experiment for _, experiment in pairs]  # once for each model that has it
        chosen = [name for name in self.plan.query.experiments if name != "historical"]
        if len(chosen) > 1 or any(name.endswith("*") for name in chosen):
            raise Declined("Ask about one experiment at a time.")
        if not asked.experiments and (asked.has("event_attribution", "period") or "historical" not in present):
            chosen = sorted(filter(is_scenario, present), key=lambda name: (present.count(name), name))[-1:]
        if "historical" in present and all(map(is_scenario, chosen)):
            chosen = ["historical", *chosen]
        if chosen:
            self.plan.assume(f"The models' runs are {' followed by '.join(chosen)}.")
        return chosen

    def keep_models(self, runs: list[Run], lacking: str) -> None:
        """Keep the models that have all the experiments among these runs, and name the others."""
        kept = []
        for model in datasets_in_order(self.simulated):
            present = {run.first.experiment for run in runs if run.first.dataset == model}
            if present == {""} or (present and present >= set(self.experiments)):  # a table names no experiment
                kept.append(model)
        if left_out := sorted(datasets_of(self.simulated) - set(kept)):
            self.plan.assume(f"Models that lack {lacking} are left out: {listing(left_out)}.")
        self.simulated = of_datasets(self.simulated, kept)

    @cached_property
    def _anywhere(self) -> list[Run]:
        """List the runs that may hold a global temperature, whichever station the question names."""
        excluded = {*self.plan.asked.excluded, *self.plan.catalog.excluded}
        return [run for run in self.plan.catalog.runs if not is_excluded(run.first, excluded)]

    def observed_warming(self, year: int | None) -> Step | None:
        """Add the observed global temperature, smoothed. Of several, it is the nearest one that has this year."""
        choices = self._global_series()
        if not choices and self.plan.asked.says("event_attribution"):
            choices = self._global_fields()
        if not choices:
            return None
        beside_event = self._folders(self.observed[0].first)

        def merit(record: Record) -> tuple[bool, int, int]:
            assert record.period
            has_year = year is None or record.period.stop > year * YEAR
            return has_year, len(self._folders(record) & beside_event), record.period.stop

        best = max(choices, key=merit)
        self.plan.assume(f"The covariate is the global temperature of {best.dataset}, smoothed over four years.")
        entry = {"variable": best.variable, "dataset": best.dataset}
        if best.reader == "table" and sum(record.dataset == best.dataset for record in choices) > 1:
            entry["file"] = best.path  # tables in different folders may have one name
        return self.plan.step("observed_warming", _smoothed(self.plan.source("global_temperature", entry)))

    def _folders(self, record: Record) -> set[Path]:
        """Give a file's path and the folders above it. The more of them two files share, the nearer they are."""
        path = Path(str(self.plan.catalog.roots.get(record.root, "")), record.path)
        return {path, *path.parents}

    def _global_series(self) -> list[Record]:
        """List the files with an observed global temperature, but for the event's own record and the models'."""
        taken = list(self.observed)
        for model in datasets_in_order(self.simulated):
            taken += self.global_runs_of(model)
        records = []
        for run in self._anywhere:
            # A model's table has every year to come. The Climate Explorer's have a few, which stand for warming levels.
            is_observed = not run.first.experiment and (run.gaps or not _is_simulated(run))
            if is_observed and _is_global_series(run.first) and run not in taken:
                records += [record for record in run.files if record.period and "tas_" not in record.variable]
        return records

    def _global_fields(self) -> list[Record]:
        """List the observed temperature fields that cover the globe, as a reanalysis does."""
        records = []
        for run in self._anywhere:
            record = run.first
            is_field = record.variable == "tas" and record.share >= WHOLE_SHARE and not record.station
            if not is_field or _is_simulated(run) or run.length_in() < LEAST_YEARS * YEAR:
                continue
            if self.plan.data.read("trial", quantity("tas"), ["tas"], [record.dataset], trial=True).gridded:
                records.append(record._replace(period=run.period))
        return records

    def model_warming(self) -> Step | None:
        """Add each model's own global temperature, smoothed, and leave out the models that have none."""
        runs, given = [], []
        for model in datasets_in_order(self.simulated):
            for run in self.global_runs_of(model):
                record = run.first
                runs.append(Run(tuple(file._replace(dataset=model) for file in run.files)))
                if record.dataset != model:
                    name = record.stored_as or record.variable
                    given.append({"stored_as": name, "dataset": record.dataset, "called": model})
        self.keep_models(runs, "a global temperature of their own")
        runs = of_datasets(runs, datasets_in_order(self.simulated))
        if not runs:
            return None
        start = self.read("model_temperature", runs[0].first.variable, runs, given=given).start
        try:
            self.plan.kinds(start.select(region="global"))
        except Declined:  # the files hold a part of the globe only
            self.keep_models([], "a global temperature of their own")
            return None
        self.plan.assume("Each model is fitted against its own global temperature, smoothed over four years.")
        return self.plan.step("model_warming", _smoothed(start))

    def global_runs_of(self, model: str) -> list[Run]:
        """Find a model's global temperature: in its own runs, or in a table that is named after it."""
        own, tables = [], []
        is_subject = self.variable == "tas" and self.plan.asked.region in (None, "global")
        for run in self._anywhere:
            record = run.first
            if record.dataset == model and record.experiment and record.variable == "tas":
                if not (is_subject and run in self.simulated):
                    own.append(run)
            elif _is_global_series(record):
                label = set(words(_GLOBAL_NAME.sub(" ", record.dataset)))
                if label and label <= set(words(model)):
                    tables.append(run)
        coarse = [run for run in own if run.first.frequency in ("mon", "yr")]  # daily fields would take far longer
        most_specific_table = sorted(tables, key=lambda run: len(run.first.dataset))[-1:]
        return coarse or own or most_specific_table


def _smoothed(start: Step) -> Step:
    return start.select(region="global").area_mean().annual_mean().smoothed_warming()


def _candidates(plan: PlanBuilder) -> list[Run]:
    """List the records in time that the question may be about. A covariate is one only if there is nothing else."""
    every = [run for run in plan.data.available if run.period and run.first.frequency != "climatology"]
    local = _without_covariates(plan.asked, every)
    return _named(plan, local) or local or every


def _without_covariates(query: Query, runs: list[Run]) -> list[Run]:
    """Leave out the covariates. The global temperature is one, unless the question is about it."""
    global_series = [run for run in runs if _is_global_series(run.first)]
    if global_series and query.region == "global" and query.variable in TEMPERATURES:
        return global_series
    covariates = set(map(plain, query.every("covariate_name")))
    return [run for run in runs if not _is_global_series(run.first) and plain(run.first.variable) not in covariates]


def _named(plan: PlanBuilder, runs: list[Run]) -> list[Run]:
    names = [*plan.data.named, plan.query.reference]
    named = of_datasets(runs, names)
    if named and plan.asked.says("event_attribution"):  # naming the observations keeps the models, and the reverse
        sides = set(map(_is_simulated, named))
        named += [run for run in runs if _is_simulated(run) not in sides]
    return named


def _long_enough(plan: PlanBuilder, runs: list[Run]) -> list[Run]:
    """Leave out the records that are too short or lack the question's year, if others will do and none is named."""
    year = max(years_named(plan.asked.period), default=None)
    kept = []
    for run in runs:
        has_year = year is None or (run.period and run.period.overlaps(Period.parse(str(year))))
        if has_year and run.length_in() >= LEAST_YEARS * YEAR:
            kept.append(run)
    if not kept or plan.data.named:
        return runs
    if left_out := sorted(datasets_of(runs) - datasets_of(kept)):
        plan.assume(f"Records that are too short, or lack the question's years, are left out: {listing(left_out)}.")
    return kept


def _at_place(plan: PlanBuilder, runs: list[Run]) -> list[Run]:
    """Keep the tables whose path names the question's place, as "Sahel" is in sahel-heat.dat, if there are any."""
    tables = [run for run in runs if run.first.reader == "table"]
    for part in ("region", "a_place"):
        place = plain(plan.asked.typed.get(part, ""))
        if not place:
            continue
        named = [run for run in tables if place in _folder_and_file(plan, run)]
        if named:
            plan.query.use(part)
            plan.data.region = None
            return named
    return runs


def _folder_and_file(plan: PlanBuilder, run: Run) -> str:
    path = Path(str(plan.catalog.locate(run.first)))
    return plain(path.parent.name + path.name)
