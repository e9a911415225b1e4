"""A query's runs as a source: their kinds, from one header each grid, and what the reader needs."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ...catalog import Catalog, Record, Run
from ...catalog.stations import station_of
from ...runtime.core import variables
from ...runtime.core.errors import Declined, listing
from ...runtime.core.kinds import Kind
from ...runtime.core.notes import Note
from ...runtime.core.periods import DAY, YEAR, Period
from ...runtime.core.sampling import within
from ...runtime.core.value import with_parts
from ...runtime.io.readers.netcdf import simplest_reader
from ...runtime.io.readers.table import has_ended
from ...runtime.job.together import span
from ...runtime.ops.resolved.selection import level_index
from ..graph import Node
from ..schema import listed
from .choice import choose_runs
from .fixes import with_fixes
from .headers import check_first_file, check_overlaps, credits_of, damage_of, header_of, refuse_unreadable
from .needs import is_set_against_control, needs_land, periods_needed
from .query import EXCLUDED, Query
from .source import Form, Request, Source, SourceItem, steps_in
from .supplied import as_supplied
from .winds import with_wind_turned

MEASURES = ("areacella", "areacello", "sftlf")


def resolve(query: Query, request: Request) -> Source:
    """Choose a query's runs from the catalog, and describe each as an item that a job can read."""
    whole = request.catalog.current([*listed(query.variable), *MEASURES])
    catalog = as_supplied(query, whole)
    runs, left_out = choose_runs(query, catalog, partial(periods_needed, request))
    refuse_unreadable(query, catalog, runs, left_out)
    measures = [run.first for run in whole.runs if run.first.variable in MEASURES]
    maker = _ItemMaker(
        query, catalog, request.selections, measures, is_set_against_control(request), needs_land(request)
    )
    items = [with_wind_turned(maker.item(run), run, whole, maker.item) for run in runs]
    for name, reason in left_out.items():  # the report should say why, where the plan does not
        damage = damage_of(name, query, catalog) if reason == EXCLUDED else []
        if damage:
            left_out[name] = " ".join([f"{EXCLUDED}.", *damage[:3]]).removesuffix(".")
    source = Source(items, left_out, _environment(runs), _passed_over(runs, catalog) + _inferred_products(runs))
    source.details["credits"] = credits_of(runs, catalog)
    source = with_fixes(source, query.fixes, [run.first.cmor_table for run in runs], catalog.roots)
    for place, item in enumerate(source.items):
        if item.reader == "netcdf":  # the bundle carries the reader that is named here
            source.items[place] = replace(item, reader=simplest_reader(item.kind, item.files, item.options))
    return source


FORM = Form("", Query, resolve)


