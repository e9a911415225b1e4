"""Data that are not at hand: search ESGF, show the size and download, each once the user has agreed."""

import logging
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..config import yamlfile
from ..config.settings import Settings
from ..plan.editing import edit_plan
from ..plan.sources.downloads import Download, site_config
from ..plan.sources.fetched import Fetched, Needed
from ..runner.costs import Approve, agree_to_all
from ..runner.costs.downloads import costs_of
from ..runner.services import run_task
from ..runtime.core.errors import Declined, Failed, listing
from ..runtime.core.files import digest
from ..runtime.io.fetching import link
from ..runtime.io.fetching.ledger import Entry

log = logging.getLogger(__name__)
HOW_TO_AGREE = "To agree, run `earthmake ask` or `compile` at a terminal, or set `esgf_index` and add --yes."


def acquire(needs: list[Needed], settings: Settings, approve: Approve | None) -> Path:
    """Fetch what a question needs, and give a folder of links to just these files."""
    _agree_to_search([need for need in needs if need.fetch != "ERA5"], settings, approve)
    downloads = {}
    for need in needs:
        for download in _downloads_for(need, settings):
            downloads[download.name] = download.record()
    config = site_config(settings)
    store = Path(config["downloads"])
    entries = [Entry(store, name, download) for name, download in downloads.items()]
    _download([entry for entry in entries if not entry.files], config, approve)

    # Other questions' downloads stay out of it, or "all models" would depend on what was asked before.
    folder = store / "sets" / digest(" ".join(sorted(downloads)))[:12] / "fetched"
    for entry in entries:
        for file in entry.files:
            link(folder / file.relative_to(store), file)
    log.info("The data are in %s. Give that to --data for further questions.", folder)
    return folder


def with_runs_named(text: str, settings: Settings, approve: Approve | None) -> str:
    """Write into a plan the models and members that its `all` and `first` stand for on ESGF."""
    open_entries = {}
    document = yamlfile.parse(text).data
    try:
        for name, entry in document["data"].items():
            if "fetch" not in entry:
                continue
            wanted = Fetched.model_validate(entry)
            if wanted.needs_search():
                open_entries[name] = wanted
        assumptions = list(document.get("assumptions") or [])
    except (AttributeError, LookupError, TypeError, ValidationError, Declined):  # the checker says it with its line
        return text
    _agree_to_search(list(open_entries.values()), settings, approve)
    changes: dict[Any, Any] = {}
    for name, wanted in open_entries.items():
        runs, left_out = _search(wanted, settings)
        changes["data", name, "dataset"] = list(runs)
        changes["data", name, "member"] = {dataset: list(members) for dataset, members in runs.items()}
        assumptions += [f"The runs of {name} are those that ESGF had on {date.today()}.", *left_out]
        changes["assumptions",] = assumptions
    return edit_plan(text, changes)


def _agree_to_search(needs: Sequence[Fetched], settings: Settings, approve: Approve | None) -> None:
    """Ask before a search. --yes agrees only to an index that the user has named, as one may forget --data."""
    if not needs:
        return
    wanted = []
    for need in needs:
        wanted += [f"{need.fetch} {part.experiment} {part.variable}" for part in need.parts()]
    offer = f"{settings.esgf_index or 'ESGF'} can be searched for {listing(dict.fromkeys(wanted))}."
    is_unseen = approve is agree_to_all and not settings.esgf_index
    if is_unseen or not (approve and approve(f"{offer} The size is shown before any download.")):
        raise Declined(f"{offer} Nothing was searched. {HOW_TO_AGREE}")


def _search(wanted: Fetched, settings: Settings) -> tuple[dict[str, dict[str, list[int]]], list[str]]:
    """Give the sizes of each part by model and member, and a sentence on each model that is left out."""
    parts = []
    for part in wanted.parts():
        label = f"{part.experiment} {part.table} {part.variable}"
        parts.append({"facets": part.facets, "period": part.period, "label": label})
    config = site_config(settings)
    found = run_task("find_runs", config=config, project=wanted.fetch, parts=parts, members=wanted.members())
    left_out = [f"{dataset} is left out. {reason}" for dataset, reason in found["left_out"].items()]
    log.info("\n".join([f"Found on ESGF: {listing(found['runs'], 100)}.", *left_out]))
    return found["runs"], left_out


def _downloads_for(need: Needed, settings: Settings) -> list[Download]:
    if need.fetch == "ERA5":
        return need.era5_downloads()
    runs, _ = _search(need, settings)
    downloads = []
    for dataset, members in runs.items():
        for member, sizes in members.items():
            for part, size in zip(need.parts(), sizes, strict=True):
                downloads.append(part.download(dataset, member, size))
    return downloads


def _download(unfinished: list[Entry], config: dict[str, str], approve: Approve | None) -> None:
    costs = costs_of(unfinished)
    text = "\n".join(cost.text for cost in costs)
    if costs and not (approve and approve(text)):
        raise Declined(f"{text}\nNothing was downloaded. To agree, add --yes.")
    for cost in costs:
        cost.on_agreement()
    if unfinished:
        try:
            run_task("download_all", config=config, downloads={entry.name: entry.download for entry in unfinished})
        except Declined as cause:
            raise Failed(str(cause)) from None
