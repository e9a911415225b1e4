"""Which records a question about extremes means: the local ones, observed and simulated, and the global temperature."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from ...catalog import Record, Run
from ...plan.sources.query import is_excluded
from ...questions.quantities import quantity
from ...questions.query import OBSERVATIONS, is_scenario
from ...questions.tokens import words
from ...recipes import PlanBuilder, Query, Step
from ...recipes.data import Data
from ...recipes.years import years_named
from ...runtime.core import units
from ...runtime.core.errors import Declined, listing
from ...runtime.core.kinds import WHOLE_SHARE
from ...runtime.core.periods import YEAR, Period
from ...runtime.core.variables import plain
from ..runtime.ops.distribution_fits import LEAST_YEARS

_GLOBAL_NAME = re.compile(r"gmst|gsat|global|gistemp|hadcrut|berkeley", re.IGNORECASE)
_TEMPERATURES = ("tas", "ta", "ts", "tos")
# What tables call a variable that Earthmake does not know by that name.
_CALLED = {
    "pr": r"prec|rain|rx\d",
    "tasmax": r"(max)?tmax|txx|tx\d",
    "tasmin": r"(min)?tmin|tnn|tn\d",
    "drought": r"spe?i(\d|$)",
    "sea_level": r"sealevel|waterlevel|surge",
}
# For each word or unit, the variables that it may stand for, the likeliest first.
_MEANT_BY = {
    "heat": ("tasmax", "tas"),
    "cold": ("tasmin", "tas"),
    "dry": ("drought", "pr"),
    "sea_level": ("sea_level",),
    "wet": ("pr",),
    "warm_period": ("tasmax", "tas"),
    "cold_period": ("tasmin", "tas"),
    "total": ("pr",),
}
_MEASURED_IN = {"degC": "heat", "degF": "heat", "mm": "wet", "mm/day": "wet", "inch": "wet", "m": "sea_level"}
_KNOWN_FOR = {"summer": "heat", "winter": "cold"}
FREEZING, TROPICAL_NIGHT = 0, 20  # degC. A temperature between them is cold in one climate and hot in another.
LARGEST_ANOMALY = 100  # K


def is_called(name: str, meaning: str) -> bool:
    return name == meaning or (meaning in _CALLED and bool(re.match(_CALLED[meaning], plain(name))))


def _is_global_series(record: Record) -> bool:
    """Tell a series of the global temperature by what its makers call it."""
    if plain(record.variable) in ("gmst", "gsat"):
        return True
    is_temperature = record.variable in _TEMPERATURES or re.match(r"tas_|temp|anom|value", record.variable.lower())
    return bool(is_temperature and _GLOBAL_NAME.search(record.dataset))


def _is_simulated(run: Run) -> bool:
    """Tell a model's run: it names an experiment, or reaches into the future."""
    return bool(run.first.experiment or (run.period and run.period.stop > (date.today().year + 2) * YEAR))


