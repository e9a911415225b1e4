"""A query's runs as a source: their kinds, from one header each grid, and what the reader needs."""

import json
import re
import time
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from ...catalog import Catalog, Record, Run, index
from ...catalog.damage import damaged
from ...runtime.core import variables
from ...runtime.core.errors import Declined, listing
from ...runtime.core.kinds import Kind, kind_of
from ...runtime.core.notes import Note
from ...runtime.core.periods import DAY, Period
from ...runtime.io.readers.reader import find_loader
from ...runtime.io.readers.table import has_ended
from ...runtime.ops.selection import level_index, within
from ..fixes import with_fixes
from ..graph import Node
from ..schema import listed
from .needs import periods_needed
from .query import EXCLUDED, Query, choose_runs
from .source import Form, Request, Source, SourceItem, steps_in
from .supplied import as_supplied

MEASURES = ("areacella", "areacello")


def resolve(query: Query, request: Request) -> Source:
    whole = request.catalog.current([*listed(query.variable), *MEASURES])
    catalog = as_supplied(query, whole)
    runs, left_out = choose_runs(query, catalog, partial(periods_needed, request))
    _refuse_unreadable(query, catalog, runs, left_out)
    measures = [run.first for run in whole.runs if run.first.variable in MEASURES]
    headers: dict[tuple[object, ...], tuple[Kind, int]] = {}
    items = []
    for run in runs:
        first = run.first
        own = query.model_copy(update=dict(first.stated or {}))
        options = _options(own, run, catalog)
        keys = {"dataset": first.dataset, "experiment": first.experiment, "member": first.member}
        # Runs of one model share their grid and levels, unless their files had to be opened to be known.
        header = (first.dataset, first.variable, first.frequency, first.table, first.grid, first.stored_as and run)
        if header not in headers:
            headers[header] = _header(run, catalog, options)
        kind, size = headers[header]
        kind = _dated(kind, run, own)
        uses = [node.parameters for node in request.selections if _selects(node, keys | {"variable": first.variable})]
        files, period = list(run.files), _period_used(kind, uses)
        if "time" in kind.dims and period:
            # An amount that is stamped at its end may close the period from the next file.
            closing = options["accumulated"] and kind.frequency in ("hour", "day")
            reach = Period(period.start, period.stop + (DAY if closing else 0))
            files = [file for file in files if file.period and file.period.overlaps(reach)]
            options["period"] = str(period)
            size = int(size * steps_in(period, kind.frequency))
        if levels := _levels_used(kind, uses):
            options["levels"], size = levels, size * len(levels) // len(kind.levels)
        inputs = {"paths": files, "areas": _cell_measure(run, measures) if kind.grid else []}
        shown = keys | {"variable": first.variable, "frequency": kind.frequency or first.frequency}
        shown |= {"period": str(period or "no dates"), "grid": first.grid, "version": first.version}
        shown["files"] = str(len(files))
        keys["variable"] = first.variable if len(listed(query.variable)) > 1 else ""
        located = {role: [(file.root, file.path) for file in records] for role, records in inputs.items()}
        items.append(SourceItem(_set(keys), kind, first.reader, _set(located), _set(options), size, _set(shown)))
    for name in (name for name, reason in left_out.items() if reason == EXCLUDED):
        left_out[name] = " ".join([f"{EXCLUDED}.", *_damage(name, query, catalog)[:3]]).removesuffix(".")
    source = Source(items, left_out, _environment(runs), _passed_over(runs, catalog) + _guessed(runs))
    return with_fixes(source, query.fixes, [run.first.table for run in runs], catalog.roots)


FORM = Form("", Query, resolve)


def _options(query: Query, run: Run, catalog: Catalog) -> dict[str, Any]:
    """The reader's arguments. A user's entry in the table of variables goes with them, and so reaches the bundle."""
    first = run.first
    for file in run.files:
        if (file.stored_as, file.sign) != (first.stored_as, first.sign):
            both = " and ".join(str(catalog.locate(each)) for each in (first, file))
            raise Declined(f"{both} hold {first.variable} under different names. Name one set of files with `file`.")
    own = first.variable in catalog.own_variables
    return {
        "variable": first.variable,
        "stored_as": first.stored_as,
        "row": first.row,
        "frequency": first.frequency,
        "given_units": query.units or first.units,
        "anomaly": query.anomaly or first.anomaly,
        "sign": first.sign if first.sign < 0 else None,
        "accumulated": query.accumulated or first.accumulated,
        "dates": query.dates,
        "missing": query.missing,
        "pick": query.pick,
        "ended": first.reader == "table" and all(has_ended(catalog.locate(file)) for file in run.files),
        "entry": variables.extended(catalog.own_variables)[first.variable] if own else None,
    }


def _header(run: Run, catalog: Catalog, options: dict[str, Any]) -> tuple[Kind, int]:
    """The kind of a run's first file, and the bytes of one time step."""
    path = catalog.locate(run.first)
    try:
        return _read_header(run.first.reader, str(path), json.dumps(_set(options)), _identity(path))
    except Declined as cause:
        way_on = f" To go on without {run.first.dataset}, add --exclude {run.first.dataset}."
        raise Declined(f"{cause}{way_on if damaged(catalog, [Run(run.files[:1])]) else ''}") from None


