"""How the data of a plan differ between two compiles: new runs, versions and time steps, and runs that are gone."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.core import stores
from ..runtime.core.errors import Declined, listing
from ..runtime.core.periods import Period
from ..runtime.core.value import describe
from .folder import data_roots

Entry = dict[str, Any]  # a source or one of its items, as a manifest has it


@dataclass(frozen=True)
class Arrival:
    text: str
    in_place: bool = False  # a file that the bundle reads has changed, so its job runs again anyway
    unused: bool = False  # the plan selects a period that leaves it out


def compare_sources(before: dict[str, Entry], now: dict[str, Entry], bundle: Path) -> list[Arrival]:
    """List the runs, versions and time steps that are new since the bundle was compiled, and the runs that are gone."""
    found: list[Arrival] = []
    for name, source in now.items():
        if name in before:
            found += _new_in(source["items"], before[name]["items"], bundle)
            found += _gone_from(source["items"], before[name]["items"], bundle)
    return list(dict.fromkeys(found))


def _new_in(items: list[Entry], earlier_items: list[Entry], bundle: Path) -> Iterator[Arrival]:
    earlier = {describe(item["keys"]): item for item in earlier_items}
    subjects, files = set(map(_subject, earlier_items)), raw_files(*earlier_items)
    for item in items:
        run = describe(item["keys"])
        if _subject(item) not in subjects:
            continue  # the plan asks for something else now
        if run not in earlier and raw_files(item) - files:
            yield Arrival(f"{run} is new.")
        elif run in earlier and (change := _change(run, earlier[run], item, bundle)):
            yield change


def _gone_from(items: list[Entry], earlier_items: list[Entry], bundle: Path) -> Iterator[Arrival]:
    runs = {describe(item["keys"]) for item in items}
    for item in earlier_items:
        run = describe(item["keys"])
        if run not in runs and not all(file.exists() for file in _located(item, bundle)):
            yield Arrival(f"{run} is no longer among the data.")


def _change(run: str, old: Entry, new: Entry, bundle: Path) -> Arrival | None:
    """Compare two states of one run."""
    added = raw_files(new) - raw_files(old)
    version = new["shown"].get("version") or "none"
    old_version = old["shown"].get("version") or "none"
    if added and version != old_version:
        return Arrival(f"{run} has the version {version}, in place of {old_version}.")
    if _coverage(new) != _coverage(old):
        return _change_of_record(run, old, new, bundle)
    if added and _period_read(new) == _period_read(old):  # another period would explain other files
        return Arrival(f"{run} has new files: {listing(sorted(Path(path).name or root for root, path in added), 3)}.")
    return None


def _change_of_record(run: str, old: Entry, new: Entry, bundle: Path) -> Arrival | None:
    text = f"{run} now covers {_coverage(new)}, where it covered {_coverage(old)}."
    span, old_span, read = _span(new), _span(old), _period_read(old)
    if raw_files(new) - raw_files(old):
        return Arrival(text) if span.covers(old_span) else None
    if read and read == _period_read(new) and span != old_span:
        # A period that ended with the record may have been meant as all of it.
        at_edge = span.stop > old_span.stop == read.stop or span.start < old_span.start == read.start
        return Arrival(f"{text} The plan selects {read}.", unused=True) if at_edge else None
    # Another version of Earthmake may read the same files otherwise, and that is no news of the data.
    if not _was_rewritten(new, bundle):
        return None
    # A file that ends earlier may have been cut short, so only the user can take that in.
    return Arrival(text, in_place=span.stop >= old_span.stop)


def _subject(item: Entry) -> tuple[str, ...]:
    return tuple(item["shown"].get(facet, "") for facet in ("variable", "experiment"))


def _span(item: Entry) -> Period:
    return Period(**item["kind"].get("period", {"start": 0, "stop": 1}))


def _coverage(item: Entry) -> str:
    gaps = [Period(**gap) for gap in item["kind"].get("gaps", ())]
    return f"{_span(item)} but for {listing(gaps, 3)}" if gaps else str(_span(item))


def _period_read(item: Entry) -> Period | None:
    try:
        return Period.parse(item["shown"].get("period", ""))
    except Declined:  # it has no dates
        return None


def _was_rewritten(item: Entry, bundle: Path) -> bool:
    compiled = (bundle / "manifest.json").stat().st_mtime_ns
    return any(stores.changed_at(file) >= compiled for file in _located(item, bundle))


def _located(item: Entry, bundle: Path) -> list[Path]:
    roots = data_roots(bundle)
    return [stores.locate(roots[root], path) for root, path in raw_files(item) if root in roots]


def raw_files(*items: Entry) -> set[tuple[str, str]]:
    """Collect the items' files from outside the bundle, as (root, path)."""
    files: set[tuple[str, str]] = set()
    for item in items:
        for listed in item["files"].values():
            files.update((root, path) for root, path in listed if root)
    return files
