"""What the checker learns from a run's files before any job: their kind, and whether they can be read and joined."""

import json
import re
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from textwrap import shorten
from typing import Any

from ...catalog import Catalog, Record, Run, index
from ...catalog.damage import damaged
from ...runtime.core.errors import Declined
from ...runtime.core.kinds import Kind, kind_of
from ...runtime.core.periods import DAY, MONTH, YEAR, Period
from ...runtime.io.readers.fields import broken_promise
from ...runtime.io.readers.loaders import find_loader
from ...runtime.io.readers.opening import attribute, opened
from ..schema import listed
from .query import Query

CREDIT_LIMIT = 1500  # characters
CREDITS = {  # and the attributes that may hold each
    "project": ("mip_era", "project_id"),
    "institution": ("institution", "institution_id", "creator_name"),
    "title": ("title",),
    "references": ("citation", "references", "reference"),
    "doi": ("doi", "data_doi", "identifier_product_doi"),
    "url": ("further_info_url",),
}


def header_of(run: Run, catalog: Catalog, options: dict[str, Any]) -> tuple[Kind, int]:
    """Read the kind of a run's first file, and the bytes of one time step."""
    path = catalog.locate(run.first)
    try:
        return _read_header(run.first.reader, str(path), json.dumps(options), _identity(path))
    except Declined as cause:
        if damaged(catalog, [Run(run.files[:1])]):
            raise Declined(f"{cause} {_how_to_exclude(run.first.dataset)}") from None
        raise


def _how_to_exclude(dataset: str) -> str:
    return f"To go on without {dataset}, add --exclude {dataset}."


def check_overlaps(files: list[Record], catalog: Catalog, options: dict[str, Any], period: Period) -> None:
    """Have the reader compare the last few steps that two files share. The job compares them all."""
    # Standard names give such periods only to the day, and files of one step each all have that of their run.
    is_rough = not files[0].stored_as or (len(files) > 2 and files[0].period == files[-1].period)
    if is_rough and files[0].frequency in ("hour", "irregular"):
        return
    span = {"yr": 3 * YEAR, "season": YEAR, "mon": 3 * MONTH}.get(files[0].frequency, 3 * DAY)
    latest = files[0]  # the file that reaches furthest so far
    for file in files[1:]:
        if not (file.period and latest.period):
            continue
        stop = min(file.period.stop, latest.period.stop, period.stop)
        start = max(file.period.start, period.start, stop - span)
        if start < stop:
            paths = [str(catalog.locate(latest)), str(catalog.locate(file))]
            find_loader(file.reader).load(paths, True, **options, period=str(Period(start, stop)))
        if file.period.stop > latest.period.stop:
            latest = file


def check_first_file(run: Run, header: Kind, catalog: Catalog, period: Period) -> None:
    """Decline a period that the name of a run's first file promises, and its header does not bear out."""
    named = run.first.period
    if "time" not in header.dims or not (header.period and named and named.overlaps(period)):
        return
    promised = Period(max(named.start, period.start), min(named.stop, period.stop))
    if cause := broken_promise(header.period, promised):
        raise Declined(f"{catalog.locate(run.first)}: {cause} Ask for a period that they hold, or fetch it again.")


def refuse_unreadable(query: Query, catalog: Catalog, runs: list[Run], left_out: dict[str, str]) -> None:
    """Decline for a file that has no records as it is unreadable, but whose name shows that the plan asks for it."""
    if not catalog.broken:
        return
    series = {}  # the files of one run differ only in their dates
    for run in runs:
        for file in run.files:
            series[_without_dates(catalog.locate(file))] = run
    for path, cause in catalog.broken.items():
        words = set(re.split(r"[_./]", path))
        datasets = []
        rest = series.get(_without_dates(path))
        if rest and not (query.period and rest.covers(Period.parse(query.period))):
            datasets.append(rest.first.dataset)
        # A dataset may also seem to lack the variable only because its file is unreadable.
        if words & set(listed(query.variable)) and (not query.experiment or words & set(listed(query.experiment))):
            datasets += words & left_out.keys() - set(query.exclude)
        if datasets:
            raise Declined(f"{cause} {_how_to_exclude(datasets[0])}")


def damage_of(dataset: str, query: Query, catalog: Catalog) -> list[str]:
    """List why a dataset may have been excluded: its files that cannot be read, by their names alone."""
    wanted = []
    for run in catalog.runs:
        is_of_experiment = not query.experiment or run.first.experiment in listed(query.experiment)
        if run.first.dataset == dataset and run.first.variable in listed(query.variable) and is_of_experiment:
            wanted.append(run)
    causes = [cause for path, cause in catalog.broken.items() if dataset in re.split(r"[_./]", path)]
    causes += damaged(catalog, wanted)
    return [re.sub(r"^/.*?([^/]+)(?=: | cannot| is a link)", r"\1", cause) for cause in causes]


def credits_of(runs: list[Run], catalog: Catalog) -> dict[str, dict[str, str]]:
    """Collect, for the report's references, what the first file of each dataset says of its origin."""
    first_files: dict[str, Record] = {}
    for run in runs:
        first_files.setdefault(run.first.dataset, run.first)
    credits = {}
    for dataset, file in sorted(first_files.items()):
        if file.reader != "netcdf":
            continue
        path = catalog.locate(file)
        credit = dict(_read_credits(str(path), _identity(path)))
        if not file.experiment:  # observations that were written for a comparison bear its project's name too
            credit.pop("project", None)
        if credit:
            credits[dataset] = credit
    return credits


@lru_cache(maxsize=1024)
def _read_credits(path: str, identity: object) -> dict[str, str]:
    attrs: dict[str, str] = {}
    with suppress(Declined), opened(path) as file:  # the job names a file that cannot be read
        attrs = {str(name).lower(): shorten(attribute(file, name), CREDIT_LIMIT) for name in file.attrs}
    credits: dict[str, str] = {}
    for name, attributes in CREDITS.items():
        for key in attributes:
            if attrs.get(key):
                credits.setdefault(name, attrs[key])
    if doi := re.search(r"10\.\d{4,}/\S+", credits.get("doi", "")):  # it may stand in an address
        credits["doi"] = doi[0]
    else:
        credits.pop("doi", None)
    return credits


@lru_cache(maxsize=1024)  # a planner checks one draft after another against the same files
def _read_header(reader: str, path: str, options: str, identity: object) -> tuple[Kind, int]:
    sample = find_loader(reader).load([path], False, header_only=True, **json.loads(options))
    return kind_of(sample), 8 * sample.size // sample.sizes.get("time", 1)


def _identity(path: Path) -> object:
    """Make a key that is equal for as long as the file stays the same. A fresh one may change under its stamp."""
    with suppress(OSError):  # the reader names the cause
        if path.is_file():
            stat = path.stat()
            if stat.st_ctime_ns < time.time_ns() - index.STABLE_AFTER_NS:
                return stat.st_ino, stat.st_ctime_ns, stat.st_size
    return object()


def _without_dates(path: str | Path) -> str:
    return re.sub(r"\d{4,}", "#", str(path))