@lru_cache(maxsize=1024)
def _read_header(reader: str, path: str, options: str, identity: object) -> tuple[Kind, int]:
    """A planner checks one draft after another against the same files."""
    sample = find_loader(reader).load([path], False, header_only=True, **json.loads(options))
    return kind_of(sample), 8 * sample.size // sample.sizes.get("time", 1)


def _identity(path: Path) -> object:
    """Equal for as long as the file stays the same. One that has just changed may do so again under its stamp."""
    with suppress(OSError):  # the reader names the cause
        if (stat := path.stat()).st_ctime_ns < time.time_ns() - index.SETTLED_NS:
            return stat.st_ino, stat.st_ctime_ns, stat.st_size
    return object()


def _dated(kind: Kind, run: Run, query: Query) -> Kind:
    """The header's kind with the period and the gaps of the whole run."""
    if "time" not in kind.dims or run.period is None:
        return kind
    if not query.dates:
        kind = kind.but(period=run.period, gaps=tuple(run.gaps))
    return within(kind, query.period) if query.period else kind


def _refuse_unreadable(query: Query, catalog: Catalog, runs: list[Run], left_out: dict[str, str]) -> None:
    """An unreadable file has no records. Its name may still show that it belongs to what the plan asks for."""
    if not catalog.broken:
        return

    def series(path: str | Path) -> str:
        return re.sub(r"\d{4,}", "#", str(path))

    open_ended = {series(catalog.locate(f)): f.dataset for run in runs for f in run.files if not query.period}
    excluded = set(query.exclude)
    for path, cause in catalog.broken.items():
        words = set(re.split(r"[_./]", path))
        dataset = open_ended.get(series(path))
        if words & set(listed(query.variable)) and (not query.experiment or words & set(listed(query.experiment))):
            dataset = dataset or next(iter(words & left_out.keys() - excluded), None)
        if dataset:
            raise Declined(f"{cause} To go on without {dataset}, add --exclude {dataset}.")


def _damage(dataset: str, query: Query, catalog: Catalog) -> list[str]:
    """Why a dataset may have been excluded: its files that cannot be read, by their names alone."""
    wanted = [
        run
        for run in catalog.runs
        if run.first.dataset == dataset
        and run.first.variable in listed(query.variable)
        and run.first.experiment in (listed(query.experiment) or [run.first.experiment])
    ]
    broken = [cause for path, cause in catalog.broken.items() if dataset in re.split(r"[_./]", path)]
    return [
        re.sub(r"^/.*?([^/]+)(?=: | cannot| is a link)", r"\1", cause) for cause in broken + damaged(catalog, wanted)
    ]


def _environment(runs: list[Run]) -> str:
    extra = {file.env for run in runs for file in run.files} - {"core"}
    if len(extra) > 1:
        raise Declined("GRIB files and files on a map projection need an entry each under `data`.")
    return extra.pop() if extra else "core"


def _guessed(runs: list[Run]) -> list[Note]:
    text = "The CDS does not name the product in its NetCDF files. It was taken from their names and their grid."
    return [Note("note", text, run.first.dataset) for run in runs if run.first.accumulated and run.first.env == "core"]


def _passed_over(runs: list[Run], catalog: Catalog) -> list[Note]:
    """The other versions and grids of what is read."""
    chosen = {run.first[1:6]: run for run in runs}  # from the dataset to the frequency
    others: dict[str, set[str]] = {}
    for run in catalog.runs:
        if chosen.get(run.first[1:6], run) is not run and (label := f"{run.first.grid} {run.first.version}".strip()):
            others.setdefault(run.first.dataset, set()).add(label)
    return [
        Note("note", f"Other grids or versions were not read: {listing(sorted(each))}.", name)
        for name, each in others.items()
    ]


def _selects(node: Node, keys: dict[str, str]) -> bool:
    return all(keys.get(key) in listed(labels) for key, labels in node.where.items())


def _period_used(kind: Kind, uses: list[dict[str, Any]]) -> Period | None:
    """The span of all that is selected. Files outside it are no inputs."""
    if uses and all("period" in use for use in uses):
        with suppress(Declined):  # the selection itself reports it
            periods = [within(kind, use["period"], allow_gaps=False).period for use in uses]
            if spans := list(filter(None, periods)):
                return Period(min(span.start for span in spans), max(span.stop for span in spans))
    return kind.period


def _levels_used(kind: Kind, uses: list[dict[str, Any]]) -> list[float]:
    if all("level" in use for use in uses):
        with suppress(Declined):
            return sorted({kind.levels[level_index(kind, use["level"])] for use in uses})
    return []


def _cell_measure(run: Run, measures: list[Record]) -> list[Record]:
    """The model's file of cell areas, which may be filed under any experiment."""
    first = run.first
    name = "areacello" if first.table.startswith(("O", "SI")) else "areacella"
    own = [file for file in measures if (file.dataset, file.grid, file.variable) == (first.dataset, first.grid, name)]
    return sorted(own, key=lambda file: (file.experiment == first.experiment, file.version))[-1:]


def _set(entries: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in entries.items() if value}
