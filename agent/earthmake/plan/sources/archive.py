"""A query's runs as a source: their kinds, from one header each grid, and what the reader needs."""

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
    whole = request.catalog.current([*listed(query.variable), *MEASURES])
    catalog = as_supplied(query, whole)
    runs, left_out = choose_runs(query, catalog, partial(periods_needed, request))
    refuse_unreadable(query, catalog, runs, left_out)
    measures = [run.first for run in whole.runs if run.first.variable in MEASURES]
    maker = _ItemMaker(
        query, catalog, request.selections, measures, is_set_against_control(request), needs_land(request)
    )
    items = [with_wind_turned(maker.item(run), run, whole, maker.item) for run in runs]
    for name, reason in left_out.items():
        if reason == EXCLUDED and (damage := damage_of(name, query, catalog)):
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
        options = _set(_options(query, run, self.catalog))
        read, header, size = self._header(run, options)
        kind = _dated(header, run, query)
        keys = {"dataset": first.dataset, "experiment": first.experiment, "member": first.member}
        keys |= {"station": station_of(first).label if first.station else "", "variable": first.variable}
        uses = [node.parameters for node in self.selections if _selects(node, keys)]
        files, period = list(run.files), _period_used(kind, uses)
        if levels := _levels_used(kind, uses):
            options["levels"], size = levels, size * len(levels) // len(kind.levels)
        if "time" in kind.dims and period:
            is_asked_for = bool(query.period) or period != kind.period
            if is_asked_for and read is run and not first.stored_as:
                check_first_file(run, header, self.catalog, period)
            files = _files_for(run, period, closing=bool(options.get("accumulated")))
            check_overlaps(files, self.catalog, options, period)
            options |= _period_options(files, period, is_asked_for)
            if self.needs_start and run.period:
                options["run_start"] = str(-(-run.period.start // YEAR))
            size = int(size * steps_in(period, kind.frequency))
        inputs = {"paths": files, "areas": _cell_measure(run, self.measures) if kind.grid else []}
        if self.needs_land and kind.grid:
            inputs["land"] = _fixed_field(run, self.measures, "sftlf")
        located = {role: [(file.root, file.path) for file in records] for role, records in inputs.items()}
        shown = keys | _shown(run, kind, period, files)
        if len(listed(query.variable)) == 1:
            del keys["variable"]
        return SourceItem(_set(keys), kind, first.reader, _set(located), _set(options), size, _set(shown))

    def _header(self, run: Run, options: dict[str, Any]) -> tuple[Run, Kind, int]:
        """Give the header that stands for this run, with the run from which it was read."""
        # Runs of one model share their grid and levels, unless their files had to be opened to be known.
        first = run.first
        key = (first.dataset, first.variable, first.frequency, first.table, first.grid, first.stored_as and run)
        if key not in self.headers:
            self.headers[key] = (run, *header_of(run, self.catalog, options))
        return self.headers[key]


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
    own = first.variable in catalog.own_variables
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
        "entry": variables.extended(catalog.own_variables)[first.variable] if own else None,
    }


def _dated(kind: Kind, run: Run, query: Query) -> Kind:
    """Give the header's kind the period and the gaps of the whole run."""
    if "time" not in kind.dims or run.period is None:
        return kind
    if not query.dates:
        kind = kind.but(period=run.period, gaps=tuple(run.gaps))
    return within(kind, query.period) if query.period else kind


def _environment(runs: list[Run]) -> str:
    extra = {file.env for run in runs for file in run.files} - {"core"}
    if len(extra) > 1:
        raise Declined(
            f"These files are read in different environments ({listing(sorted(extra))}), as GRIB files and files on a "
            "map projection are. Give each kind an entry of its own under `data`."
        )
    return extra.pop() if extra else "core"


def _inferred_products(runs: list[Run]) -> list[Note]:
    text = "The CDS does not name the product in its NetCDF files. It was taken from their names, history and grid."
    inferred = [run.first for run in runs if run.first.accumulated.startswith("era5") and run.first.reader == "netcdf"]
    return [Note("note", text, first.dataset) for first in inferred]


def _passed_over(runs: list[Run], catalog: Catalog) -> list[Note]:
    """Name the other versions and grids of what is read."""
    chosen = {(run.first[1:6], run.first.station): run for run in runs}  # from the dataset to the frequency
    others: dict[str, set[str]] = {}
    for run in catalog.runs:
        is_read = chosen.get((run.first[1:6], run.first.station), run) is run
        if not is_read and (label := f"{run.first.grid} {run.first.version}".strip()):
            others.setdefault(run.first.dataset, set()).add(label)
    return [
        Note("note", f"Other grids or versions were not read: {listing(sorted(each))}.", name)
        for name, each in others.items()
    ]


def _selects(node: Node, keys: dict[str, str]) -> bool:
    return all(with_parts(keys).get(key) in listed(labels) for key, labels in node.where.items())


def _period_used(kind: Kind, uses: list[dict[str, Any]]) -> Period | None:
    """Find the span of all that is selected. Files outside it are no inputs."""
    if uses and all("period" in use for use in uses):
        with suppress(Declined):  # the selection itself reports it
            periods = [within(kind, use["period"]).period for use in uses]
            if spans := list(filter(None, periods)):
                return Period(min(span.start for span in spans), max(span.stop for span in spans))
    return kind.period


def _levels_used(kind: Kind, uses: list[dict[str, Any]]) -> list[float]:
    if all("level" in use for use in uses):
        with suppress(Declined):
            return sorted({kind.levels[level_index(kind, use["level"])] for use in uses})
    return []


def _cell_measure(run: Run, measures: list[Record]) -> list[Record]:
    first = run.first
    name = "areacello" if first.table.startswith(("O", "SI")) or first.table.endswith("-sea") else "areacella"
    return _fixed_field(run, measures, name)


def _fixed_field(run: Run, measures: list[Record], name: str) -> list[Record]:
    """Find the model's file of cell areas or land fractions, which may be filed under any experiment."""
    first = run.first
    own = [file for file in measures if (file.dataset, file.grid, file.variable) == (first.dataset, first.grid, name)]
    own = [file for file in own if file.reader in ("netcdf", first.reader) and file.env in ("core", first.env)]
    return sorted(own, key=lambda file: (file.experiment == first.experiment, file.version))[-1:]


def _set(entries: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in entries.items() if value}
