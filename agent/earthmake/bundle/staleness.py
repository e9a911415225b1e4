"""The one place that decides whether a bundle is behind its plan or its data.

Which jobs then run again is for Snakemake to say. Without Earthmake, rules/manifest.smk refuses an edited plan.
"""

import json
import math
import os
import shlex
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..config.folders import home
from ..config.settings import Settings
from ..runtime.core import stores
from ..runtime.core.errors import Declined, listing
from ..runtime.core.files import checksum, digest, write_text
from .arrivals import Arrival, compare_sources, raw_files
from .fingerprints import state_of
from .folder import data_roots, every_source, read_config, read_ledger, read_manifest

ORIGINALS = "originals"  # in config.yaml
LINE_LIMIT = 8
LISTING_LIMIT = 20_000
REMOTE_STATES = "work/stores.json"  # which rules/manifest.smk reads


def plan_was_edited(bundle: Path) -> bool:
    """Tell whether plan.yaml is no longer what the bundle was compiled from."""
    plan = bundle / "plan.yaml"
    compiled: str = read_manifest(bundle)["plan_sha256"]
    return not plan.is_file() or checksum(plan) != compiled


def originals_of(plan: Path, files: Iterable[str]) -> dict[str, Any]:
    """Write down, for config.yaml, from where a bundle copies the files that its plan names, and as what."""
    return {"plan": str(plan.absolute()), "sha256": {path: checksum(plan.parent / path) for path in files}}


def edited_originals(bundle: Path) -> list[str]:
    """Say which of the files that the bundle copied from beside a plan have been edited there since, and what to do."""
    match read_config(bundle).get(ORIGINALS):
        case {"plan": str(place), "sha256": dict(copied)}:
            plan, in_use = Path(place), read_ledger(bundle)
        case _:
            return []
    edited = []
    for path in filter(in_use.__contains__, copied):
        with suppress(OSError):  # the bundle stands by itself, so an original may be gone
            if checksum(plan.parent / path) not in (copied[path], checksum(bundle / path)):
                edited.append(plan.parent / path)
    if not edited:
        return []
    return [
        f"The bundle has an older copy of {listing(edited)}, so the results do not include the edit.",
        f"Take it in with: earthmake compile {shlex.quote(str(plan))} --out {shlex.quote(str(bundle))}",
    ]


def missing_inputs(bundle: Path) -> list[Path]:
    """List the files from outside that the bundle reads, and that are not where config.yaml says."""
    return [file for file in input_files(bundle) if not stores.exists(file)]


def replaced_inputs(bundle: Path) -> list[Path]:
    """List the files from outside that have changed since the findings were made. No tool sets ctime back."""
    findings = bundle / "results" / "findings.json"
    if not findings.exists():
        return []
    made = findings.stat().st_mtime_ns
    replaced = [file for file in input_files(bundle) if stores.changed_at(file) > made]
    noted = bundle / REMOTE_STATES
    before = {}
    if noted.is_file() and stores.changed_at(noted) <= made:  # else a later run noted them, and did not finish
        before = json.loads(noted.read_text("utf-8"))
    for store, state in _remote_states(bundle).items():
        if before.get(store) != state:
            replaced.append(Path(store))
    return replaced


def note_remote_states(bundle: Path) -> None:
    """Write down the state of each store at an address, so that the rules that read a changed one run again."""
    noted, states = bundle / REMOTE_STATES, _remote_states(bundle)
    if states and not (noted.is_file() and noted.read_text("utf-8") == json.dumps(states)):
        write_text(noted, json.dumps(states))


def _remote_states(bundle: Path) -> dict[str, str]:
    return {str(file): state_of(file) for file in input_files(bundle) if stores.is_remote(file)}


def input_files(bundle: Path) -> list[Path]:
    """List the files from outside that the bundle reads, where config.yaml says that they are."""
    items = []
    for source in every_source(read_manifest(bundle)).values():
        items += source["items"]
    roots, files = data_roots(bundle), []
    for root, path in sorted(raw_files(*items)):
        if root not in roots:
            raise Declined(f"{bundle / 'config.yaml'} does not say where the data named {root} are.")
        files.append(stores.locate(roots[root], path))
    return files


