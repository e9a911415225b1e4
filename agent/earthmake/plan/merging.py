"""A planner's new plan, with what someone changed by hand in its last one."""

from collections.abc import Iterator
from typing import Any

from ..config import yamlfile
from ..config.yamlfile import Location
from ..runtime.core.errors import Declined
from ..runtime.core.figure_options import FIGURE_LABELS
from .editing import edit_plan

# A plan still answers its question if these parameters of its steps are set by hand, or any key of its data but these.
_FREE_PARAMETERS = ("confidence", "coverage", "missing", "allow_gaps")
_KEYS_OF_QUESTION = ("variable", "dataset", "experiment", "member", "period")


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
        if location[0] == "assumptions":
            continue
        clashes = [other for other in by_hand if _overlap(location, other)]
        if not clashes:
            changes[location] = value
        elif by_hand.get(location) != value and not any(map(is_wording, clashes)):  # the user's own wording stays
            raise Conflict(f"{_named(clashes[0])} was edited by hand, and the change would overwrite that.")
    changes["assumptions",] = new["assumptions"] + own_assumptions(made, present)
    return edit_plan(edited, changes)


def own_assumptions(made: dict[str, Any], present: dict[str, Any]) -> list[str]:
    return [text for text in present.get("assumptions") or () if text not in made["assumptions"]]


def is_wording(location: Location) -> bool:
    return location[0] in ("assumptions", "findings", "answer") or location[-1] in ("title", *FIGURE_LABELS)


def _overlap(one: Location, other: Location) -> bool:
    """Tell whether two entries are the same, or one lies within the other."""
    depth = min(len(one), len(other))
    return one[:depth] == other[:depth]


def _differences(old: Any, new: Any, location: Location = ()) -> Iterator[tuple[Location, Any]]:
    """List the smallest entries that differ, each with its new value, which is None where it is gone."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), (*location, key))
    elif isinstance(old, list) and isinstance(new, list) and _operations(old) == _operations(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, (*location, place))
    elif old != new:
        yield location, new


def _operations(pipeline: list[Any]) -> list[Any]:
    """List a pipeline's entries without their parameters."""
    return [list(entry) if isinstance(entry, dict) else entry for entry in pipeline]


def _keeps_the_question(location: Location, made: dict[str, Any]) -> bool:
    """Tell whether a plan still answers its question after a hand edit at this location."""
    section, *rest = location
    if section not in ("data", "steps"):
        return section not in ("question", "hypothesis")
    if rest and rest[0] not in made[str(section)]:  # an entry of one's own
        return True
    if len(rest) < 2:
        return False
    if section == "data":
        return rest[1] not in _KEYS_OF_QUESTION
    return rest[-1] in _FREE_PARAMETERS


def _named(location: Location) -> str:
    return "In plan.yaml, `" + ".".join(key for key in location if isinstance(key, str)) + "`"


def with_wording_of(made: Any, present: Any, is_made: Any, location: Location = ()) -> Any:
    """Give a plan as it was `made`, with those titles of the `present` one that pass the test `is_made`."""
    if isinstance(made, dict) and isinstance(present, dict):
        return {key: with_wording_of(made[key], present.get(key), is_made, (*location, key)) for key in made}
    if isinstance(made, list) and isinstance(present, list) and len(made) == len(present):
        pairs = enumerate(zip(made, present, strict=True))
        return [with_wording_of(*pair, is_made, (*location, place)) for place, pair in pairs]
    if isinstance(present, str) and is_wording(location) and is_made(present):
        return present
    return made
