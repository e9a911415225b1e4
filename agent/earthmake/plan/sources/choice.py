"""Which runs a query means: datasets, members, versions and grids, with what was left out and why."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from ...catalog import Catalog, Record, Run
from ...catalog.catalog import NO_DATA
from ...catalog.records import groups_of, member_order, scenario_family
from ...catalog.stations import meant_by, station_of
from ...runtime.core.errors import Declined, listing, unknown
from ...runtime.core.kinds import Kind
from ...runtime.core.periods import Period
from ...runtime.core.sampling import within
from ..schema import listed
from .query import (
    EXCLUDED,
    FREQUENCIES,
    GROUPS,
    SUBMONTHLY,
    Query,
    is_excluded,
    is_in_groups,
    spellings,
    split_exclusion,
)
from .unnamed import how_to_name

Needs = Callable[[Mapping[str, str]], list[Period]]  # what the plan uses of the item with these keys; [] for all of it
Options = dict[tuple[str, str], dict[str, list[Run]]]  # runs by experiment and variable, then by member, the best first
MIN_SHARE = 2 / 3  # of what the fullest run holds of a period, below which `all` leaves a dataset out


def choose_runs(query: Query, catalog: Catalog, needs: Needs = lambda keys: []) -> tuple[list[Run], dict[str, str]]:
    """Choose the runs to read, and give the reason for each dataset that `all` leaves out."""
    excluded = query.exclude if isinstance(query.exclude, dict) else dict.fromkeys(query.exclude, EXCLUDED)
    named = [] if query.dataset == "all" else listed(query.dataset)
    catalog = _with_aliases(catalog, {*named, *excluded}, keep_experiments=bool(query.experiment))
    members = _excluded_members(excluded, catalog)
    _check_names(query, catalog, named, [name for name in excluded if name not in members])
    catalog = _of_groups(query, catalog, named)

    chosen: dict[str, list[Run]] = {}
    lacking: dict[str, str] = {}
    skipped_stations: dict[str, str] = {}
    for dataset, choice in _choices(query, catalog, named).items():
        if dataset not in excluded:
            try:
                chosen[dataset] = choice.without(members).runs_by_station(needs, skipped_stations)
            except Declined as cause:
                lacking[dataset] = str(cause)
    if lacking and (named or not chosen):  # only `all` may leave a dataset out
        raise Declined("\n".join(_grouped(lacking) + catalog.unreadable[:5]))
    if not chosen:
        raise Declined("No dataset is left.")
    if not named:
        lacking |= _unfit_to_pool(chosen, query)

    runs = _runs_without(chosen, lacking)
    _require_stations(query, runs, catalog, skipped_stations | lacking)
    return runs, excluded | lacking | skipped_stations


def _unfit_to_pool(chosen: Mapping[str, list[Run]], query: Query) -> dict[str, str]:
    """Find the datasets that would distort a statistic over all, each with the reason."""
    unfit: dict[str, str] = {}
    if query.period:
        unfit |= _too_sparse(chosen, query.period)
    if not query.project:
        unfit |= downscaled_beside_global(_runs_without(chosen, unfit))
    return unfit


def _runs_without(chosen: Mapping[str, list[Run]], left_out: Collection[str]) -> list[Run]:
    kept = []
    for dataset, runs in chosen.items():
        if dataset not in left_out:
            kept += runs
    return kept


def _require_stations(query: Query, runs: list[Run], catalog: Catalog, left_out: Mapping[str, str]) -> None:
    """Decline a station that the query names, and of which no run is left."""
    for name in set(listed(query.station)) - {"all"}:
        if not meant_by(name, [run.first for run in runs], catalog):
            raise Declined("\n".join([f"Nothing is left of the station {name}.", *_grouped(left_out)]))


def downscaled_beside_global(runs: Sequence[Run]) -> dict[str, str]:
    """Find the CORDEX datasets that would share a mean with global models, each with the reason to leave it out.

    A downscaling follows its driver, which would then count once for each regional model.
    """
    of_global = {run.first.experiment for run in runs if run.first.project != "CORDEX"}
    regional = defaultdict(set)
    for run in runs:
        if run.first.project == "CORDEX":
            regional[run.first.dataset].add(run.first.experiment)
    left_out = {}
    for dataset, experiments in regional.items():
        scenarios = experiments - {"historical"}  # a spliced run is averaged with those of its scenario
        if of_global & (scenarios or experiments):
            left_out[dataset] = "it is not pooled with global models. Name the project CORDEX for the regional ones"
    return left_out


def _excluded_members(excluded: Collection[str], catalog: Catalog) -> list[str]:
    """List the exclusions that name a member, and decline one that the data lack."""
    datasets = catalog.values("dataset") if excluded else []
    names = [name for name in excluded if name not in datasets and split_exclusion(name)[1]]
    for name in names:
        dataset, member = split_exclusion(name)
        present = sorted({run.first.member for run in catalog.runs if dataset in ("", run.first.dataset)})
        is_unreadable = any(dataset in path and member in path for path in catalog.broken)
        if member in present or is_unreadable:
            continue
        if not present:
            raise Declined(unknown("dataset", dataset, datasets))
        raise Declined(unknown("member", member, present))
    return names


def _of_groups(query: Query, catalog: Catalog, named: list[str]) -> Catalog:
    """Keep the runs of the query's project, domains, and driving and regional models."""
    wanted = {key: listed(getattr(query, key)) for key in GROUPS if getattr(query, key)}
    if not wanted:
        return catalog
    for key, names in wanted.items():
        _check_group(key, names, catalog)
    runs = [run for run in catalog.runs if is_in_groups(run.first, wanted)]
    datasets = {run.first.dataset for run in _of_variables(runs, listed(query.variable))}
    absent = set(named) - datasets
    if absent or not datasets:
        groups = " and ".join(f"the {key.replace('_', ' ')} {listing(names)}" for key, names in wanted.items())
        whose = f" of {listing(sorted(absent))}" if absent else ""
        raise Declined(f"There is no {listing(listed(query.variable))}{whose} with {groups}.")
    records: list[Record] = []
    for run in runs:
        records += run.files
    return replace(catalog, records=records)


