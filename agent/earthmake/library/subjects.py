"""Whose data an analysis of variability reads: the models or a record, the observations beside them, and an index."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..catalog import Run
from ..runtime.core.errors import Declined, listing
from ..runtime.core.periods import MONTH, YEAR, Period, season_months
from . import quantities
from .holdings import SPACINGS, Holdings, Side, listed
from .lexicon import OBSERVATIONS
from .ocean_scanners import cities

DATED = ("mon", "yr", "season", "day", "hour", "undated")
# The SST boxes behind each index: the first, less the second if there is one.
INDICES = {name: [name] for name in ("nino34", "nino3", "nino4", "nino12", "atl3", "tna", "tsa", "amo_box")}
INDICES["dmi"] = ["iod_west", "iod_east"]


@dataclass
class Subjects:
    """Templates call it `find`. With no catalog, as in an example, the data are taken to be several models."""

    held: Holdings

    @cached_property
    def _runs(self) -> list[Run]:
        excluded = self.held.values.get("excluded") or ()
        runs = self.held.catalog.runs if self.held.catalog else ()
        return [run for run in runs if run.first.dataset not in excluded]

    @cached_property
    def _named(self) -> tuple[list[str], list[str]]:
        """The models that the question names, and its observations."""
        observed = {OBSERVATIONS, *(run.first.dataset for run in self._runs if not run.first.experiment)}
        names = self.held.values.get("datasets") or ()
        return [name for name in names if name not in observed], [name for name in names if name in observed]

    def subject(self, *choices: str | list[str], source: str = "runs") -> Side:
        """The question's datasets, with the first of the choices of variables that they hold."""
        models, observed = self._named
        if (models or not observed) and (side := self.models(*choices, source=source)):
            return side
        side = None if models or self.held.values.get("experiments") else self._record(choices, observed, source)
        return side or self.lacks(choices, listing([*models, *observed]) or "The data")

    def lacks(self, choices: Sequence[str | list[str]], who: str = "The data") -> Any:
        wanted = " or ".join(listing(listed(choice)) for choice in choices)
        raise Declined(f"{who}: there is no record in time of {wanted}. Add it with --data.")

    def models(
        self, *choices: str | list[str], source: str = "runs", experiments: list[str] | None = None, **more: Any
    ) -> Side | None:
        values, named = self.held.values, self._named[0]
        runs = [r.first for r in self._runs if r.first.experiment and (not named or r.first.dataset in named)]
        wanted = experiments or values.get("experiments")
        for choice in map(listed, choices):
            holding = [run for run in runs if run.variable in choice and run.frequency in DATED]
            if self.held.catalog and {run.variable for run in holding} != set(choice):
                continue
            if not wanted and ("historical" in {run.experiment for run in holding} or not holding):
                self.held.assume("No experiment was named, so the historical one is used.")
                wanted = ["historical"]
            members = values.get("members") or ["first"]
            query = {
                "variable": choice if choice[1:] else choice[0],
                "dataset": named or "all",
                "experiment": wanted[0] if wanted and not wanted[1:] else wanted,
                "member": members[0] if members in (["all"], ["first"]) else members,
                "exclude": values.get("excluded"),
            }
            return self._side(source, query | more)
        return None

    def beside(self, subject: Side, *choices: str, needed: bool = False, source: str = "observations") -> Side | None:
        """The observations to set against a subject: those named, or else the longest record, if it is models."""
        named = self.held.values.get("reference")
        names = [named] if named else self._named[1] if self.simulated(subject) else []
        if not (names or needed or self.simulated(subject)):
            return None
        if not self.held.catalog:
            return self._side(source, {"variable": choices[-1], "dataset": named or "HadCRUT5"})
        side = self._record(choices, names, source, besides=subject.query["dataset"], dated=True)
        return side or (self.lacks(choices, f"In {listing(names) or OBSERVATIONS}") if names or needed else None)

    def _record(
        self, choices: Sequence[Any], names: list[str], source: str, besides: Any = (), dated: bool = False
    ) -> Side | None:
        names = [name for name in names if name != OBSERVATIONS]
        runs = [
            run
            for run in self._runs
            if not run.first.experiment
            and (run.first.variable in choices and run.first.frequency in DATED[: -1 if dated else None])
            and (run.first.dataset in names if names else run.first.dataset not in besides)
        ]
        if not runs:
            return None
        asked = self.held.values.get("period")

        def merit(run: Run) -> tuple[bool, int, bool]:
            length = run.period.stop - run.period.start if run.period else 0
            return (
                bool(asked) and run.covers(Period.parse(asked or "")),
                length,
                run.first.variable.endswith("_anomaly"),
            )

        best = max(runs, key=merit).first
        if others := {run.first.dataset for run in runs} - {best.dataset, *names}:
            self.held.assume(f"The observations are {best.dataset}. The data also hold {listing(sorted(others))}.")
        query: dict[str, Any] = {"variable": best.variable, "dataset": names if names[1:] else [best.dataset]}
        return self._side(source, query | (self.held.dates(best.dataset) if best.frequency == "undated" else {}))

    def _side(self, source: str, query: dict[str, Any]) -> Side:
        query = {key: entry for key, entry in query.items() if entry}
        found = self.held.side(source, listed(query["variable"])[0], query)
        return Side(
            source,
            query | {k: found.query[k] for k in ("units", "pick") if k in found.query},
            {},
            found.kinds,
            found.periods,
        )

    def simulated(self, side: Side) -> bool:
        names = listed(side.query["dataset"])
        return not any(run.first.dataset in names and not run.first.experiment for run in self._runs)

    def keys(self, side: Side) -> list[str]:
        """Those that tell its runs apart."""
        held = [run.first for run in self._runs if run.first.variable in listed(side.query["variable"])]
        simulated = self.simulated(side) and (not held or any(run.experiment for run in held))
        return ["dataset", "experiment", "member"] if simulated else ["dataset"]

    def several(self, side: Side) -> bool:
        """Whether these are models enough for a mean over them."""
        if not self.held.catalog:
            return True
        names, experiments = side.query["dataset"], listed(side.query.get("experiment", []))
        variable = listed(side.query["variable"])[0]
        runs = [run.first for run in self._runs if run.first.variable == variable and run.first.experiment]
        runs = [run for run in runs if not experiments or run.experiment in experiments]
        return len(side.kinds) > 1 and len({run.dataset for run in runs if names == "all" or run.dataset in names}) > 1

    def has(self, variable: str, experiment: str | None = None) -> bool:
        return not self.held.catalog or any(
            run.first.variable == variable and experiment in (None, run.first.experiment) for run in self._runs
        )

    def years(self, side: Side, beside: Side | None = None) -> str | None:
        """The period to read: the question's, or all that the runs share. Observations `beside` models may differ."""
        wanted = self.years(beside) if beside else self.held.values.get("period")
        if not wanted:
            return self.held.shared_years(side) if len(set(side.periods)) > 1 else None
        if beside and not all(own.covers(Period.parse(wanted).closed_by(own)) for own in side.periods):
            name = listing(side.query["dataset"])
            self.held.assume(f"{name} does not cover {wanted.replace('/', '-')}, so its own whole record is used.")
            return None
        return str(wanted)

    def season_years(self, side: Side, period: str | None, season: str | None, inside: bool = False) -> str | None:
        """The years of a period whose season is whole in the record or, with `inside`, in the period itself."""
        if not period or season in (None, "annual") or self.frequency(side) == "yr":
            return period
        months, (first, _, last) = season_months(str(season)), period.partition("/")
        start = (int(first) - 1) * YEAR + (months[0] - 1) * MONTH
        cut = months[0] > months[-1] and (inside or any(own.start > start for own in side.periods))
        return f"{int(first) + cut}/{last}"

    def count(self, period: str | None, side: Side) -> float:
        """The number of years in a period, which may be open or be the whole record."""
        if not period:
            return self.length(side)
        first, _, last = period.partition("/")
        stop = int(last) + 1 if last else min((own.stop // YEAR for own in side.periods), default=9999)
        return stop - int(first)

    def frequency(self, side: Side) -> str:
        return side.kinds[0].frequency if side.kinds else "mon"

    def band(self, side: Side) -> float | None:
        """Degrees of latitude that hold a whole row of each irregular grid. None if the rows follow latitudes."""
        if all("lat" in kind.dims for kind in side.kinds) or not side.grids:
            return None
        rows = min(grid.shape[0] if grid.shape[1:] else (grid.shape[0] / 2) ** 0.5 for grid in side.grids)
        return next(width for width in SPACINGS if width >= min(270 / rows, 90))

    def length(self, side: Side) -> float:
        """The years of its shortest record."""
        return min(((period.stop - period.start) / YEAR for period in side.periods), default=100)

    def field_and_index(self, usual: str | None) -> tuple[str | None, str]:
        """Which of the question's quantities is analysed, and which is the index."""
        values = self.held.values
        names, boxes = list(values.get("quantities") or ()), values.get("boxes") or ()
        indices = [name for name in names if name.removesuffix("_anomaly") in INDICES]
        fields = [name for name in names if name not in indices]
        if fields[1:] and (boxes or indices) and "tos" in fields:  # "rain with Niño 3 SST"
            fields.remove("tos")
        indices = list(dict.fromkeys([*indices, *boxes]))
        if not indices and fields[1:]:
            indices = [fields.pop()]
        if not indices and usual:
            self.held.assume(f"ENSO is measured by the {self.name(usual)}.")
            indices = [usual]
        if len(indices) != 1 or fields[1:]:
            raise Declined("Name one quantity and one index, such as precipitation and the Niño 3.4 index.")
        return next(iter(fields), None), indices[0]

    def series_name(self) -> str:
        """The one quantity or index that the question is about. With none named, it is ENSO."""
        names = self.held.values.get("quantities") or []
        if len(names) == 1 and names[0] not in INDICES and not self.held.values.get("boxes"):
            return str(names[0])
        named = self._named[1]
        own = {r.first.variable for r in self._runs if r.first.dataset in named or not any(self._named)}
        usual = "nino34" if own & {"nino34", "tos"} else next((name for name in INDICES if name in own), "nino34")
        field, index = self.field_and_index(usual)
        if field not in (None, "tos"):
            raise Declined("Name one quantity or one index.")
        return index

    def choices(self, index: str) -> list[str]:
        """The variables from which an index can come."""
        return [index, f"{index}_anomaly", "tos"] if index in INDICES else [index]

    def boxes(self, side: Side, index: str) -> list[str]:
        return INDICES[index] if index in INDICES and "tos" in listed(side.query["variable"]) else []

    def name(self, quantity: str) -> str:
        name = quantities.about(quantity)["name"]
        return f"{name.removesuffix('_box').upper()} index" if name in INDICES else str(name)

    def columns(self, target: str | None) -> tuple[Side, Side]:
        """The target and the predictor of a constraint, from a table with a row for each model."""
        values, catalog = self.held.values, self.held.catalog
        tables: dict[str, list[str]] = defaultdict(list)
        for row in (run.first for run in self._runs if not run.first.frequency and run.first.reader != "netcdf"):
            file = catalog.locate(row).name if catalog else ""
            if values.get("file") in (None, file) and row.variable not in tables[file]:
                tables[file].append(row.variable)
        named = list(dict.fromkeys(filter(None, [target, *(values.get("quantities") or ())]))) or ["ecs"]
        fitting = {file: columns for file, columns in tables.items() if set(named) <= set(columns)}
        file, columns = next(iter(fitting.items()), ("", [*named, "predictor"]))
        others = named[1:] or [column for column in columns if column != named[0]]
        if catalog and (len(fitting) != 1 or len(others) != 1):
            there = "; ".join(f"{file} has {listing(columns)}" for file, columns in tables.items()) or "there is none"
            raise Declined(f"Name the target and then the predictor, as columns of one table of models: {there}.")
        self.held.assume(f"The target is the column {named[0]}, and the predictor {others[0]}.")
        query = {"dataset": "all", "exclude": values.get("excluded"), "file": file}
        target_side = self._side("target", {"variable": named[0], **query})
        return target_side, self._side("predictor", {"variable": others[0], **query})

    def points(self, places: list[Any]) -> dict[str, list[float]]:
        """The places by name, if all are points."""
        if not all(isinstance(place, dict) and isinstance(place.get("lat"), float) for place in places):
            if places[1:]:
                raise Declined("Name one region, or a list of cities or points.")
            return {}
        known = {tuple(where): name for name, where in reversed(cities().items())}
        spots = [(place["lat"], place["lon"]) for place in places]
        return {known.get(spot, "lat {:g} lon {:g}".format(*spot)): list(spot) for spot in spots}