def arrivals(bundle: Path, settings: Settings) -> list[Arrival]:
    """Find what the plan would read now and did not when it was compiled."""
    roots = data_roots(bundle)
    if not input_files(bundle) or not all(map(stores.exists, roots.values())):
        return []
    state, record = _state_of(bundle, roots), _record_of(bundle)
    if state and record.is_file() and record.read_text("utf-8") == state:
        return []
    found = _look_up(bundle, roots, settings)
    if state and not found:
        _keep_state(bundle, state)
    return found


def note_nothing_new(bundle: Path, scanned_ns: int) -> None:
    """Spare the first run a second look at data that have not changed since the compiler scanned them."""
    if input_files(bundle) and (state := _state_of(bundle, data_roots(bundle), unchanged_since_ns=scanned_ns)):
        _keep_state(bundle, state)


def _keep_state(bundle: Path, state: str) -> None:
    with suppress(OSError):  # the cache may be full
        write_text(_record_of(bundle), state, durable=False)


def _record_of(bundle: Path) -> Path:
    """Name the file that holds the state of a bundle's data when nothing new was last found among them."""
    return home() / "cache" / "data-states" / digest(os.fsencode(bundle.resolve()))


def _state_of(bundle: Path, roots: dict[str, Path], unchanged_since_ns: float = math.inf) -> str | None:
    """Sum up the manifest and all files among the data. An archive has too many, and its index is quicker."""
    paths = [*roots.values(), *input_files(bundle)]  # those of a catalog lie elsewhere
    if any(map(stores.is_remote, paths)):
        return None
    for root in roots.values():
        for folder, _, names in os.walk(root, followlinks=True):
            paths += [Path(folder, name) for name in ["", *names]]
            if len(paths) > LISTING_LIMIT:
                return None
    stats = [path.stat() for path in paths if path.exists()]
    if any(stat.st_ctime_ns > unchanged_since_ns for stat in stats):
        return None
    return digest(str([checksum(bundle / "manifest.json"), *((stat.st_ctime_ns, stat.st_size) for stat in stats)]))


def _look_up(bundle: Path, roots: dict[str, Path], settings: Settings) -> list[Arrival]:
    # The compiler takes seconds to import, which a run with nothing to do is spared.
    from ..catalog import Catalog
    from ..config.yamlfile import read_text
    from ..plan import check_plan
    from .emit.manifest import describe_sources, sources_in

    sources = read_manifest(bundle)["sources"]
    made_here = {name: source for name, source in sources.items() if not raw_files(*source["items"])}
    try:
        known = sources_in({"sources": made_here})
        catalog = Catalog.scan(roots, settings=settings)
        checked = check_plan(read_text(bundle / "plan.yaml"), catalog, bundle, known=known)
    except Declined as cause:
        return [Arrival(f"With the data as they are now, the plan would be declined: {cause}", unused=True)]
    return compare_sources(sources, describe_sources(checked), bundle)


def is_taken_in_by_run(found: list[Arrival]) -> bool:
    """Tell whether only the bundle's own files have changed. Their jobs run again anyway, and must read all of them."""
    return any(arrival.in_place for arrival in found) and all(arrival.in_place or arrival.unused for arrival in found)


def in_lines(found: list[Arrival]) -> list[str]:
    lines = [arrival.text for arrival in found[:LINE_LIMIT]]
    if len(found) > LINE_LIMIT:
        lines.append(f"And {len(found) - LINE_LIMIT} more.")
    return lines


def advice(found: list[Arrival], bundle: Path) -> list[str]:
    """Say what has arrived, and how to take it in."""
    if not found:
        return []
    lines = ["The results do not include what has changed since the plan was compiled:"]
    lines += [f"  {line}" for line in in_lines(found)]
    if is_taken_in_by_run(found):
        lines.append(f"Take it in with: earthmake run {bundle}")
    elif not all(arrival.unused for arrival in found):
        lines.append(f"Take it in with: earthmake run {bundle} --update")
    if any(arrival.unused for arrival in found):
        lines.append(f"Edit {bundle / 'plan.yaml'} to use the data as they are now, then: earthmake run {bundle}")
    return lines