def datasets_of(runs: list[Run]) -> list[str]:
    return list(dict.fromkeys(run.first.dataset for run in runs))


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
        present = sorted({run.first.variable for run in runs})
        name = _choose_variable(plan, variable, present)
        runs = [run for run in runs if run.first.variable in quantity(name).inputs_among(present)]
        simulated = [run for run in runs if _is_simulated(run) and OBSERVATIONS not in plan.asked.datasets]
        observed = _long_enough(plan, [run for run in runs if not _is_simulated(run)])
        if not observed and not simulated:
            raise Declined(f"The data hold no observations of {quantity(name).name}. Add them with --data.")
        return cls(plan, name, observed, simulated)

    def read(self, source: str, variable: str, runs: list[Run], **more: Any) -> Data:
        """Add the source of some runs. A scenario continues its historical run."""
        names = list(dict.fromkeys(run.first.variable for run in runs))
        experiments = self.experiments if any(run.first.experiment for run in runs) else []
        return self.plan.data.read(
            source, quantity(variable), names, datasets_of(runs), experiments, experiments[1:], **more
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
        for model in datasets_of(self.simulated):
            present = {run.first.experiment for run in runs if run.first.dataset == model}
            if present == {""} or (present and present >= set(self.experiments)):  # a table names no experiment
                kept.append(model)
        if left_out := sorted(set(datasets_of(self.simulated)) - set(kept)):
            self.plan.assume(f"Models that lack {lacking} are left out: {listing(left_out)}.")
        self.simulated = [run for run in self.simulated if run.first.dataset in kept]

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
        for model in datasets_of(self.simulated):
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
        for model in datasets_of(self.simulated):
            for run in self.global_runs_of(model):
                record = run.first
                runs.append(Run(tuple(file._replace(dataset=model) for file in run.files)))
                if record.dataset != model:
                    name = record.stored_as or record.variable
                    given.append({"stored_as": name, "dataset": record.dataset, "called": model})
        self.keep_models(runs, "a global temperature of their own")
        runs = [run for run in runs if run.first.dataset in datasets_of(self.simulated)]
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
        coarse = [run for run in own if run.first.frequency in ("mon", "yr")]
        return coarse or own or sorted(tables, key=lambda run: len(run.first.dataset))[-1:]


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
    if global_series and query.region == "global" and query.variable in _TEMPERATURES:
        return global_series
    covariates = set(map(plain, query.every("covariate_name")))
    return [run for run in runs if not _is_global_series(run.first) and plain(run.first.variable) not in covariates]


def _named(plan: PlanBuilder, runs: list[Run]) -> list[Run]:
    names = [*plan.data.named, plan.query.reference]
    named = [run for run in runs if run.first.dataset in names]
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
    if left_out := sorted(set(datasets_of(runs)) - set(datasets_of(kept))):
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


def stated_values(query: Query) -> list[str]:
    """List the values by which the question states its event, each with its units."""
    return [*query.every("size"), *query.every("above"), *query.every("below")]


def in_celsius(query: Query) -> float | None:
    """Give the temperature by which the question states its event, if it does."""
    for said in stated_values(query):
        number, _, unit = said.partition(" ")
        if unit in ("degC", "degF") or (unit == "K" and float(number) > LARGEST_ANOMALY):
            scale, offset = units.conversion(unit, "degC")
            return float(number) * scale + offset
    return None


def is_bare_season(query: Query) -> bool:
    """Tell "the summer of 2003", where the season is the event, from "the heat of summer 2003"."""
    return bool(query.season) and not query.has("variable", "size", "above", "below", "duration", *_MEANT_BY)


def implied_end(query: Query) -> str | None:
    """Give "heat" or "cold" where no word says which, but a season or a temperature does."""
    if is_bare_season(query):
        for season, end in _KNOWN_FOR.items():
            if season in query.typed.get("season", "").lower():
                return end
    celsius = in_celsius(query)
    if celsius is None or FREEZING < celsius < TROPICAL_NIGHT:
        return None
    return "cold" if celsius <= FREEZING else "heat"


def _choose_variable(plan: PlanBuilder, asked: str | None, present: list[str]) -> str:
    """Take the variable that is named, or else the one that the question's words stand for, or the only one."""
    if asked and quantity(asked).inputs_among(present):
        return asked
    plan.query.use(*_MEANT_BY)
    meanings = _variables_hinted(plan.asked, has_choice=len(present) > 1)
    if asked in _TEMPERATURES:
        meanings = list(_MEANT_BY["cold" if _is_about_cold(plan.asked) else "heat"])
    elif asked:
        meanings = [asked]
    fitting = [name for meaning, name in product(meanings, present) if is_called(name, meaning)]
    # A word may stand for the only variable, unless that is known to be something else.
    if not fitting and len(present) == 1 and not asked and (not meanings or quantity(present[0]).name == present[0]):
        fitting = present
    if not fitting:
        cause = f"The data have no local record of {quantity(asked).name}" if asked else "Name the variable"
        raise Declined(f"{cause}. The data have: {listing(present, 30)}.")
    plan.assume(f"The variable is {fitting[0]}.")
    return fitting[0]


def _variables_hinted(query: Query, has_choice: bool) -> list[str]:
    """List the variables that the question's words, season and units may stand for, the likeliest first."""
    hints = list(filter(query.says, _MEANT_BY))
    implied = implied_end(query)
    if implied and has_choice:
        hints.append(implied)
    for value in stated_values(query):
        unit = value.partition(" ")[2]
        if unit in _MEASURED_IN:
            hints.append(_MEASURED_IN[unit])
    variables: list[str] = []
    for hint in hints:
        variables += _MEANT_BY[hint]
    return variables


def _is_about_cold(query: Query) -> bool:
    if query.says("cold", "cold_period", "lowest"):
        return True
    return implied_end(query) == "cold" and not query.says("heat", "highest")
