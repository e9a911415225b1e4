"""Which runs a query means: datasets, members, versions and grids, with what was left out and why."""

from collections import defaultdict
from functools import partial
from itertools import product

from pydantic import Field

from ...catalog import Catalog, Run
from ...catalog.records import member_order
from ...runtime.errors import Declined, listing, unknown
from ...runtime.periods import Period
from ..schema import Names, Strict, listed

# Where a run comes in several frequencies and the plan names none, the first of these is read.
FREQUENCIES = ("mon", "yr", "season", "climatology", "mean", "", "fx", "day", "hour", "irregular")
SUBMONTHLY = FREQUENCIES[FREQUENCIES.index("day") :]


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


def choose_runs(query: Query, catalog: Catalog) -> tuple[list[Run], dict[str, str]]:
    """The runs to read, and the reason for each dataset that `all` leaves out."""
    variables, experiments = listed(query.variable), listed(query.experiment)
    excluded = (
        query.exclude if isinstance(query.exclude, dict) else dict.fromkeys(query.exclude, "excluded by the plan")
    )
    named = [] if query.dataset == "all" else listed(query.dataset)
    _check_names(catalog, variable=variables, experiment=experiments, dataset=[*named, *excluded])
    period = Period.parse(query.period) if query.period else None
    by_dataset: dict[str, list[Run]] = defaultdict(list)
    for run in catalog.runs:
        by_dataset[run.first.dataset].append(run)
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
    every = [name for name, runs in by_dataset.items() if bool(runs[0].first.experiment) == bool(experiments)]
    chosen, left_out = [], {}
    for dataset in named or every:
        try:
            if dataset in excluded:
                raise Declined(excluded[dataset])
            runs = by_dataset[dataset]
            chosen += _dataset_runs(runs, query, experiments if runs[0].first.experiment else [""], period, coarse)
        except Declined as cause:
            left_out[dataset] = str(cause)
    if lacking := {name: cause for name, cause in left_out.items() if name not in excluded and (named or not chosen)}:
        causes = defaultdict(list)
        for name, reason in lacking.items():
            causes[reason].append(name)
        raise Declined("\n".join(f"{listing(names, 4)}: {cause}." for cause, names in list(causes.items())[:8]))
    if not chosen:
        raise Declined("No dataset is left.")
    return chosen, left_out


def _check_names(catalog: Catalog, **wanted: list[str]) -> None:
    if not catalog.records:
        raise Declined(" ".join(["No data were found. Give a folder or a file with --data.", *catalog.unreadable[:5]]))
    causes = [
        unknown(facet, name, catalog.values(facet))
        for facet, names in wanted.items()
        for name in names
        if name not in catalog.values(facet)
    ]
    if causes:
        raise Declined("\n".join(causes + catalog.unreadable[:5]))


def _dataset_runs(
    runs: list[Run], query: Query, experiments: list[str], period: Period | None, coarse: bool
) -> list[Run]:
    options: dict[tuple[str, str], dict[str, Run]] = {}
    for experiment, variable in product(experiments, listed(query.variable)):
        found = [run for run in runs if (run.first.experiment, run.first.variable) == (experiment, variable)]
        what = f"{variable} for {experiment}" if experiment else variable
        if not found:
            have = sorted({f"{run.first.variable} {run.first.experiment}".strip() for run in runs})
            raise Declined(f"it has no {what}, only {listing(have, 8)}")
        frequencies = sorted({run.first.frequency for run in found}, key=FREQUENCIES.index)
        frequency = query.frequency or frequencies[0]
        if frequency not in frequencies or (coarse and not query.frequency and frequency in SUBMONTHLY):
            raise Declined(f"it has {what} only at the frequency {listing(frequencies)}")
        found = [run for run in found if run.first.frequency == frequency]
        usable = [run for run in found if period is None or run.covers(period)]
        if not usable:
            gaps = f" with a gap in {listing(found[0].gaps)}" if found[0].gaps else ""
            raise Declined(f"its {what} covers {found[0].period or 'no dates'}{gaps}, not {query.period}")
        options[experiment, variable] = {
            run.first.member: run for run in sorted(usable, key=partial(_preference, period))
        }
    if query.member == "all":  # an experiment may have other members than another
        shared = {e: set.intersection(*(set(o) for (name, _), o in options.items() if name == e)) for e in experiments}
        if not all(shared.values()):
            raise Declined("no one member has all the listed variables")
        return [o[member] for (e, _), o in options.items() for member in sorted(shared[e], key=member_order)]
    members = sorted(set.intersection(*(set(option) for option in options.values())), key=member_order)
    if not members:
        raise Declined("no one member has all the listed experiments and variables")
    if members != [""] and query.member != "first":
        if absent := [member for member in listed(query.member) if member not in members]:
            raise Declined(f"it has no member {listing(absent)} with all that is listed, only {listing(members)}")
        members = listed(query.member)
    return [
        option[member]
        for option in options.values()
        for member in (members[:1] if query.member == "first" else members)
    ]


def _preference(period: Period | None, run: Run) -> tuple[object, ...]:
    """Sorts the best run last: the longest, unless a period is given, then the native grid, then the newest."""
    spans = [run.period, *run.gaps] if run.period and not period else []
    length = sum((span.stop - span.start) * (-1 if place else 1) for place, span in enumerate(spans))
    return length, run.first.grid == "gn", run.first.version, -len(run.first.table)