@dataclass
class _ItemMaker:
    """Makes the items of one query, and reads each header once."""

    query: Query
    catalog: Catalog
    selections: list[Node]
    measures: list[Record]
    needs_start: bool
    needs_land: bool
    headers: dict[tuple[object, ...], tuple[Run, Kind, int]] = field(default_factory=dict)

    def item(self, run: Run) -> SourceItem:
        """Narrow a run to the files, period and levels that the plan uses."""
        first = run.first
        query = self.query.model_copy(update=dict(first.stated or {}))
        options = _without_empty(_options(query, run, self.catalog))
        header_run, header, size = self._header(run, options)
        kind = _dated(header, run, query)
        keys = _keys_of(first)
        uses = [node.parameters for node in self.selections if _selects(node, keys)]

        levels = _levels_used(kind, uses)
        if levels:
            options["levels"] = levels
            size = size * len(levels) // len(kind.levels)

        files = list(run.files)
        period = _period_used(kind, uses)
        if "time" in kind.dims and period:
            is_asked_for = bool(query.period) or period != kind.period
            if is_asked_for and header_run is run and not first.stored_as:
                check_first_file(run, header, self.catalog, period)
            files = _files_for(run, period, closing=bool(options.get("accumulated")))
            check_overlaps(files, self.catalog, options, period)
            options |= _period_options(files, period, is_asked_for)
            if self.needs_start and run.period:
                options["run_start"] = str(math.ceil(run.period.start / YEAR))
            size = int(size * steps_in(period, kind.frequency))

        shown = _without_empty(keys | _shown(run, kind, period, files))
        if len(listed(query.variable)) == 1:
            del keys["variable"]
        inputs = self._inputs(run, kind, files)
        return SourceItem(_without_empty(keys), kind, first.reader, inputs, _without_empty(options), size, shown)

    def _inputs(self, run: Run, kind: Kind, files: list[Record]) -> dict[str, list[tuple[str, str]]]:
        """Locate the files that the reader takes: the run's own, and its model's cell areas and land fraction."""
        records = {"paths": files}
        if kind.grid:
            records["areas"] = _cell_measure(run, self.measures)
            if self.needs_land:
                records["land"] = _fixed_field(run, self.measures, "sftlf")
        located = {}
        for role, of_role in records.items():
            if of_role:
                located[role] = [(file.root, file.path) for file in of_role]
        return located

    def _header(self, run: Run, options: dict[str, Any]) -> tuple[Run, Kind, int]:
        """Give the header that stands for this run, with the run from which it was read."""
        # Runs of one model share their grid and levels, unless their files had to be opened to be known.
        first = run.first
        key = (first.dataset, first.variable, first.frequency, first.table, first.grid, first.stored_as and run)
        if key not in self.headers:
            self.headers[key] = (run, *header_of(run, self.catalog, options))
        return self.headers[key]


def _keys_of(record: Record) -> dict[str, str]:
    return {
        "dataset": record.dataset,
        "experiment": record.experiment,
        "member": record.member,
        "station": station_of(record).label if record.station else "",
        "variable": record.variable,
    }


def _files_for(run: Run, period: Period, closing: bool) -> list[Record]:
    """List the files that a period needs. An amount that is stamped at its end may be `closing` it from the next."""
    reach = period
    if closing and run.first.frequency in ("hour", "day"):
        reach = Period(period.start, period.stop + DAY)
    return [file for file in run.files if file.period and file.period.overlaps(reach)]


def _period_options(files: list[Record], period: Period, required: bool) -> dict[str, Any]:
    """Give the reader the period, with what unopened files' names promise of it, so that it can hold them to that."""
    named = Run(tuple(files)).period
    if named is None or files[0].stored_as:
        return {"period": str(period)}
    promised = Period(max(named.start, period.start), min(named.stop, period.stop))
    return {"period": str(period), "named_period": str(promised), "required": required}


def _shown(run: Run, kind: Kind, period: Period | None, files: list[Record]) -> dict[str, str]:
    """Make a run's row in the report's table of data, but for its keys."""
    first = run.first
    shown = {"frequency": kind.frequency or first.frequency, "period": str(period or "no dates")}
    grid = station_of(first).position if first.station else first.grid
    return shown | {"grid": grid, "version": first.version, "files": str(len(files))}


def _options(query: Query, run: Run, catalog: Catalog) -> dict[str, Any]:
    """Make the reader's arguments. A user's entry in the table of variables goes with them into the bundle."""
    first = run.first
    for file in run.files:
        if (file.stored_as, file.sign) != (first.stored_as, first.sign):
            both = " and ".join(str(catalog.locate(each)) for each in (first, file))
            raise Declined(f"{both} hold {first.variable} under different names. Name one set of files with `file`.")
    is_users_variable = first.variable in catalog.own_variables
    return {
        "variable": first.variable,
        "stored_as": first.stored_as,
        "row": first.row,
        "station": list(first.stations[0]) if first.station else None,
        "frequency": first.frequency,
        "given_units": query.units or first.units,
        "anomaly": query.anomaly or first.anomaly,
        "sign": first.sign if first.sign < 0 else None,
        "accumulated": query.accumulated or first.accumulated,
        "dates": query.dates,
        "missing": query.missing,
        "pick": query.pick,
        "ended": first.reader == "table" and all(has_ended(catalog.locate(file)) for file in run.files),
        "entry": variables.extended(catalog.own_variables)[first.variable] if is_users_variable else None,
    }


