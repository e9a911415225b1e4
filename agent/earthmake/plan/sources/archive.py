"""A query's runs as a source: their kinds, from one header each grid, and what the reader needs."""

from contextlib import suppress
from typing import Any

from ...catalog import Record, Run
from ...runtime.errors import Declined
from ...runtime.kinds import Kind, kind_of
from ...runtime.ops.selection import level_index, within
from ...runtime.periods import MONTH, Period
from ...runtime.readers import netcdf
from ...site.folders import check_carriable
from ..graph import Node
from ..schema import listed
from .query import Query, choose_runs
from .source import Form, Request, Source, SourceItem

STEPS_A_MONTH = {"yr": 1 / 12, "season": 1 / 3, "mon": 1, "day": 31, "hour": 744, "irregular": 62}


def resolve(query: Query, request: Request) -> Source:
    catalog, selections = request.catalog, request.selections
    runs, left_out = choose_runs(query, catalog)
    measures = [run.first for run in catalog.runs if run.first.variable in ("areacella", "areacello")]
    headers: dict[tuple[str, ...], tuple[Kind, int]] = {}
    items = []
    for run in runs:
        first = run.first
        keys = {"dataset": first.dataset, "experiment": first.experiment, "member": first.member}
        options: dict[str, Any] = {
            "variable": first.variable,
            "stored_as": first.stored_as,
            "frequency": first.frequency,
            "given_units": query.units,
            "anomaly": query.anomaly or first.anomaly,
        }
        # Runs of one model share their grid and levels, unless their files had to be opened to be known.
        header = (
            first.dataset,
            first.variable,
            first.frequency,
            first.table,
            first.grid,
            first.stored_as and first.path,
        )
        if header not in headers:
            sample = netcdf.load([str(catalog.locate(first))], False, header_only=True, **options)
            headers[header] = kind_of(sample), 8 * sample.size // sample.sizes.get("time", 1)
        kind, size = headers[header]
        kind = _dated(kind, run, query)
        uses = [node.parameters for node in selections if _selects(node, keys | {"variable": first.variable})]
        files, period = list(run.files), _period_used(kind, uses)
        if "time" in kind.dims and period:
            files = [file for file in files if file.period and file.period.overlaps(period)]
            options["period"] = str(period) if period != run.period else ""
            size = int(size * max((period.stop - period.start) / MONTH * STEPS_A_MONTH[kind.frequency], 1))
        if levels := _levels_used(kind, uses):
            options["levels"], size = levels, size * len(levels) // len(kind.levels)
        inputs = {"paths": files, "areas": _cell_measure(run, measures) if kind.grid else []}
        for file in (file for records in inputs.values() for file in records):
            check_carriable(catalog.locate(file), "an input file", "{}")
        shown = keys | {"variable": first.variable, "frequency": first.frequency, "period": str(period or "no dates")}
        shown |= {"grid": first.grid, "version": first.version, "files": str(len(files))}
        keys["variable"] = first.variable if len(listed(query.variable)) > 1 else ""
        located = {role: [(file.root, file.path) for file in records] for role, records in inputs.items()}
        items.append(SourceItem(_set(keys), kind, "netcdf", _set(located), _set(options), size, _set(shown)))
    return Source(items, left_out)


FORM = Form("", Query, resolve)


def _dated(kind: Kind, run: Run, query: Query) -> Kind:
    """The header's kind with the period and the gaps of the whole run."""
    if "time" not in kind.dims or run.period is None:
        return kind
    kind = kind.but(period=run.period, gaps=tuple(sorted({*run.gaps, *(kind.gaps if run.first.stored_as else ())})))
    return within(kind, query.period) if query.period else kind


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
