"""Which runs go through ESMValCore before they are read. Small ones share a job, as it takes seconds to import."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import xarray as xr
from pydantic import Field

from ...runtime.core import stores
from ...runtime.core.errors import Declined
from ...runtime.core.files import digest
from ...runtime.core.grids import inferred_edges, rectilinear_areas
from ...runtime.io.esmval import table
from ...runtime.io.readers import netcdf
from .source import Source, SourceItem

Fixes = Annotated[
    Literal["default", "all", "none"],
    Field(
        description="ESMValCore's fixes of CMIP6 files: by default those that change a number; `all` adds its checks"
    ),
]
BATCH_BYTES = 4 * 2**30
OWN_REPAIRS = {"given_units", "anomaly", "dates"}  # a fix on top of the plan's own would repair a fault twice
SCRIPT = """from earthmake.runtime.job import Job
from earthmake.runtime.io.esmval.fixing import fix_runs

job = Job(snakemake)
fix_runs(snakemake.params.runs, snakemake.output[0], snakemake.threads)
"""


Batch = dict[int, dict[str, Any]]  # the runs of one job, by the places of their items


def with_fixes(source: Source, fixes: str, tables: list[str], roots: dict[str, Path]) -> Source:
    """Have the items that need it read from fixed copies. `tables` has each item's CMOR table, or ""."""
    batches = _batches(source.items, fixes, tables, roots)
    if not batches:
        return source
    items = list(source.items)
    jobs: dict[str, dict[str, Any]] = {}
    for batch in batches:
        job = _name(list(batch.values()))
        jobs[job] = {}
        for place, run in batch.items():
            name = _name([run])
            jobs[job][name] = run
            item = items[place]
            files = item.files | {"paths": [("", f"work/fixed/{job}")], "originals": item.files["paths"]}
            items[place] = replace(item, reader="prepared", files=files, options=item.options | {"within": name})
    into_fixes = [(rule, "fix_runs") for rule, _ in source.flow]
    return replace(
        source,
        items=items,
        modules=[*source.modules, "rules/fixes.smk", "envs/esmvalcore.yaml"],
        emitted=source.emitted | {"scripts/fix_runs.py": SCRIPT},
        details=source.details | {"fixes": jobs, "flow": [*source.flow, *into_fixes, ("fix_runs", "")]},
    )


def _batches(items: list[SourceItem], fixes: str, tables: list[str], roots: dict[str, Path]) -> list[Batch]:
    """Share out the runs that need fixes among jobs of a bounded size."""
    batches: list[Batch] = []
    size = 0
    for place, (item, mip) in enumerate(zip(items, tables, strict=True)):
        if not _needs_fixes(item, mip, fixes, roots):
            continue
        if not batches or size + item.size > BATCH_BYTES:
            batches.append({})
            size = 0
        batches[-1][place] = {"facets": _facets(item, mip), "files": {"paths": item.files["paths"]}}
        size += item.size
    return batches


def _needs_fixes(item: SourceItem, mip: str, fixes: str, roots: dict[str, Path]) -> bool:
    is_cmip6_run = mip and "experiment" in item.keys and item.reader in ("netcdf", "prepared")
    if fixes == "none" or not is_cmip6_run:
        return False
    if fixes == "default":
        return _changes_a_number(item, mip, roots)
    if item.options.keys() & OWN_REPAIRS:
        raise Declined("`fixes: all` takes files as they were published, so it cannot go with `units` or the like.")
    return True


def _facets(item: SourceItem, mip: str) -> dict[str, str]:
    """Describe a run as ESMValCore looks up its fixes."""
    return {
        "project": "CMIP6",
        "dataset": item.keys["dataset"],
        "mip": mip,
        "short_name": item.options["variable"],
        "frequency": _frequency(mip, item.kind.frequency),
    }


def _name(runs: list[dict[str, Any]]) -> str:
    """Name a batch by its runs alone, so that two sources with the same ones share their copies."""
    label = re.sub(r"[^A-Za-z0-9-]+", "_", "{short_name} {dataset}".format(**runs[0]["facets"]))[:100]
    return f"{label}_{digest(json.dumps(runs))[:12]}"


def _changes_a_number(item: SourceItem, mip: str, roots: dict[str, Path]) -> bool:
    """Tell whether ESMValCore has a fix of a run's values, or of cell bounds that are indeed wrong in its files."""
    known = table("fixes").get(item.keys["dataset"], {})
    variable = item.options["variable"]
    # Means that someone made of the published files are no longer what the fixes were written for.
    as_published = item.kind.grid and ("time" in item.kind.dims or mip.endswith("fx"))
    if not as_published or item.options.keys() & OWN_REPAIRS:
        return False
    if variable in known.get("values", ()):
        return True
    if not {mip, variable} & set(known.get("bounds", ())):
        return False
    root, path = item.files["paths"][0]
    if not root:  # it is yet to be fetched
        return True
    named = {name: item.options[name] for name in ("variable", "stored_as", "frequency") if name in item.options}
    return _has_bad_edges(netcdf.load([str(stores.locate(roots[root], path))], False, header_only=True, **named))


def _frequency(mip: str, ours: str) -> str:
    """Name the frequency as CMOR does: 3hr or 6hr where we say hour."""
    hourly = re.search(r"\dhr", mip)
    return hourly[0] if hourly else ours or "fx"


def _has_bad_edges(grid: xr.DataArray) -> bool:
    """Tell whether cells leave gaps or overlap, so that edges halfway between the centres would change weights."""
    if not {"south", "west"} <= set(grid.coords):
        return False
    south, north, west, east = (grid[name].values for name in ("south", "north", "west", "east"))
    between_cells = np.append(south[1:] - north[:-1], west[1:] - east[:-1])
    if not (np.abs(between_cells) > 1e-3).any():
        return False
    lat = np.clip(inferred_edges(grid["lat"].values), -90, 90)
    lon = inferred_edges(grid["lon"].values)
    ratio = rectilinear_areas(lat[0], lat[1], *lon) / rectilinear_areas(south, north, west, east)
    return bool(np.ptp(ratio) > 1e-4)