def _check_group(key: str, names: list[str], catalog: Catalog) -> None:
    present = {groups_of(run.first).get(key, "") for run in catalog.runs} - {""}
    for name in names:
        if not any(name in spellings(label) for label in present):
            raise Declined(unknown(key.replace("_", " "), name, sorted(present)))


def _with_aliases(catalog: Catalog, names: set[str], keep_experiments: bool) -> Catalog:
    """Call a run by its files' name, where the plan does. Such a name already says which experiment."""
    meant = defaultdict(set)
    for record in catalog.records:
        if record.alias in names:
            meant[record.alias].add((record.dataset, record.experiment, record.member))
    if not meant:
        return catalog
    records = []
    for record in catalog.records:
        runs = meant.get(record.alias, set())
        if len(runs) == 1 and not keep_experiments:
            record = record._replace(dataset=record.alias, experiment="", member="")
        elif len({dataset for dataset, _, _ in runs}) == 1:
            record = record._replace(dataset=record.alias)
        records.append(record)
    return replace(catalog, records=records)


def _check_names(query: Query, catalog: Catalog, named: list[str], excluded: Collection[str]) -> None:
    """Decline the variables, experiments and datasets that the catalog does not have."""
    if not catalog.records:
        raise Declined(" ".join([NO_DATA, *catalog.unreadable[:5]]))
    datasets = [name for name in named if name not in excluded]
    if not query.file:  # else the catalog was narrowed to that file, and an exclusion may be of another
        datasets += [name for name in excluded if not _is_unreadable(name, catalog)]
    causes = _unknown(catalog, "variable", listed(query.variable))
    causes += _unknown(catalog, "experiment", listed(query.experiment))
    causes += _unknown(catalog, "dataset", datasets)
    if causes:
        raise Declined("\n".join(causes + catalog.unreadable[:5]))


