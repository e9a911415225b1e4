"""One CMIP6 run from ESGF. intake-esgf finds its files, their mirrors and their checksums.

Its own download passes over a file that fails, and reads each file into memory to verify it, so it is not used.
"""

import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...core.errors import Declined, listing
from ...core.periods import Period, cover, period_in_name
from .https import TRIES, download, pause
from .ledger import Entry


def retrieve(request: dict[str, Any], entry: Entry, config: dict[str, Any]) -> list[Path]:
    facets, period, wait = request["facets"], Period.parse(request["period"]), pause(config)
    indices = _indices(config.get("esgf_index"))
    # The native grid first, then the newest version that covers the period. Indices differ on which is the latest.
    versions = _versions(indices, facets, wait)
    covered: list[str] = []
    for name in sorted(versions, key=lambda name: (name.split(".")[-2] == "gn", name.split(".")[-1]), reverse=True):
        files = _files(indices, versions[name], wait)
        spans = {path: span for path in files if (span := period_in_name(path.stem.rpartition("_")[2]))}
        wanted = sorted(path for path, span in spans.items() if span.overlaps(period))
        if wanted and cover([spans[path] for path in wanted], period):
            break
        covered += map(str, sorted(spans.values()))
    else:
        have = listing(covered, 6) or "nothing"
        raise Declined(f"ESGF's files of {entry.download['label']} do not cover {period}. They cover {have}.")
    entry.confirm(sum(files[path]["size"] for path in wanted))
    for path in wanted:
        info = files[path]
        checksum = (info["checksum_type"], info["checksum"]) if info.get("checksum_type") else None
        download(info["urls"], entry.store / "esgf" / path, wait, info["size"], checksum)
    return [entry.store / "esgf" / path for path in wanted]


def _indices(solr_host: str | None) -> list[Any]:
    """The one that the configuration names, else the client's own but for STAC, which it advises against for CMIP6."""
    from intake_esgf import conf
    from intake_esgf.core import GlobusESGFIndex, SolrESGFIndex

    conf.set(requests_cache={"expire_after": "DO_NOT_CACHE", "backend": "memory"})  # else a retry gets the same reply
    if solr_host:
        return [SolrESGFIndex(solr_host)]
    kinds = {"globus_indices": GlobusESGFIndex, "solr_indices": SolrESGFIndex}
    return [make(name) for setting, make in kinds.items() for name, used in conf[setting].items() if used]


def _ask(indices: list[Any], question: Callable[[Any], list[Any]], wait: float) -> list[Any]:
    """What the indices hold. One that does not answer is not taken to be empty."""
    from intake_esgf.exceptions import NoSearchResults

    found, silent, cause = [], list(indices), ""
    for attempt in range(TRIES):
        time.sleep(wait * 2 ** (attempt - 1) if attempt else 0)
        for index in list(silent):
            try:
                found += question(index)
            except NoSearchResults:
                pass
            except Exception as error:  # Solr's and Globus's errors share no base class
                cause = f"{index}: {type(error).__name__}: {str(error)[:160]}"
                continue
            silent.remove(index)
        if not silent:
            return found
    if not found:
        raise Declined(f"The ESGF index did not answer in {TRIES} tries. {cause}")
    warnings.warn(f"An ESGF index did not answer. {cause}", stacklevel=1)
    return found


def _versions(indices: list[Any], facets: dict[str, str], wait: float) -> dict[str, list[str]]:
    """Each version's name, and the identifiers of its copies."""

    def search(**wanted: str) -> list[dict[str, Any]]:
        terms = {"project": "CMIP6", "type": "Dataset", "retracted": False, "latest": True, **wanted}
        return _ask(indices, lambda index: index.search(**terms).to_dict("records"), wait)

    rows = search(**facets)
    if not rows:
        others = search(**{name: value for name, value in facets.items() if name != "member_id"})
        members = sorted({row["member_id"] for row in others})
        hint = f"Its members are {listing(members)}." if members else "Check the names and the `table`."
        raise Declined(f"ESGF has no {' '.join(facets.values())}. {hint}")
    versions: dict[str, list[str]] = {}
    for row in rows:
        versions.setdefault(row["id"].split("|")[0], []).append(row["id"])
    return versions


def _files(indices: list[Any], copies: list[str], wait: float) -> dict[Path, dict[str, Any]]:
    files: dict[Path, dict[str, Any]] = {}
    for info in _ask(indices, lambda index: index.get_file_info(list(dict.fromkeys(copies))), wait):
        path = Path(info["path"])
        if path.is_absolute() or ".." in path.parts:
            raise Declined(f"The ESGF index gave the path {str(path)!r}, which lies outside the folder of downloads.")
        files.setdefault(path, info | {"urls": []})["urls"] += info.get("HTTPServer", [])
    return files
