"""Whether a bundle's findings hold the expected numbers, under any names and in any units that convert."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import networkx as nx

from ..runtime.core import units
from ..runtime.core.errors import Declined
from .tasks import Expectation

Finding = Mapping[str, Any]
Keys = Mapping[str, Any]
Sources = Sequence[Sequence[Keys]]  # the keys of the items that each source of the plan reads
POSITIONS = {"degrees_north": "at_lat", "degrees_east": "at_lon"}
COUNTS = {"1", "day", "month", "year"}  # a date's year, or a count of days, may be given as a pure number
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
        text = f"Expected {wanted.value:g} ± {wanted.tolerance:g}"
        if wanted.units != "1":
            text += f" {wanted.units}"
        text += _for(wanted.labels)
        if self.finding is None:
            text += ", and no single finding has such units and labels."
        else:
            text += f", and {'found' if self.right else 'the nearest is'} {self.value:.6g} in {self.finding['name']}."
        if self.passed_over:
            where = self.passed_over["name"] + _for(self.passed_over["labels"])
            text += f" A close number in {where} is not singled out, so it does not count."
        return text


def _for(labels: Keys) -> str:
    if not labels:
        return ""
    return " for " + ", ".join(f"{key} {label}" for key, label in labels.items())


def compare(
    expect: Sequence[Expectation], findings: Sequence[Finding], sources: Sources, by_recipe: bool = False
) -> list[Match]:
    """Match each expectation. One finding meets one expectation at most. A recipe must also keep to its names."""
    expect = [wanted for wanted in expect if by_recipe or not wanted.extra]
    findings = [*findings, *chain.from_iterable(map(_places, findings))]
    options = []
    for wanted in expect:
        name = wanted.name if by_recipe else ""
        options.append(_candidates(wanted, expect, findings, sources, name))
    paired = _pair(expect, options, findings)
    matches = []
    for place, (wanted, values) in enumerate(zip(expect, options, strict=True)):
        if place in paired:
            row = paired[place]
            matches.append(Match(wanted, True, findings[row], values[row]))
        else:
            free = {row: value for row, value in values.items() if row not in paired.values()}
            matches.append(_miss(wanted, free, findings))
    return matches


def _pair(
    expect: Sequence[Expectation], options: list[dict[int, float]], findings: Sequence[Finding]
) -> dict[int, int]:
    """Give as many expectations as possible a row of their own that meets them."""
    places = [("expected", place) for place in range(len(expect))]
    pairs = nx.Graph()
    pairs.add_nodes_from(places)
    for place, wanted, values in zip(places, expect, options, strict=True):
        for _, row in sorted((_error(wanted, value), row) for row, value in values.items()):
            if _meets(findings[row], wanted):
                pairs.add_edge(place, row)
    matching = nx.bipartite.maximum_matching(pairs, places)
    return {place[1]: matching[place] for place in places if place in matching}


def _miss(wanted: Expectation, free: dict[int, float], findings: Sequence[Finding]) -> Match:
    """Describe an expectation that is not met, by the nearest of the rows that are left."""
    meeting = [found for found in findings if _meets(found, wanted)]
    close = meeting[0] if meeting else None
    if not free:
        return Match(wanted, passed_over=close)
    row = min(free, key=lambda row: (_error(wanted, free[row]), row))
    return Match(wanted, False, findings[row], free[row], close)


def _error(wanted: Expectation, value: float) -> float:
    return min(abs(value - right) for right in (wanted.value, *wanted.also))


def _meets(found: Finding, wanted: Expectation) -> bool:
    value = _converted(found["value"], found["units"], wanted)
    return value is not None and _error(wanted, value) <= wanted.tolerance * (1 + 1e-9)


def _places(found: Finding) -> Iterator[Finding]:
    """Give where and in which year a finding lies, as findings of their own."""
    for unit, key in POSITIONS.items():
        if key in found:
            yield {**found, "value": found[key], "units": unit}
    if year := re.match(r"\d+", str(found.get("at_time", ""))):
        yield {**found, "value": int(year[0]), "units": "year"}


def _candidates(
    wanted: Expectation, expect: Sequence[Expectation], findings: Sequence[Finding], sources: Sources, name: str
) -> dict[int, float]:
    """Find the rows that can be meant, with their values. Of each name it is the one row that the labels single out.

    A series or a table of models nearly always holds some number that is close, so several rows count only where
    each of them is expected.
    """
    rows = [row for row, found in enumerate(findings) if _may_be_meant(found, wanted, name)]
    for key, label in wanted.labels.items():
        rows = _about_label(rows, findings, sources, key, label)
    groups = defaultdict(list)
    for row in rows:
        groups[findings[row]["name"], findings[row]["units"]].append(row)

    values = {}
    for group in groups.values():
        if len(group) > 1 and not _all_expected([findings[row] for row in group], expect):
            continue
        for row in group:
            value = _converted(findings[row]["value"], findings[row]["units"], wanted)
            if value is not None and not _one_of_many(findings[row], wanted, sources):
                values[row] = value
    return values


def _may_be_meant(found: Finding, wanted: Expectation, name: str) -> bool:
    """Tell whether a finding has the name, units that convert, and no label that contradicts."""
    if name not in ("", found["name"]) or _converted(1.0, found["units"], wanted) is None:
        return False
    return all(_same(found["labels"].get(key, label), label) for key, label in wanted.labels.items())


def _about_label(rows: list[int], findings: Sequence[Finding], sources: Sources, key: str, label: str) -> list[int]:
    """Keep the rows that have this key, unless the others can only be about that label too."""
    labelled = [row for row in rows if key in findings[row]["labels"]]
    is_key_of_data = False
    for source in sources:
        labels = [keys[key] for keys in source if key in keys]
        if labels and all(_same(each, label) for each in labels):  # a statistic over one item is about that item
            return rows
        is_key_of_data |= bool(labels)
    if is_key_of_data:
        return labelled
    return labelled or rows  # a plan that selects one month or place has no label for it


def _all_expected(group: list[Finding], expect: Sequence[Expectation]) -> bool:
    if len(group) > len(expect):
        return False
    return all(any(_meets(found, wanted) for wanted in expect) for found in group)


def _one_of_many(found: Finding, wanted: Expectation, sources: Sources) -> bool:
    """Tell whether it is one model or member of three or more, where none is meant. Of two it may be a difference."""
    labels = found["labels"]
    for source in sources:
        of_dataset = [keys for keys in source if keys.get("dataset") == labels.get("dataset")]
        runs = [keys for keys in of_dataset if keys.get("experiment") == labels.get("experiment")]
        for key, peers in (("dataset", source if of_dataset else []), ("member", runs)):
            if key in labels and key not in wanted.labels and len({keys.get(key) for keys in peers}) > 2:
                return True
    return False


def _converted(value: float | None, given: str, wanted: Expectation) -> float | None:
    """Convert to the expected units. Whichever number is in kelvins tells a difference from a temperature."""
    if value is None or given in POSITIONS or wanted.units in POSITIONS:  # UDUNITS takes any angle for a pure number
        return value if given == wanted.units else None
    if "1" in (given, wanted.units) and {given, wanted.units} <= COUNTS:
        return value
    try:
        kelvins = value if units.parse(given) == units.parse("K") else wanted.value
        scale, offset = units.conversion(given, wanted.units, difference=abs(kelvins) < COLDEST)
    except Declined:
        return None
    return scale * value + offset


def _same(label: object, wanted: str) -> bool:
    """Compare two labels: 925 is 925.0, and SSP5-8.5 is ssp585."""
    try:
        return float(str(label)) == float(wanted)
    except ValueError:
        return re.sub(r"[\W_]", "", str(label)).casefold() == re.sub(r"[\W_]", "", wanted).casefold()