def _dated(kind: Kind, run: Run, query: Query) -> Kind:
    """Give the header's kind the period and the gaps of the whole run."""
    if "time" not in kind.dims or run.period is None:
        return kind
    if not query.dates:
        kind = kind.but(period=run.period, gaps=tuple(run.gaps))
    return within(kind, query.period) if query.period else kind


def _environment(runs: list[Run]) -> str:
    """Choose the conda environment of the job that reads these runs."""
    extra: set[str] = set()
    for run in runs:
        extra.update(file.env for file in run.files if file.env != "core")
    if len(extra) > 1:
        raise Declined(
            f"These files are read in different environments ({listing(sorted(extra))}), as GRIB files and files on a "
            "map projection are. Give each kind an entry of its own under `data`."
        )
    return extra.pop() if extra else "core"


def _inferred_products(runs: list[Run]) -> list[Note]:
    text = "The CDS does not name the product in its NetCDF files. It was taken from their names, history and grid."
    notes = []
    for run in runs:
        if run.first.accumulated.startswith("era5") and run.first.reader == "netcdf":
            notes.append(Note("note", text, run.first.dataset))
    return notes


def _passed_over(runs: list[Run], catalog: Catalog) -> list[Note]:
    """Name the other versions and grids of what is read."""
    chosen = {_series_of(run.first): run for run in runs}
    others: dict[str, set[str]] = {}
    for run in catalog.runs:
        is_passed_over = chosen.get(_series_of(run.first), run) is not run
        label = f"{run.first.grid} {run.first.version}".strip()
        if is_passed_over and label:
            others.setdefault(run.first.dataset, set()).add(label)
    notes = []
    for dataset, labels in others.items():
        notes.append(Note("note", f"Other grids or versions were not read: {listing(sorted(labels))}.", dataset))
    return notes


def _series_of(record: Record) -> tuple[str, ...]:
    """Identify a run but for its table, grid and version."""
    return record.dataset, record.variable, record.experiment, record.member, record.frequency, record.station


def _selects(node: Node, keys: dict[str, str]) -> bool:
    """Tell whether a `select` keeps the item with these keys."""
    labels = with_parts(keys)
    return all(labels.get(key) in listed(wanted) for key, wanted in node.where.items())


def _period_used(kind: Kind, uses: list[dict[str, Any]]) -> Period | None:
    """Find the span of all that is selected. Files outside it are no inputs."""
    if uses and all("period" in use for use in uses):
        with suppress(Declined):  # the selection itself reports it
            periods = [within(kind, use["period"]).period for use in uses]
            return span(periods) or kind.period
    return kind.period


def _levels_used(kind: Kind, uses: list[dict[str, Any]]) -> list[float]:
    """List the levels that are selected. None are listed if a step uses them all."""
    if all("level" in use for use in uses):
        with suppress(Declined):  # the selection itself reports it
            return sorted({kind.levels[level_index(kind, use["level"])] for use in uses})
    return []


def _cell_measure(run: Run, measures: list[Record]) -> list[Record]:
    """Find the file of a run's cell areas. CMIP's tables of the ocean and of sea ice are on the ocean's grid."""
    table = run.first.table
    is_ocean = table.startswith(("O", "SI")) or table.endswith("-sea")
    return _fixed_field(run, measures, "areacello" if is_ocean else "areacella")


def _fixed_field(run: Run, measures: list[Record], name: str) -> list[Record]:
    """Find the model's file of cell areas or land fractions, which may be filed under any experiment."""
    first = run.first
    candidates = []
    for file in measures:
        is_of_grid = (file.dataset, file.grid, file.variable) == (first.dataset, first.grid, name)
        is_readable = file.reader in ("netcdf", first.reader) and file.env in ("core", first.env)  # by the same job
        if is_of_grid and is_readable:
            candidates.append(file)
    candidates.sort(key=lambda file: (file.experiment == first.experiment, file.version))
    return candidates[-1:]


def _without_empty(entries: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in entries.items() if value}
