"""One run from ESGF, with the model's cell areas and land fractions.

intake-esgf's own download passes over a file that fails, and reads each file into memory to verify it. It is not used.
"""

from pathlib import Path
from typing import Any

from ...core.errors import Declined, listing
from ...core.periods import Period, cover, period_in_name
from .esgf_index import Files, Index, Row
from .https import download
from .ledger import Entry

FIXED_FIELDS = ("areacella", "areacello", "sftlf")


class NotCovered(Declined):
    """No version of a run holds the whole period."""


def retrieve(request: dict[str, Any], entry: Entry, config: dict[str, Any]) -> list[Path]:
    """Download the files of a run that its period needs, and list them."""
    index = Index(request.get("project", "CMIP6"), config)
    facets, label = request["facets"], entry.download["label"]
    rows = index.search(facets)
    if not rows:
        others = index.search({name: value for name, value in facets.items() if name != index.member_facet})
        members = sorted({row[index.member_facet] for row in others})
        hint = f"Its members are {listing(members)}." if members else "Check the names and the `table`."
        raise Declined(f"ESGF has no {label}. {hint}")
    run, files = choose_files(index, rows, request["period"], label)
    files |= fixed_fields(index, run)
    entry.confirm(total_size(files))
    for path, file in files.items():
        download(file["urls"], entry.store / "esgf" / path, entry.store, index.wait, file["size"], file["checksum"])
    return [entry.store / "esgf" / path for path in files]


def choose_files(index: Index, rows: list[Row], period: str, label: str) -> tuple[Row, Files]:
    """Find the newest version that covers the period, and its files for it. An empty period is the whole run."""
    versions = []
    covered: list[Period] = []
    extents = []
    for copies in _versions(rows):
        files = index.files(copies)
        if spans := _periods_in_names(files):
            versions.append((copies[0], files, spans))
            covered += spans.values()
            extents.append(Period(min(spans.values()).start, max(spans.values()).stop))
    if not versions:
        raise NotCovered(f"ESGF lists no files of {label}.")
    # The newest version may hold only the last years, so open ends are those of the longest.
    whole = max(extents, key=lambda extent: extent.stop - extent.start)
    wanted = Period.parse(period).closed_by(whole) if period else whole
    for run, files, spans in versions:
        if cover(list(spans.values()), wanted):
            return run, {path: files[path] for path, span in spans.items() if span.overlaps(wanted)}
    raise NotCovered(f"ESGF's files of {label} do not cover {wanted}. They cover {listing(covered, 6)}.")


def _periods_in_names(files: Files) -> dict[Path, Period]:
    periods = {}
    for path in sorted(files):
        if period := period_in_name(path.stem.rpartition("_")[2]):
            periods[path] = period
    return periods


def fixed_fields(index: Index, run: Row) -> Files:
    """Find the fields that belong to a run's grid. Models file them under any experiment and member, or not at all."""
    table, branding = run.get("table_id", ""), run.get("variable_branding_suffix", "")
    is_on_ocean_grid = table.startswith(("O", "SI")) or branding.endswith(("sea", "si"))
    names = ["areacello"] if is_on_ocean_grid else ["areacella", "sftlf"]
    rows = index.search({"source_id": run["source_id"], "grid_label": run["grid_label"], "variable_id": names})
    files: Files = {}
    for name in names:
        published = [row for row in rows if row["variable_id"] == name]
        of_experiment = [row for row in published if row["experiment_id"] == run["experiment_id"]]
        if published:
            files |= index.files(_versions(of_experiment or published)[0])
    return files


def total_size(files: Files) -> int:
    return sum(file["size"] for file in files.values())


def _versions(rows: list[Row]) -> list[list[Row]]:
    """Group copies by version: the native grid first, then the newest. Indices differ on which is the latest."""
    versions: dict[str, list[Row]] = {}
    for row in rows:
        versions.setdefault(row["id"].partition("|")[0], []).append(row)

    def preference(name: str) -> tuple[bool, str, str]:
        return versions[name][0]["grid_label"] == "gn", name.rpartition(".")[2], name

    return [versions[name] for name in sorted(versions, key=preference, reverse=True)]