def _unknown(catalog: Catalog, facet: str, names: list[str]) -> list[str]:
    if not names:
        return []
    present = catalog.values(facet)
    absent = [name for name in names if name not in present]
    causes = [unknown(facet, name, present) for name in absent]
    if absent and facet == "variable":
        remedy = how_to_name(absent[0], catalog)
        if remedy:
            causes.append(f"{remedy} Or say so in config.yaml: variables: {{{absent[0]}: {{aliases: [NAME]}}}}")
    return causes


def _is_unreadable(dataset: str, catalog: Catalog) -> bool:
    """Tell whether a damaged file bears this name. A model that has no other is in no run, yet may be excluded."""
    return any(dataset in path for path in catalog.broken)


def _choices(query: Query, catalog: Catalog, named: list[str]) -> dict[str, "_Choice"]:
    """Set out the datasets that the query may mean, each with its runs and the experiments wanted of it."""
    variables = listed(query.variable)
    by_dataset: dict[str, list[Run]] = defaultdict(list)
    for run in catalog.runs:
        by_dataset[run.first.dataset].append(run)
    relevant = _of_variables(catalog.runs, variables)
    if named:
        relevant = [run for run in relevant if run.first.dataset in named]
    experiments = listed(query.experiment) or _only_experiment(relevant)
    # `all` never mixes observations into an ensemble of models, nor a model with daily data only into a monthly one.
    frequencies = {run.first.frequency for run in relevant if run.first.experiment in experiments}
    coarse = not named and bool(frequencies - set(SUBMONTHLY))
    if named:
        datasets = named
    elif experiments:  # also the models that lack the variable, so that they are named as left out
        datasets = [run.first.dataset for run in catalog.runs if run.first.experiment]
    else:
        datasets = [run.first.dataset for run in relevant]
    choices = {}
    for dataset in dict.fromkeys(datasets):
        runs = by_dataset[dataset]
        choices[dataset] = _Choice(query, runs, _experiments_of(runs, variables, experiments), coarse)
    return choices


def _of_variables(runs: list[Run], variables: list[str]) -> list[Run]:
    return [run for run in runs if run.first.variable in variables]


def _experiments_of(runs: list[Run], variables: list[str], experiments: list[str]) -> list[str]:
    """Give the experiments wanted of a dataset. Observations have none."""
    present = {run.first.experiment for run in _of_variables(runs, variables) or runs} - {""}
    if not (experiments and present):
        return [""]
    return of_own_generation(experiments, present)


def of_own_generation(experiments: Sequence[str], present: Collection[str]) -> list[str]:
    """Leave out the scenarios of other generations than a model's, so that RCP8.5 and SSP5-8.5 can be read together."""
    families = set(map(scenario_family, present)) & set(map(scenario_family, experiments))
    if not any(families):  # the historical run belongs to none
        return list(experiments)
    return [name for name in experiments if scenario_family(name) in {"", *families}]


def _only_experiment(runs: list[Run]) -> list[str]:
    simulated = sorted({run.first.experiment for run in runs} - {""})
    if len(simulated) > 1:
        raise Declined(f"Say which `experiment`. There are: {listing(simulated, 30)}.")
    return simulated


def _grouped(reasons: Mapping[str, str]) -> list[str]:
    """Write a line for each reason, with the datasets to which it applies."""
    datasets = defaultdict(list)
    for name, reason in reasons.items():
        datasets[reason].append(name)
    return [f"{listing(names, 4)}: {reason}." for reason, names in list(datasets.items())[:8]]


def _too_sparse(chosen: Mapping[str, list[Run]], period: str) -> dict[str, str]:
    """Find the datasets that hold much less of the period than the fullest does."""
    wanted = Period.parse(period)
    sparsest = {}
    for dataset, runs in chosen.items():
        sparsest[dataset] = min(runs, key=lambda run: run.length_in(wanted))
    fullest = max(run.length_in(wanted) for run in sparsest.values())
    reasons = {}
    for dataset, run in sparsest.items():
        if run.length_in(wanted) < MIN_SHARE * fullest and not run.covers(wanted):
            reasons[dataset] = _shortfall(run, period)
    return reasons


