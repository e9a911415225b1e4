"""`--exclude` as an edit of the plan, so that the bundle and its report record who was left out."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..config import yamlfile
from ..runtime.core.errors import Declined
from .editing import data_entries, edit_plan
from .schema import listed
from .sources import form_of
from .sources.query import EXCLUDED, Query, split_exclusion


def read_exclusions(flags: Sequence[str]) -> dict[str, str]:
    """Read flags that are each a dataset or `dataset:member`, with or without `=reason`."""
    reasons = {}
    for flag in flags:
        name, _, reason = flag.partition("=")
        reasons[name.strip()] = reason.strip() or EXCLUDED
    return reasons


def exclusions_in(plan: Mapping[str, Any]) -> dict[str, str]:
    """Collect what a plan excludes, with the reasons."""
    found: dict[str, str] = {}
    for entry in filter(_is_well_formed, plan["data"].values()):
        found |= _with_reasons(entry)
    return found


def _with_reasons(entry: dict[str, Any]) -> dict[str, str]:
    present = entry.get("exclude") or {}
    return dict.fromkeys(map(str, present), EXCLUDED) if isinstance(present, list) else present


def with_exclusions(text: str, excluded: Mapping[str, str], strict: bool = True) -> str:
    """Add `exclude` to each entry under `data` that could read one of these. If `strict`, some entry must."""
    data = data_entries(text)
    if not data:
        return text
    changes: dict[yamlfile.Location, Any] = {}
    concerned: set[str] = set()
    for name, entry in data.items():
        if not _is_well_formed(entry):
            continue  # the checker reports it
        readable = _readable_by(name, entry, excluded)
        concerned |= readable.keys()
        present = _with_reasons(entry)
        if readable.keys() - present.keys():
            reasons = present | readable
            has_reasons = set(reasons.values()) != {EXCLUDED}
            changes["data", name, "exclude"] = reasons if has_reasons else list(reasons)
    strays = excluded.keys() - concerned
    if strict and strays:
        raise Declined(f"The plan reads no dataset {min(strays)}, so it cannot be excluded.")
    return edit_plan(text, changes)


def _is_well_formed(entry: Any) -> bool:
    if not isinstance(entry, dict) or not entry:
        return False
    return isinstance(entry.get("dataset", "all"), str | list) and isinstance(entry.get("exclude") or [], list | dict)


def _readable_by(name: str, entry: dict[str, Any], excluded: Mapping[str, str]) -> dict[str, str]:
    """Find the exclusions that concern an entry under `data`."""
    datasets = entry.get("dataset", "all")
    is_query = issubclass(form_of(entry).model, Query)
    if datasets == "all":
        return dict(excluded) if is_query else {}
    named = {}
    for exclusion, reason in excluded.items():
        dataset = split_exclusion(exclusion)[0]
        if {exclusion, dataset} & set(listed(datasets)) or (not dataset and "experiment" in entry):
            named[exclusion] = reason
    if named and not is_query:
        raise Declined(f"`{name}` fetches {min(named)} by name. Take it out of the plan there.")
    return named
