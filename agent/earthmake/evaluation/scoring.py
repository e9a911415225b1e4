"""Whether a bundle's findings hold the expected numbers, under any names and in any units that convert."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import networkx as nx

from ..runtime.core import units
from ..runtime.core.errors import Declined
from .tasks import Expectation

Finding = Mapping[str, Any]
Keys = Mapping[str, Any]
Sources = Sequence[Sequence[Keys]]  # the keys of the items that each source of the plan reads
POSITIONS = {"degrees_north": "at_lat", "degrees_east": "at_lon"}
COLDEST = 100  # K. A smaller number of kelvins is a difference.


@dataclass(frozen=True)
class Match:
    """An expectation, and the finding that meets it or else comes nearest, in the expected units."""

    expected: Expectation
    right: bool = False
    finding: Finding | None = None
    value: float | None = None
    passed_over: Finding | None = None  # a number that is close enough, but does not count

    def __str__(self) -> str:
        wanted = self.expected
        said = f"Expected {wanted.value:g} ± {wanted.tolerance:g}{f' {wanted.units}' * (wanted.units != '1')}"
        said += _for(wanted.labels)
        if self.finding is None:
            said += ", and no single finding has such units and labels."
        else:
            said += f", and {'found' if self.right else 'the nearest is'} {self.value:.6g} in {self.finding['name']}."
        if close := self.passed_over:
            said += (
                f" A close number in {close['name']}{_for(close['labels'])} is not singled out, so it does not count."
            )
        return said


def _for(labels: Keys) -> str:
    return f" for {', '.join(f'{key} {value}' for key, value in labels.items())}" if labels else ""


def compare(
    expect: Sequence[Expectation], findings: Sequence[Finding], sources: Sources, by_recipe: bool = False
) -> list[Match]:
    """Each expectation's match. One finding meets one expectation at most. A recipe must also keep to its names."""
    expect = [wanted for wanted in expect if by_recipe or not wanted.extra]
    findings = [*findings, *(place for found in findings for place in _places(found))]
    options: list[dict[int, float]] = []
    pairs = nx.Graph()
    pairs.add_nodes_from(places := [("expected", place) for place in range(len(expect))])
    for place, wanted in zip(places, expect, strict=True):
        options.append(_candidates(wanted, expect, findings, sources, wanted.name if by_recipe else ""))
        near = [row for row in options[-1] if _meets(findings[row], wanted)]
        pairs.add_edges_from((place, row) for row in sorted(near, key=lambda row: _error(wanted, options[-1][row])))
    paired = nx.bipartite.maximum_matching(pairs, places)
    matches = []
    for place, wanted, values in zip(places, expect, options, strict=True):
        free = sorted((_error(wanted, value), row) for row, value in values.items() if row not in paired)
        row = paired.get(place, free[0][1] if free else None)
        close = None if place in paired else next((found for found in findings if _meets(found, wanted)), None)
        nearest, value = (None, None) if row is None else (findings[row], values[row])
        matches.append(Match(wanted, place in paired, nearest, value, close))
    return matches


def _error(wanted: Expectation, value: float) -> float:
    return min(abs(value - right) for right in (wanted.value, *wanted.also))


def _meets(found: Finding, wanted: Expectation) -> bool:
    value = _converted(found["value"], found["units"], wanted)
    return value is not None and _error(wanted, value) <= wanted.tolerance * (1 + 1e-9)


def _places(found: Finding) -> Iterator[Finding]:
    """Where and in which year a finding lies, as findings of their own."""
    yield from ({**found, "value": found[key], "units": text} for text, key in POSITIONS.items() if key in found)
    if year := re.match(r"\d+", str(found.get("at_time", ""))):
        yield {**found, "value": int(year[0]), "units": "year"}


def _candidates(
    wanted: Expectation, expect: Sequence[Expectation], findings: Sequence[Finding], sources: Sources, name: str
) -> dict[int, float]:
    """The rows that can be meant, with their values. Of each name it is the one row that the labels single out.

    A series or a table of models nearly always holds some number that is close, so several rows count only where
    each of them is expected.
    """
    rows = [
        row
        for row, found in enumerate(findings)
        if name in ("", found["name"])
        and _converted(1.0, found["units"], wanted) is not None
        and all(_same(found["labels"].get(key, value), value) for key, value in wanted.labels.items())
    ]
    for key, value in wanted.labels.items():
        labelled = [row for row in rows if key in findings[row]["labels"]]
        known = [[keys[key] for keys in source if key in keys] for source in sources]
        if any(known):  # a statistic over this key is about one item only if there was no other
            rows = rows if any(held and all(_same(each, value) for each in held) for held in known) else labelled
        else:  # a plan that selects one month or place has no label for it
            rows = labelled or rows
    named = defaultdict(list)
    for row in rows:
        named[findings[row]["name"], findings[row]["units"]].append(row)
    single = [
        row
        for group in named.values()
        if len(group) == 1
        or (len(group) <= len(expect) and all(any(_meets(findings[row], each) for each in expect) for row in group))
        for row in group
        if not _one_of_many(findings[row], wanted, sources)
    ]
    values = {row: _converted(findings[row]["value"], findings[row]["units"], wanted) for row in single}
    return {row: value for row, value in values.items() if value is not None}


def _one_of_many(found: Finding, wanted: Expectation, sources: Sources) -> bool:
    """Whether it is one model or member of three or more, where none is meant. Of two it may be their difference."""
    labels = found["labels"]
    for source in sources:
        own = [keys for keys in source if keys.get("dataset") == labels.get("dataset")]
        runs = [keys for keys in own if keys.get("experiment") == labels.get("experiment")]
        for key, peers in (("dataset", source if own else []), ("member", runs)):
            if key in labels and key not in wanted.labels and len({keys.get(key) for keys in peers}) > 2:
                return True
    return False


def _converted(value: float | None, given: str, wanted: Expectation) -> float | None:
    """The value in the expected units. Whichever number is in kelvins tells a difference from a temperature."""
    if value is None or given in POSITIONS or wanted.units in POSITIONS:  # UDUNITS takes any angle for a pure number
        return value if given == wanted.units else None
    try:
        kelvins = value if units.parse(given) == units.parse("K") else wanted.value
        scale, offset = units.conversion(given, wanted.units, difference=abs(kelvins) < COLDEST)
    except Declined:
        return None
    return scale * value + offset


def _same(label: object, wanted: str) -> bool:
    """925 is 925.0, and SSP5-8.5 is ssp585."""
    try:
        return float(str(label)) == float(wanted)
    except ValueError:
        return re.sub(r"[\W_]", "", str(label)).casefold() == re.sub(r"[\W_]", "", wanted).casefold()
