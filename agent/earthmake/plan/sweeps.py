"""Sweeps: a parameter that is written `{each: [a, b]}` takes each value in turn, and its labels become a key."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

from ..runtime.core.errors import Declined
from ..runtime.core.value import KEYS, Each

MAX_CASES = 500  # of one call
NOT_SWEPT = (*KEYS, "over", "match", "where")  # these choose among items, and are no parameters of an operation


def split_sweeps(written: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Each]]:
    """Sort a call's parameters into the plain ones and the swept ones."""
    plain, swept = {}, {}
    for name, value in written.items():
        if isinstance(value, dict) and "each" in value:
            swept[name] = _read_sweep(name, value)
        else:
            plain[name] = value
    labels = _labels_by_key(swept)
    count = prod(map(len, labels.values()))
    if count > MAX_CASES:
        raise Declined(f"This sweep has {count} cases, and the limit is {MAX_CASES}.")
    return plain, swept


def cases(swept: Mapping[str, Each]) -> Iterator[dict[str, Any]]:
    """Give each combination of the swept values. Parameters that share a key change together."""
    labels = _labels_by_key(swept)
    for combination in product(*labels.values()):
        chosen = dict(zip(labels, combination, strict=True))
        yield {name: sweep.values[chosen[sweep.key]] for name, sweep in swept.items()}


def _labels_by_key(swept: Mapping[str, Each]) -> dict[str, list[str]]:
    labels: dict[str, list[str]] = {}
    for sweep in swept.values():
        if labels.setdefault(sweep.key, list(sweep.values)) != list(sweep.values):
            raise Declined(f"Parameters that are swept as `{sweep.key}` need the same labels.")
    return labels


def _read_sweep(name: str, entry: dict[str, Any]) -> Each:
    if name in NOT_SWEPT:
        raise Declined(f"`{name}` cannot be swept. To keep several labels of a key, list them.")
    key, values = entry.get("as", name), entry["each"]
    if set(entry) - {"each", "as"} or not isinstance(values, list | dict) or not values:
        raise Declined(f"Write a sweep as `{name}: {{each: [A, B]}}`, or with labels: `{{each: {{one: A, two: B}}}}`.")
    if not isinstance(key, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", key):
        raise Declined("`as` names a key, in lower-case letters, digits and underscores.")
    if isinstance(values, dict):
        return Each(key, {str(label): value for label, value in values.items()})
    if any(isinstance(value, list | dict) for value in values):
        raise Declined(f"Give each of these values of `{name}` a label, as in `{{each: {{one: A, two: B}}}}`.")
    labelled = {str(value): value for value in values}
    if len(labelled) < len(values):
        raise Declined(f"The sweep of `{name}` has a value twice.")
    return Each(key, labelled)
