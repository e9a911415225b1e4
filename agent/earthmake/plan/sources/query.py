"""Which runs a query means: datasets, members, versions and grids, with what was left out and why."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Literal

from pydantic import Field

from ...catalog import Catalog, Run
from ...catalog.catalog import NO_DATA
from ...catalog.records import member_order
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.periods import Period
from ..fixes import Fixes
from ..given import Given
from ..schema import Names, Strict, listed

# Where a run comes in several frequencies and the plan names none, the first of these is read.
FREQUENCIES = ("mon", "yr", "season", "climatology", "mean", "", "fx", "undated", "day", "hour", "irregular", "instant")
SUBMONTHLY = FREQUENCIES[FREQUENCIES.index("day") :]
EXCLUDED = "excluded by the plan"
Needs = Callable[[Mapping[str, str]], list[Period]]  # what the plan uses of the item with these keys; [] for all of it


class Query(Strict):
    """Data from the catalog."""

    variable: str | Names = Field(description="a CMOR name; with a list, items also have the key `variable`")
    dataset: str | Names = Field(
        "all", description="names, or `all`: the models that have every listed experiment and variable"
    )
    experiment: str | Names | None = Field(None, description="may be left out for observations")
    member: str | Names = Field(
        "first", description="names, `all`, or `first`: each model's first member that has everything listed"
    )
    frequency: str | None = Field(None, description="mon, yr, day, ...; by default monthly where there is a choice")
    period: str | None = Field(
        None, description="read only this period; with `dataset: all`, leave out and name those that lack it"
    )
    exclude: list[str] | dict[str, str] = Field([], description="datasets to leave out, or each with the reason")
    units: str | None = Field(None, description="the files' true units, where they give none or wrong ones")
    anomaly: bool = Field(False, description="the files hold anomalies and do not say so")
    grid: str | None = Field(None, description="a grid label such as gr; by default the native grid")
    version: str | None = Field(None, description="by default the newest that covers the period")
    file: str | None = Field(
        None, description="only files of this name, with * for any text; `variable` and `dataset` may then rename them"
    )
    stored_as: str | None = Field(None, description="the files' own name for `variable`, or the column's")
    dates: str | None = Field(None, description="the period of files that have no dates: 1871/1996")
    missing: list[float] = Field([], description="numbers that stand for no value, where the files do not say so")
    accumulated: Literal["step", "hour", "day", "running"] | None = Field(
        None, description="over what amounts add up: each time step, an hour, a day, or running from 00 UTC"
    )
    pick: dict[str, str] = Field({}, description="one label of a further dimension: {region: MED}, {latitude: 26.5}")
    given: list[Given] = Field([], description="such keys for single series, where they differ between those read")
    fixes: Fixes = "default"


def choose_runs(query: Query, catalog: Catalog, needs: Needs = lambda keys: []) -> tuple[list[Run], dict[str, str]]:
    """The runs to read, and the reason for each dataset that `all` leaves out."""
    variables, experiments = listed(query.variable), listed(query.experiment)
    excluded = query.exclude if isinstance(query.exclude, dict) else dict.fromkeys(query.exclude, EXCLUDED)
    named = [] if query.dataset == "all" else listed(query.dataset)
    _check_names(catalog, variable=variables, experiment=experiments, dataset=[n for n in named if n not in excluded])
    by_dataset: dict[str, list[Run]] = defaultdict(list)
    for run in catalog.runs:
        by_dataset[run.first.dataset].append(run)
    # A model whose only file is unreadable is in no run, and is just the one to exclude.
    if not query.file:
        _check_names(catalog, dataset=[name for name in excluded if not any(name in path for path in catalog.broken)])
    relevant = [
        run for run in catalog.runs if run.first.variable in variables and (not named or run.first.dataset in named)
    ]
    simulated = sorted({run.first.experiment for run in relevant} - {""})
    if not experiments and len(simulated) > 1:
        raise Declined(f"Say which `experiment`. There are: {listing(simulated, 30)}.")
    experiments = experiments or simulated
    # `all` never mixes observations into an ensemble of models, nor a model with daily data only into a monthly one.
    coarse = not named and any(
        r.first.frequency not in SUBMONTHLY for r in relevant if r.first.experiment in experiments
    )
    every = [
        run.first.dataset
        for run in (catalog.runs if experiments else relevant)
        if bool(run.first.experiment) == bool(experiments)
    ]
    chosen, left_out = [], dict(excluded)
    for dataset in (name for name in dict.fromkeys(named or every) if name not in excluded):
        runs = by_dataset[dataset]
        own = [run for run in runs if run.first.variable in variables] or runs
        wanted = experiments if experiments and any(run.first.experiment for run in own) else [""]
        try:
            chosen += _Choice(query, runs, wanted, coarse).runs(needs)
        except Declined as cause:
            left_out[dataset] = str(cause)
    if lacking := {name: cause for name, cause in left_out.items() if name not in excluded and (named or not chosen)}:
        causes = defaultdict(list)
        for name, reason in lacking.items():
            causes[reason].append(name)
        lines = [f"{listing(names, 4)}: {cause}." for cause, names in list(causes.items())[:8]]
        raise Declined("\n".join(lines + catalog.unreadable[:5]))
    if not chosen:
        raise Declined("No dataset is left.")
    return chosen, left_out


def _check_names(catalog: Catalog, **wanted: list[str]) -> None:
    if not catalog.records:
        raise Declined(" ".join([NO_DATA, *catalog.unreadable[:5]]))
    present = {facet: catalog.values(facet) for facet, names in wanted.items() if names}
    causes = [
        unknown(facet, name, valid) for facet, valid in present.items() for name in wanted[facet] if name not in valid
    ]
    absent = [name for name in wanted.get("variable", ()) if name not in present["variable"]]
    if absent and any(record.stored_as == record.variable for record in catalog.records):
        causes.append(
            f"If one of these is {absent[0]}, say so in config.yaml: variables: {{{absent[0]}: {{aliases: [NAME]}}}}"
        )
    if causes:
        raise Declined("\n".join(causes + catalog.unreadable[:5]))


@dataclass
class _Choice:
    """Among one dataset's runs."""

    query: Query
    present: list[Run]
    experiments: list[str]
    coarse: bool

    def runs(self, needs: Needs) -> list[Run]:
        """Runs that cover what the plan uses. Without such, the best that there are: the step then says what lacks."""
        if self.query.period:
            return self._covering(lambda keys: [Period.parse(str(self.query.period))])
        if self.query.member != "all":  # `all` means all, also those that then prove too short
            with suppress(Declined):
                return self._covering(needs)
        return self._covering(needs, required=False)

    def _covering(self, needs: Needs, required: bool = True) -> list[Run]:
        options: dict[tuple[str, str], dict[str, list[Run]]] = {}
        for experiment, variable in product(self.experiments, listed(self.query.variable)):
            periods = needs({"dataset": self.present[0].first.dataset, "experiment": experiment, "variable": variable})
            options[experiment, variable] = defaultdict(list)
            for run in self._usable(experiment, variable, periods, required):
                options[experiment, variable][run.first.member].append(run)
        chosen = []
        for (experiment, _), option in options.items():
            for member in self._members(options, experiment):
                # One grid for all of a member's runs, where they have one in common.
                grids = [{run.first.grid for run in other[member]} for other in options.values() if member in other]
                shared = [run for run in option[member] if all(run.first.grid in each for each in grids)]
                chosen.append((shared or option[member])[0])
        return chosen

    def _usable(self, experiment: str, variable: str, periods: list[Period], required: bool) -> list[Run]:
        """The best first."""
        query = self.query
        found = [run for run in self.present if (run.first.experiment, run.first.variable) == (experiment, variable)]
        what = f"{variable} for {experiment}" if experiment else variable
        if not found:
            have = sorted({f"{run.first.variable} {run.first.experiment}".strip() for run in self.present})
            raise Declined(f"it has no {what}, only {listing(have, 8)}")
        for facet in ("frequency", "grid", "version"):
            have = sorted({getattr(run.first, facet) or "none" for run in found})
            if wanted := getattr(query, facet):
                found = [run for run in found if getattr(run.first, facet) == wanted]
            elif facet == "frequency" and self.coarse:
                found = [run for run in found if run.first.frequency not in SUBMONTHLY]
            if not found:
                raise Declined(f"it has {what} only with the {facet} {listing(have)}")
        covering = [run for run in found if all(map(run.covers, periods))]
        if required and not covering:
            best = max(found, key=_length)
            gaps = f" with a gap in {listing(best.gaps)}" if best.gaps else ""
            raise Declined(f"its {what} covers {best.period or 'no dates'}{gaps}, not {query.period}")
        frequency = min((run.first.frequency for run in covering or found), key=FREQUENCIES.index)
        found = [run for run in found if run.first.frequency == frequency and (run in covering or not required)]
        return sorted(found, key=lambda run: _merit(run, bool(periods) and run in covering), reverse=True)

    def _members(self, options: dict[tuple[str, str], dict[str, list[Run]]], experiment: str) -> list[str]:
        wanted = self.query.member
        # With `all`, an experiment may have other members than another.
        each = [set(option) for (name, _), option in options.items() if wanted != "all" or name == experiment]
        members = sorted(set.intersection(*each), key=member_order)
        if not members:
            raise Declined(f"no one member has all the listed {'' if wanted == 'all' else 'experiments and '}variables")
        if wanted in ("all", "first") or members == [""]:
            return members if wanted == "all" else members[:1]
        if absent := [member for member in listed(wanted) if member not in members]:
            raise Declined(f"it has no member {listing(absent)} with all that is listed, only {listing(members)}")
        return listed(wanted)


def _merit(run: Run, covers: bool) -> tuple[object, ...]:
    """What covers the period, or else the longest; a whole field before a part; the native grid; then the newest."""
    first = run.first
    part = first.table.endswith(("Ant", "Gre", "Z")) or first.grid[-1:] in ("z", "a", "g")
    rank = 2 if first.grid == "gn" else 0 if first.grid == "gm" else 1
    return (
        not part,
        covers,
        first.share,
        0 if covers else _length(run),
        rank,
        member_order(first.version),
        _length(run),
        -len(first.table),
    )


def _length(run: Run) -> int:
    return run.period.stop - run.period.start - sum(gap.stop - gap.start for gap in run.gaps) if run.period else 0
