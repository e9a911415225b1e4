"""The data as a model is shown them: each variable with its units, dimensions, grid and runs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

from ..catalog import Catalog
from ..catalog.summary import summarise
from ..hooks import every_pack
from ..plan.checker import foresee
from ..plan.editing import plan_text
from ..runtime.core import variables
from ..runtime.core.errors import Declined, listing
from ..runtime.core.kinds import Kind

Row = dict[str, Any]
MAX_HEADERS = 24  # files that are opened for one listing


def describe_catalog(catalog: Catalog, words: str = "", room: int = 11_000) -> str:
    """List the data in about `room` characters. `words` keep the runs that have them all, and name their members."""
    wanted = re.findall(r"[\w-]+", words.lower())
    groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in summarise(catalog):
        text = f"{_title(row['variable'])} {row['experiment'] or 'observations'} {row['frequency']} {row['dataset']}"
        if all(word in text.lower() for word in wanted):
            groups[row["variable"], row["frequency"]].append(row)

    lines = []
    for pack in every_pack():
        lines += [f"- {line}" for line in pack.describe_data(catalog, words)]
    entries = _with_runs(groups, catalog, name_members=bool(wanted))
    if len("\n".join(entries)) > room:
        entries = _in_brief(groups)
    text = "\n".join([*lines, *entries])
    if len(text) > room:
        return text[:room].rpartition("\n")[0] + "\n- ... and more, which you can look up"
    return text


def _with_runs(groups: dict[tuple[str, str], list[Row]], catalog: Catalog, name_members: bool) -> list[str]:
    lines = []
    for place, ((variable, frequency), rows) in enumerate(sorted(groups.items())):
        lines.append(f"- {_title(variable)}, {frequency or 'no time axis'}")
        if place < MAX_HEADERS:
            lines += _layouts(rows, catalog, max(MAX_HEADERS // len(groups), 1))
        previous = ""
        for experiment in sorted({row["experiment"] for row in rows}):
            of_experiment = [row for row in rows if row["experiment"] == experiment]
            runs, previous = _runs(of_experiment, name_members, previous)
            lines.append(f"  {experiment or 'observations'}: {runs}")
    return lines


def _runs(rows: Sequence[Row], name_members: bool, previous: str) -> tuple[str, str]:
    """Describe one experiment's runs by period. Also give the last list of names, which the next need not repeat."""
    by_period = defaultdict(list)
    for row in rows:
        gaps = f" with gaps {listing(row['gaps'], 3)}" if row["gaps"] else ""
        name = row["dataset"]
        if name_members and row["members"]:
            name += f" ({listing(row['members'], 40)})"
        elif len(row["members"]) > 1:
            name += f" ({len(row['members'])} members)"
        by_period[f"{row['period'] or 'no dates'}{gaps}"].append(name)
    parts = []
    for period, datasets in by_period.items():
        names = listing(datasets, 80)
        if names == previous and len(datasets) > 1:
            parts.append(f"{period} the same datasets")
        else:
            parts.append(f"{period} {names}")
        previous = names
    return "; ".join(parts), previous


def _in_brief(groups: dict[tuple[str, str], list[Row]]) -> list[str]:
    """Name the variables, experiments and datasets of an archive that is too large to list by run."""
    every = list(chain.from_iterable(groups.values()))
    models = dict.fromkeys(row["dataset"] for row in every if row["experiment"])
    observed = dict.fromkeys(row["dataset"] for row in every if not row["experiment"])
    lines = [
        "Too many runs to list: look up `data` for the periods, members and grids of those that you need.",
        f"Models: {listing(models, 80) or 'none'}",
        f"Observations: {listing(observed, 40) or 'none'}",
    ]
    for (variable, frequency), rows in sorted(groups.items()):
        experiments = listing(sorted({row["experiment"] or "observations" for row in rows}), 20)
        datasets = {row["dataset"] for row in rows}
        lines.append(f"- {variable}, {frequency}, {len(datasets)} datasets: {experiments}")
    return lines


def _title(variable: str) -> str:
    known = variables.table().get(variable)
    return f"{variable} ({known['name']})" if known else variable


def _layouts(rows: Sequence[Row], catalog: Catalog, count: int) -> list[str]:
    """Describe the files of a few datasets, observations first, as the checker reads their headers."""
    by_dataset = {row["dataset"]: row for row in sorted(rows, key=lambda row: bool(row["experiment"]))}
    datasets = defaultdict(list)
    for row in list(by_dataset.values())[: min(count, 4)]:
        query = {key: row[key] for key in ("variable", "dataset", "experiment", "frequency") if row[key]}
        plan = plan_text({"format": 1, "question": "What is it?", "data": {"runs": query}})
        try:
            items = foresee(plan, catalog, "runs").items
        except Declined:  # a plan that reads it is told why
            continue
        if items:
            datasets[describe_layout(items[0].data)].append(row["dataset"])
    if len(datasets) == 1:
        ((layout, names),) = datasets.items()
        if len(by_dataset) == 1 or len(names) > 1:  # it is then taken to be that of all
            return [f"  {layout}"]
    return [f"  {layout} in {listing(names)}" for layout, names in datasets.items()]


def describe_layout(kind: Kind) -> str:
    """Give an item's units, dimensions, extent, resolution and levels."""
    units = f"{kind.units}, anomalies" if kind.difference else str(kind.units)
    parts = [units, " x ".join(sorted(kind.dims)) or "one number"]
    if kind.grid:
        parts.append(str(kind.grid))
        if {"lat", "lon"} <= kind.dims:
            box = kind.grid.box
            rows, columns = kind.grid.shape
            parts.append(f"about {(box.north - box.south) / rows:.2g}° x {(box.east - box.west) / columns:.2g}°")
    elif kind.place:
        parts.append(f"no grid ({kind.place})")
    else:
        parts.append("no grid")
    if kind.levels:
        parts.append(f"{len(kind.levels)} levels from {kind.levels[0]:g} to {kind.levels[-1]:g} {kind.level_units}")
    return "; ".join(parts)
