"""Downloads that are neither finished nor agreed to."""

import shutil
from pathlib import Path

from ...bundle import read_manifest
from ...bundle.folder import read_config
from ...runtime.core.errors import listing
from ...runtime.io.fetching import entries
from ...runtime.io.fetching.ledger import Entry, readable
from . import Cost

SERVICES = {"esgf": "ESGF", "cds": "the Climate Data Store", "https": "the web"}


def pending(bundle: Path) -> list[Cost]:
    downloads = entries(read_manifest(bundle), read_config(bundle), bundle)
    unfinished = [entry for entry in downloads.values() if not entry.files]
    for entry in unfinished:  # Snakemake would take a folder of links to deleted files as done
        shutil.rmtree(bundle / "work" / "fetched" / "esgf" / entry.name, ignore_errors=True)
    return costs_of(unfinished)


def costs_of(unfinished: list[Entry]) -> list[Cost]:
    """Sum up for each service the downloads that are not agreed to."""
    costs = []
    for service in SERVICES:
        group = [entry for entry in unfinished if entry.download["service"] == service and not entry.is_agreed]
        if group:
            costs.append(_cost(group))
    return costs


def _cost(group: list[Entry]) -> Cost:
    def agree() -> None:
        for entry in group:
            entry.agree()

    size = readable(sum(entry.size for entry in group))
    if any(entry.is_estimate for entry in group):
        size = f"an estimated {size}"
    service = SERVICES[group[0].download["service"]]
    labels = [entry.download["label"] for entry in group]
    return Cost(f"This downloads {size} from {service} into {group[0].store}: {listing(labels, 6)}.", agree)