def _shortfall(run: Run, period: str | None) -> str:
    what = _described(run.first.variable, run.first.experiment)
    gaps = f" with a gap in {listing(run.gaps)}" if run.gaps else ""
    return f"its {what} covers {run.period or 'no dates'}{gaps}, not {period}"


def _described(variable: str, experiment: str) -> str:
    return f"{variable} for {experiment}" if experiment else variable


@dataclass
class _Choice:
    """The choice among one dataset's runs. What it declines is the reason to leave that dataset out."""

    query: Query
    present: list[Run]
    experiments: list[str]
    coarse: bool  # daily and finer data are not wanted

    def without(self, members: list[str]) -> "_Choice":
        """Leave out the excluded members, also where the query names them."""
        gone = {run.first.member for run in self.present if is_excluded(run.first, members)}
        if not gone:
            return self
        present = [run for run in self.present if run.first.member not in gone]
        query = self.query
        wanted = [name for name in listed(query.member) if name not in gone]
        if not (present and wanted):
            raise Declined(f"it has no member left without {listing(sorted(gone))}")
        if isinstance(query.member, list):
            query = query.model_copy(update={"member": wanted})
        return replace(self, query=query, present=present)

    def runs_by_station(self, needs: Needs, skipped: dict[str, str]) -> list[Run]:
        """Choose for each station on its own. Those that lack what the plan uses are `skipped`, unless all do."""
        stations = defaultdict(list)
        for run in self.present:
            label = station_of(run.first).label if run.first.station else ""
            stations[label].append(run)
        if len(stations) < 2:
            return self.runs(needs)
        chosen, lacking = [], {}
        for name, present in stations.items():
            at_station = replace(self, present=present)
            try:
                if self.query.period:
                    chosen += at_station.runs(needs)
                else:
                    chosen += at_station._best(needs, _reaches)
            except Declined as cause:
                lacking[name] = str(cause)
        if not chosen:
            raise Declined("; ".join(f"at {name} {cause}" for name, cause in list(lacking.items())[:4]))
        skipped |= lacking
        return chosen

    def runs(self, needs: Needs) -> list[Run]:
        """Prefer runs that cover all that the plan uses, then those with gaps. Else the step will say what lacks."""
        if self.query.period:
            period = [Period.parse(self.query.period)]
            if self.query.member != "all":
                with suppress(Declined):
                    return self._best(lambda keys: period, Run.covers)
            return self._best(lambda keys: period, _reaches)
        if self.query.member != "all":  # `all` means all, also those that then prove too short
            for suffices in (Run.covers, _reaches):
                with suppress(Declined):
                    return self._best(needs, suffices)
        return self._best(needs, lambda run, period: True)

    def _best(self, needs: Needs, suffices: Callable[[Run, Period], bool]) -> list[Run]:
        """Choose one run for each experiment, variable and member, among those that suffice for the plan's periods."""
        options: Options = {}
        for experiment, variable in product(self.experiments, listed(self.query.variable)):
            periods = needs({"dataset": self.present[0].first.dataset, "experiment": experiment, "variable": variable})
            by_member = defaultdict(list)
            for run in self._ranked(self._candidates(experiment, variable), periods, suffices):
                by_member[run.first.member].append(run)
            options[experiment, variable] = by_member
        chosen = []
        for (experiment, _), ranked in options.items():
            for member in self._members(options, experiment):
                # One grid for all of a member's runs, where they have one in common.
                grids = _shared_grids(options, member)
                on_shared_grid = [run for run in ranked[member] if run.first.grid in grids]
                chosen.append((on_shared_grid or ranked[member])[0])
        return chosen

    def _candidates(self, experiment: str, variable: str) -> list[Run]:
        """List the runs with the frequency, grid and version that the query asks for."""
        found = [run for run in self.present if (run.first.experiment, run.first.variable) == (experiment, variable)]
        what = _described(variable, experiment)
        if not found:
            have = sorted({f"{run.first.variable} {run.first.experiment}".strip() for run in self.present})
            raise Declined(f"it has no {what}, only {listing(have, 8)}")
        for facet in ("frequency", "grid", "version"):
            have = sorted({getattr(run.first, facet) or "none" for run in found})
            found = [run for run in found if self._allows(facet, getattr(run.first, facet))]
            if not found:
                raise Declined(f"it has {what} only with the {facet} {listing(have)}")
        return found

    def _allows(self, facet: str, label: str) -> bool:
        if wanted := getattr(self.query, facet):
            return bool(label == wanted)
        return not (facet == "frequency" and self.coarse and label in SUBMONTHLY)

    def _ranked(self, found: list[Run], periods: list[Period], suffices: Callable[[Run, Period], bool]) -> list[Run]:
        """Keep the runs that suffice, in one frequency, with the best first."""
        usable = [run for run in found if all(suffices(run, period) for period in periods)]
        if not usable:
            raise Declined(_shortfall(max(found, key=Run.length_in), self.query.period or listing(periods)))
        covering = [run for run in usable if all(map(run.covers, periods))]
        frequency = min((run.first.frequency for run in covering or usable), key=FREQUENCIES.index)
        usable = [run for run in usable if run.first.frequency == frequency]
        return sorted(usable, key=lambda run: _merit(run, periods), reverse=True)

    def _members(self, options: Options, experiment: str) -> list[str]:
        """Choose the members to read, among those that have all that the query lists."""
        wanted = self.query.member
        if wanted == "all":  # an experiment may then have other members than another
            options = {key: by_member for key, by_member in options.items() if key[0] == experiment}
        members = sorted(set.intersection(*map(set, options.values())), key=member_order)
        if not members:
            what = "variables" if wanted == "all" else "experiments and variables"
            raise Declined(f"no one member has all the listed {what}")
        if wanted == "all":
            return members
        if wanted == "first" or members == [""]:  # observations have no member
            return members[:1]
        absent = [member for member in listed(wanted) if member not in members]
        if absent:
            raise Declined(f"it has no member {listing(absent)} with all that is listed, only {listing(members)}")
        return listed(wanted)


