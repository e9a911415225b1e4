"""A Query in words, so that a user can see how a question was read."""

from collections.abc import Iterable
from typing import Any

from ..runtime.core.errors import joined
from ..runtime.geo import regions
from .places import is_point
from .quantities import quantity
from .query import Query


def period_words(period: str) -> str:
    """Write 1979/2014 as "1979-2014", and 1979/ as "1979 onwards"."""
    first, slash, last = period.partition("/")
    if not slash:
        return f"the {period} years"
    if not first:
        return f"the years up to {last}"
    if not last:
        return f"{first} onwards"
    if first == last:
        return first
    return f"{first} to {last}" if "-" in period else f"{first}-{last}"


def place_words(region: Any) -> str:
    if isinstance(region, str):
        entry = regions.named()[region]
        return str(entry.get("phrase") or f"in the {entry['words'][0]}")
    if "each" in region:
        return joined(map(place_words, region["each"].values()))
    if "file" in region and "surface" not in region:
        which = "each feature" if "by" in region else region.get("feature", "the outline")
        return f"in {which} of {region['file'].rpartition('/')[2]}"
    if "surface" in region:
        rest = {key: value for key, value in region.items() if key != "surface"}
        if not rest:
            return f"over {region['surface']}"
        return f"over {region['surface']} {place_words(rest.get('name', rest))}"
    if is_point(region):
        return f"at {degree_words(region['lat'], 'lat')}, {degree_words(region['lon'], 'lon')}"
    ranges = [f"{degree_words(start, axis)} to {degree_words(end, axis)}" for axis, (start, end) in region.items()]
    return f"over {', '.join(ranges)}"


def degree_words(value: float, axis: str) -> str:
    positive, negative = "NS" if axis == "lat" else "EW"
    return f"{abs(value):g}°{negative if value < 0 else positive}"


def _names(names: Iterable[str]) -> str:
    return joined(f"every {name} experiment" if name.endswith("*") else name for name in names)


_CLAUSES = {
    "level": "at {}".format,
    "latitude": lambda latitude: f"at {degree_words(latitude, 'lat')}",
    "region": place_words,
    "season": "in {}".format,
    "period": lambda period: f"{'from' if period.endswith('/') else 'in'} {period_words(period)}",
    "baseline": lambda period: f"relative to {period_words(period)}",
    "datasets": lambda names: f"in {_names(names)}",
    "experiments": lambda names: f"under {_names(names)}",
    "members": lambda names: f"for the members: {_names(names)}",
    "excluded": lambda names: f"without {_names(names)}",
    "reference": "against {}".format,
    "units": "in {}".format,
}


def describe(query: Query, analysis: str, terms: Iterable[str]) -> str:
    """Write one case of a query. `terms` are those of its terms that shaped the plan."""
    clauses = [analysis]
    if query.variable:
        clauses.append(f"of {joined(quantity(name).name for name in query.every('variable'))}")
    for name, in_words in _CLAUSES.items():
        if name in query.parts:
            clauses.append(in_words(getattr(query, name)))
    further = [term.replace("_", " ") for term in sorted(terms)]
    for name in query.details:
        if name != "second variable" and name in query.typed:
            further.append(f'"{query.typed[name]}"')
    sentence = " ".join(clauses)
    if further:
        sentence += f", with {joined(dict.fromkeys(further))}"
    return sentence
