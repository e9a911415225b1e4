"""A planner's new plan, with what someone changed by hand in its last one."""

from collections.abc import Iterator
from typing import Any

from ..config import yamlfile
from ..config.yamlfile import Location
from ..runtime.core.errors import Declined
from ..runtime.core.figure_options import FIGURE_LABELS
from .editing import edit_plan

# What may be set by hand and leave a plan the answer to its question.
_OF_STEPS = ("confidence", "coverage", "missing", "allow_gaps")
_NOT_OF_DATA = ("variable", "dataset", "experiment", "member", "period")


class Conflict(Declined):
    """A hand edit cannot be carried over."""


def merge(made: dict[str, Any], edited: str, new: dict[str, Any]) -> str:
    """Make in the `edited` text the changes that lead from the plan as it was `made` to the `new` one."""
    present = yamlfile.parse(edited).data
    by_hand = dict(_differences(made, present))
    for location in by_hand:
        if not _keeps_the_question(location, made):
            raise Conflict(f"{_named(location)} is not as the question gives it, so the plan answers another one.")
    changes: dict[Location, Any] = {}
    for location, value in _differences(made, new):
        met = [other for other in by_hand if other[: len(location)] == location or location[: len(other)] == other]
        if location[0] == "assumptions" or any(map(is_wording, met)) or (met and by_hand.get(location) == value):
            continue
        if met:
            raise Conflict(f"{_named(met[0])} was edited by hand, and the change would overwrite that.")
        changes[location] = value
    changes["assumptions",] = new["assumptions"] + own_assumptions(made, present)
    return edit_plan(edited, changes)


def own_assumptions(made: dict[str, Any], present: dict[str, Any]) -> list[str]:
    return [text for text in present.get("assumptions") or () if text not in made["assumptions"]]


def is_wording(location: Location) -> bool:
    return location[0] in ("assumptions", "findings", "answer") or location[-1] in ("title", *FIGURE_LABELS)


def _differences(old: Any, new: Any, location: Location = ()) -> Iterator[tuple[Location, Any]]:
    """List the smallest entries that differ, each with its new value, which is None where it is gone."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), (*location, key))
    elif isinstance(old, list) and isinstance(new, list) and _are_alike(old, new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, (*location, place))
    elif old != new:
        yield location, new


def _are_alike(old: list[Any], new: list[Any]) -> bool:
    """Tell whether two lists are pipelines of the same operations."""
    names = [[list(entry) if isinstance(entry, dict) else entry for entry in each] for each in (old, new)]
    return names[0] == names[1]


def _keeps_the_question(location: Location, made: dict[str, Any]) -> bool:
    section, *rest = location
    if section not in ("data", "steps"):
        return section not in ("question", "hypothesis")
    if rest and rest[0] not in made[str(section)]:  # an entry of one's own
        return True
    return len(rest) > 1 and (rest[1] not in _NOT_OF_DATA if section == "data" else rest[-1] in _OF_STEPS)


def _named(location: Location) -> str:
    return "In plan.yaml, `" + ".".join(key for key in location if isinstance(key, str)) + "`"


def with_wording_of(made: Any, present: Any, is_made: Any, location: Location = ()) -> Any:
    """Give a plan as it was `made`, with those titles of the `present` one that pass the test `is_made`."""
    if isinstance(made, dict) and isinstance(present, dict):
        return {key: with_wording_of(made[key], present.get(key), is_made, (*location, key)) for key in made}
    if isinstance(made, list) and isinstance(present, list) and len(made) == len(present):
        pairs = enumerate(zip(made, present, strict=True))
        return [with_wording_of(*pair, is_made, (*location, place)) for place, pair in pairs]
    return present if isinstance(present, str) and is_wording(location) and is_made(present) else made