def _shared_grids(options: Options, member: str) -> set[str]:
    """Find the grids on which a member has each of its experiments and variables."""
    grids = []
    for by_member in options.values():
        if member in by_member:
            grids.append({run.first.grid for run in by_member[member]})
    return set.intersection(*grids)


def _reaches(run: Run, period: Period) -> bool:
    """Tell whether `select` would take the period from this run, with whatever gaps."""
    if run.covers(period):
        return True
    if run.period is None or run.first.frequency in ("climatology", "mean"):
        return False
    kind = Kind(frozenset({"time"}), None, frequency=run.first.frequency, period=run.period, gaps=tuple(run.gaps))
    with suppress(Declined):
        return bool(within(kind, str(period.closed_by(run.period))))
    return False


def _merit(run: Run, periods: list[Period]) -> tuple[object, ...]:
    """Rank a whole field before a part; what covers the periods, or else most of them; the native grid; the newest."""
    first = run.first
    # CMIP6 marks Antarctica, Greenland and zonal means at the end of a table's name or of a grid's label.
    is_part = first.table.endswith(("Ant", "Gre", "Z")) or first.grid[-1:] in ("z", "a", "g")
    covers = bool(periods) and all(map(run.covers, periods))
    if covers:
        length = 0.0  # more than is needed is no merit
    elif periods:
        length = sum(map(run.length_in, periods))
    else:
        length = run.length_in()
    grid = {"gn": 2, "gm": 0}.get(first.grid, 1)  # native, regridded, and last a global mean
    version = member_order(first.version)
    return not is_part, covers, first.share, length, grid, version, run.length_in(), -len(first.table)
