"""What the data hold for a question, which a recipe's template asks for as it needs it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any

from ..catalog import Catalog, Run
from ..plan import check_plan
from ..runtime.core.errors import Declined
from ..runtime.core.grids import Box
from ..runtime.core.kinds import Grid, Kind
from ..runtime.core.periods import YEAR, Period, season_months
from ..runtime.geo import regions
from . import quantities

FIRST_SCENARIO_YEAR = 2015
IDEALISED = ("piControl", "abrupt-4xCO2", "1pctCO2")
SPACINGS = (0.1, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5, 10, 15, 20, 30, 45, 60, 90)


@dataclass(frozen=True)
class Side:
    """The data of one source. Without kinds, as in an example, they are taken to be monthly fields."""

    source: str  # the name under which steps find them
    query: dict[str, Any]
    way: dict[str, Any]  # how the quantity is derived, if it is
    kinds: Sequence[Kind] = ()
    periods: Sequence[Period] = ()  # of each run, with a scenario's historical run before it

    @property
    def dated(self) -> bool:
        return all("time" in kind.dims for kind in self.kinds)

    @property
    def yearly(self) -> bool:
        """Whether there is a record of years, and not a single year or a climatology."""
        return self.dated and all(period.stop - period.start > YEAR for period in self.periods)

    @property
    def gridded(self) -> bool:
        return all(kind.dims & {"lon", "x", "cell"} for kind in self.kinds)

    @property
    def absolute(self) -> bool:
        return not any(kind.difference for kind in self.kinds)

    @property
    def grids(self) -> list[Grid]:
        return list(dict.fromkeys(kind.grid for kind in self.kinds if kind.grid))


@dataclass
class Holdings:
    values: dict[str, Any]
    catalog: Catalog | None = None
    assumptions: list[str] = field(default_factory=list)

    def assume(self, text: str) -> str:
        self.assumptions += [text] if text and text not in self.assumptions else []
        return ""

    def decline(self, text: str) -> str:
        raise Declined(text)

    @cached_property
    def scenarios(self) -> list[str]:
        """The scenarios that are spliced to the historical run, as the question reaches back before them."""
        named = self.values.get("experiments") or []
        scenarios = [name for name in named if name != "historical"]
        starts = [Period.parse(self.values[name]).start for name in ("period", "baseline") if self.values.get(name)]
        early = min(starts) < FIRST_SCENARIO_YEAR * YEAR if starts else "historical" in named
        if not (early and scenarios and all(name.startswith("ssp") for name in scenarios)):
            return []
        self.assume("Each scenario continues the historical run of the same member.")
        return scenarios

    @cached_property
    def runs(self) -> Side:
        return self.of(self.values["variable"])

    @cached_property
    def observed(self) -> Side | None:
        name = self.values.get("reference")
        return self.side("observations", self.values["variable"], {"dataset": name}) if name else None

    def of(self, quantity: str, source: str = "runs", experiments: list[str] | None = None) -> Side:
        """A quantity in the question's datasets."""
        members = self.values.get("members") or ["first"]
        spliced = ["historical", *self.scenarios] if self.scenarios else None
        named = experiments or spliced or self.values.get("experiments")
        query = {
            "dataset": self.values.get("datasets") or "all",
            "experiment": named[0] if named and len(named) == 1 else named,
            "member": members[0] if members in (["all"], ["first"]) else members,
            "exclude": self.values.get("excluded"),
        }
        runs = self.matching(quantity, query)
        if members == ["all"] and not spliced and all(self.values.get(name) for name in ("period", "baseline")):
            years = self.spanning(self.values["period"], self.values["baseline"])
            query["period"] = years if 0 < sum(run.covers(Period.parse(years)) for run in runs) < len(runs) else None
        if runs and all(run.first.frequency == "undated" for run in runs):
            query |= self.dates(runs[0].first.dataset)
        return self.side(source, quantity, query)

    def matching(self, quantity: str, query: dict[str, Any]) -> list[Run]:
        names = quantities.inputs(quantity, {run.first.variable for run in self._runs(query)})
        return [run for run in self._runs(query) if run.first.variable in names]

    def dates(self, dataset: str) -> dict[str, Any]:
        """For a record that has none."""
        period, step = self.values.get("period"), self.values.get("time_step")
        if not step and (not period or period.endswith("/")):
            raise Declined(f'{dataset} has no dates. Say what they are, as in "seasonal values from 1871".')
        if not period:
            self.assume(f"{dataset} has no dates, so its years are counted from 1.")
        return {"dates": period or "1/", "frequency": step}

    def _pick(self, runs: list[Run]) -> dict[str, str]:
        """The column or the rows that are meant, in a table by region or by latitude."""
        grids, latitude = {run.first.grid for run in runs}, self.values.get("latitude")
        if grids == {"table by latitude"}:
            self.assume("No latitude was named, so 26.5°N is used." if latitude is None else "")
            return {"latitude": str(latitude or 26.5)}
        region = self.values.get("region")
        if grids != {"table by region"} or self.values.get("each_region"):
            return {}
        if not isinstance(region, str) or not (region == "global" or "ar6" in regions.named()[region]):
            raise Declined(
                f"{runs[0].first.dataset} is a table by region. Name one of the IPCC's regions, such as MED."
            )
        return {"region": regions.named()[region].get("ar6", "world")}

    def side(self, source: str, quantity: str, query: dict[str, Any]) -> Side:
        about = quantities.about(quantity)
        names = (
            quantities.inputs(quantity, {run.first.variable for run in self._runs(query)})
            or about.get("inputs", [[quantity]])[-1]
        )
        way = {} if names == [quantity] else about
        pick, latitude = self._pick(self.matching(quantity, query)), self.values.get("latitude") or 26.5
        way = {key: text.format(latitude=latitude) if "{latitude}" in str(text) else text for key, text in way.items()}
        self.assume(way.get("assumption", ""))
        measured = 26 <= latitude <= 26.5 and quantity.startswith(("amoc", "t_"))  # by the RAPID array
        takes = measured or "latitude" in pick or {"msftmz", "vo"} & set(names)
        if self.values.get("latitude") is not None and not takes:
            raise Declined(f"{about['name']} cannot be taken at one latitude here. Name a band of latitudes.")
        query = {"frequency": way.get("frequency"), **query, "units": about.get("given"), "pick": pick}
        query = {key: entry for key, entry in {"variable": names if names[1:] else names[0], **query}.items() if entry}
        plan = {"format": 1, "question": "?", "data": {"it": query}, "steps": {"mean": [{"from": "it"}, "area_mean"]}}
        try:
            items = (
                self.catalog and check_plan(json.dumps(plan | {"findings": ["mean"]}), self.catalog).node("it").kinds
            )
        except Declined:  # checking the plan itself reports it
            items = None
        dated = [(item.keys, item.data.period) for item in items or () if "time" in item.data.dims and item.data.period]
        if self.scenarios and query.get("experiment"):
            start = max((period.start for keys, period in dated if keys["experiment"] == "historical"), default=0)
            dated = [(keys, Period(start, period.stop)) for keys, period in dated if keys["experiment"] != "historical"]
        return Side(source, query, way, [item.data for item in items or ()], [period for _, period in dated])

    def _runs(self, query: dict[str, Any]) -> list[Run]:
        datasets, experiments = (listed(query.get(key)) for key in ("dataset", "experiment"))
        return [
            run
            for run in (self.catalog.runs if self.catalog else ())
            if (datasets == ["all"] or run.first.dataset in datasets)
            and (not experiments or run.first.experiment in experiments)
        ]

    @property
    def idealised(self) -> bool:
        """Whether each model gives the runs dates of its own."""
        return any(name in IDEALISED for name in self.values.get("experiments") or ())

    def run_years(self, years: str, side: Side) -> tuple[int, int]:
        """The first and last of "years 21/150", "first 20" or "last 20", counted from each run's start."""
        kind, *numbers = re.split("[ /]", years)
        if kind != "last":
            return (1 if kind == "first" else int(numbers[0])), int(numbers[-1])
        lengths = {(period.stop - period.start) // YEAR for period in side.periods} or {150}
        if len(lengths) > 1:
            raise Declined(
                f"The runs have from {min(lengths)} to {max(lengths)} years. Name them, as in years 131-150."
            )
        return min(lengths) - int(numbers[0]) + 1, min(lengths)

    def steps(self, usual: str = "yearly") -> str:
        """Whether the question is about `yearly` values, `monthly` ones, or the data's `own` time steps."""
        asked, kinds = self.values.get("time_step"), self.runs.kinds
        if asked == "season" and self.values["season"] != "annual":
            return "yearly"
        if asked in ("season", "hour") and kinds and kinds[0].frequency != asked:
            raise Declined("The data have other time steps. Ask for monthly or annual values, or name a season.")
        if self.values.get("season", "annual") != "annual" or asked == "yr" or self.values.get("yearly"):
            return "yearly"
        if asked:
            return "monthly" if asked == "mon" else "own"
        return usual if kinds and kinds[0].frequency != "yr" else "yearly"

    def averaging(self, side: Side, season: str = "") -> str:
        """The operation that gives one value a year, if the data need one."""
        season, own = season or self.values["season"], side.kinds[0].season if side.kinds else ""
        loose = self.values.get("loose_season") and own and set(season_months(season)) <= set(season_months(own))
        if own and side.kinds[0].frequency == "yr" and (season == "annual" or loose):
            return self.assume(f"The data are means over {own}, and are used as they are.")
        return "annual_mean" if season == "annual" else f"seasonal_mean: {{season: {season}}}"

    def window(self, period: str | None, side: Side) -> str | None:
        """The months to read for a period's seasons, where its whole years would not do."""
        season, years = self.values.get("season") or "annual", re.fullmatch(r"(\d+)/(\d+)", period or "")
        if season == "annual" or not years or not side.kinds or side.kinds[0].frequency in ("yr", "season", ""):
            return period
        months = season_months(season)
        if months[0] <= months[-1] and all(own.covers(Period.parse(years[0])) for own in side.periods):
            return period
        first = int(self.seasons(years[0]).partition("/")[0]) - (months[0] > months[-1])
        return f"{first}-{months[0]:02}/{years[2]}-{months[-1]:02}"

    def shared_years(self, *sides: Side | None, most: int | None = None) -> str | None:
        """The whole years that all the records cover, or the last `most` of them."""
        periods = [period for side in sides if side for period in side.periods]
        if not periods:
            return None
        first, stop = max(-(-period.start // YEAR) for period in periods), min(p.stop // YEAR for p in periods)
        return f"{max(first, stop - most) if most else first}/{stop - 1}" if first < stop else None

    def within(self, period: str, side: Side) -> str:
        """The whole years of a period that a side has."""
        wanted = Side("", {}, {}, periods=[Period.parse(period)])
        return (self.shared_years(wanted, side) if side.periods else None) or period

    def spanning(self, *periods: str) -> str:
        """The years from the first start to the last end."""
        parsed = list(map(Period.parse, periods))
        return f"{min(period.start for period in parsed) // YEAR}/{max(period.stop for period in parsed) // YEAR - 1}"

    def seasons(self, period: str) -> str:
        """The years of a period's seasons. One that spans the new year belongs to the later year."""
        season = self.values.get("season") or "annual"
        months, (first, _, last) = season_months("Jan" if season == "annual" else season), period.partition("/")
        if months[0] <= months[-1] or not first.isdigit():
            return period
        start = Period.parse(f"{int(first) - 1}-{months[0]:02}").start
        sides = [side for side in (self.runs, self.observed) if side and side.kinds and side.kinds[0].frequency != "yr"]
        lacking = any(own.start > start for side in sides for own in side.periods)
        # 2015/16 is one winter.
        cut = first != last and (lacking or last == str(int(first) + 1))
        self.assume(
            f"A {season} belongs to the year in which it ends"
            + f", and that of {first} is left out." * cut
            + "." * (not cut)
        )
        return f"{int(first) + cut}/{last}"

    def period(self, most: int | None = None) -> str | None:
        """The question's period. Else the years behind a climatology, or those that all records share."""
        named, sides = self.values.get("period"), (self.runs, self.observed)
        shared = self.shared_years(*sides)
        if named and named.endswith("/") and shared and Period.parse(named).start < Period.parse(shared).stop:
            return named + shared.partition("/")[2]
        if named:
            return str(named)
        if self.idealised or (not self.observed and len(set(self.runs.periods)) == 1 and self.values.get("whole")):
            return self.assume("No period was named, so each whole record is used.") or None
        if not shared:
            if self.observed and self.observed.periods and self.runs.periods:
                raise Declined(f"The data and {self.values['reference']} have no whole year in common.")
            return None
        behind = next((self._behind(side) for side in sides if side and not side.dated), None)
        if behind and Period.parse(shared).covers(behind):
            chosen = self.shared_years(Side("", {}, {}, periods=[behind]))
        else:
            chosen = self.shared_years(*sides, most=most)
        self.assume(f"No period was named, so {str(chosen).replace('/', '-')} is used, which all the records cover.")
        return chosen

    def _behind(self, side: Side) -> Period | None:
        """The years of a climatology, which its file or only the file's name may give."""
        variables, datasets = (listed(side.query[key]) for key in ("variable", "dataset"))
        runs = self.catalog.runs if self.catalog else ()
        named = (run.period for run in runs if run.first.variable in variables and run.first.dataset in datasets)
        return side.kinds[0].period or next(named, None)

    @cached_property
    def region(self) -> Any:
        """The cells that the question's region stands for."""
        named: Any = self.values.get("region")
        about = quantities.about(self.values["variable"])
        if "region" in self.runs.query.get("pick", ()):
            return None
        if named and "cells" in about:
            raise Declined(f"{about['name']} has its own region. For another, ask for the sea-ice area there.")
        cells = about.get("regions", {}).get(named, named) if isinstance(named, str) else named
        if cells != named:
            self.assume(f"For {about['name']}, the {named.title()} is {regions.resolve(cells).box}.")
        return cells

    def spacing(self, *sides: Side | None) -> str | None:
        """That of a grid for all these data, no finer than any of them. None if they are on one already."""
        grids = [grid for side in sides if side for grid in side.grids]
        if all(grid.shape == grids[0].shape and grid.box == grids[0].box for grid in grids):
            return None
        extents = [(grid.box.north - grid.box.south) * (grid.box.east - grid.box.west) for grid in grids]
        widest = max((extent / prod(grid.shape)) ** 0.5 for extent, grid in zip(extents, grids, strict=True))
        step = next(step for step in SPACINGS if step >= min(0.95 * widest, 90))
        self.assume(f"Fields meet on a grid of {step:g}°, which is as coarse as the coarsest of the data.")
        return f"{step:g} deg"

    def check_apart(self, period: str, baseline: str) -> str:
        if period == baseline:
            raise Declined(
                f"The period and the baseline are both {period.replace('/', '-')}, so the change is zero by "
                "construction. Name two different periods."
            )
        return ""

    def check_overlap(self) -> str:
        """Decline a comparison of means over different parts of the globe."""
        for grid in self.observed.grids if self.observed else ():
            wanted: Box = regions.resolve(self.region).box if self.region else grid.box
            if short := [own for own in self.runs.grids if wanted.share_in(own.box) < 0.75]:
                raise Declined(f"The data cover {short[0].box} only. Name a region inside it for the comparison.")
        return ""


def listed(names: str | list[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []
