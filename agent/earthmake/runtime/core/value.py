"""A value is a set of items with keys. Jobs hold arrays in it, and the checker their kinds."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Generic, TypeVar

from . import notes
from .errors import Declined, listing, one_a_line, unknown

KEYS = ("dataset", "experiment", "member", "domain", "driving_model", "regional_model", "station", "variable")
# The identifier of a CORDEX dataset is made of these keys, and may end in the version of its set-up.
PARTS = ("domain", "driving_model", "regional_model")
_REGIONAL = re.compile(r"([A-Z]{3,4}-\d+i?)_([^_]+)_([^_]+)")
Keys = Mapping[str, str]
T = TypeVar("T")


def in_key_order(names: Iterable[str]) -> list[str]:
    """Put the usual keys first, and then those that sweeps have added."""
    present = dict.fromkeys(names)
    return [key for key in dict.fromkeys([*KEYS, *present]) if key in present]


def keys_of(items: Iterable["Item[Any]"]) -> list[str]:
    """List the keys that any of the items has."""
    names: list[str] = []
    for item in items:
        names += item.keys
    return in_key_order(names)


def describe(keys: Keys) -> str:
    """Name an item by its labels, for a message."""
    return " ".join(str(keys[key]) for key in in_key_order(keys))


@dataclass(frozen=True)
class Each:
    """A swept parameter: it takes each of these values in turn, and the results get its label under `key`."""

    key: str
    values: Mapping[str, Any]


def parts_of(dataset: str) -> dict[str, str]:
    """Give the domain, driving model and regional model of a CORDEX dataset. Any other has none."""
    match = _REGIONAL.match(dataset)
    return dict(zip(PARTS, match.groups(), strict=True)) if match else {}


def with_parts(keys: Keys) -> dict[str, str]:
    """Give all the keys by which an item can be selected, matched and reduced."""
    return {**parts_of(keys.get("dataset", "")), **keys}


def left_by_reducing(keys: Keys, over: str) -> dict[str, str]:
    """Give the keys of the result that an item goes into. A model's members go with the model."""
    if over == "dataset":
        return _without(keys, ["dataset", "member"])
    if over in parts_of(keys.get("dataset", "")):
        return _without(with_parts(keys), [over, "dataset", "member"])
    return _without(keys, [over])


@dataclass(frozen=True)
class Item(Generic[T]):
    keys: Keys
    data: T
    trail: notes.Trail = field(default_factory=notes.Trail, compare=False, repr=False)


@dataclass(frozen=True)
class Value(Generic[T]):
    items: Sequence[Item[T]]

    def __iter__(self) -> Iterator[Item[T]]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def labels(self, key: str) -> list[str]:
        """List the distinct labels of a key, in order."""
        return list(dict.fromkeys(item.keys[key] for item in self if key in item.keys))

    def where(self, **wanted: str | list[str]) -> "Value[T]":
        """Keep the items with these keys. Picking one variable drops that key, as arithmetic would falsify it."""
        allowed = {key: _as_list(labels) for key, labels in wanted.items()}
        dropped = ["variable"] if len(allowed.get("variable", ())) == 1 else []
        kept = []
        for item in self:
            keys = with_parts(item.keys)
            if all(keys.get(key) in labels for key, labels in allowed.items()):
                kept.append(Item(_without(item.keys, dropped), item.data, item.trail))
        return Value(kept)

    def selected(self, **wanted: str | list[str]) -> "Value[T]":
        """Keep the items with these keys as `where` does, but decline a label that no item has."""
        with_all_keys = Value([Item(with_parts(item.keys), item.data) for item in self])
        for key, labels in wanted.items():
            available = with_all_keys.labels(key)
            for label in _as_list(labels):
                if label not in available:
                    raise Declined(unknown(key, label, available))
        found = self.where(**wanted)
        if not found:
            raise Declined("No item has all these keys.")
        return found

    def map(self, operation: Callable[..., Any], /, **parameters: Any) -> "Value[Any]":
        """Apply an operation to each item."""
        return self.join(operation, **parameters)

    def join(self, operation: Callable[..., Any], /, match: Sequence[str] = (), **arguments: Any) -> "Value[Any]":
        """Apply an operation to each item and its one partner, by the keys to `match`, in each other value."""
        if _sweeps(arguments):
            return self._sweep(arguments, lambda items, chosen: items.join(operation, match, **chosen))
        others = _paired(operation, arguments)
        items = self.items
        if key := getattr(operation, "adds_key", ""):
            items = self._for_each(key, others)
            match = [*match, key]
        partners = _Partners(others, match)

        def apply(item: Item[T]) -> Any:
            return operation(item.data, **(arguments | partners.of(item.keys)))

        return _gather(operation, arguments, items, apply)

    def reduce(
        self,
        operation: Callable[..., Any],
        /,
        over: str,
        match: Sequence[str] = (),
        average_members: Callable[[list[Any]], Any] | None = None,
        **arguments: Any,
    ) -> "Value[Any]":
        """Apply an operation to the items that differ only in the key `over`.

        Over `dataset`, the members of each first go through `average_members`, so that each model counts once.
        So do all the runs of one driving or regional model, over that key.
        """
        if _sweeps(arguments):
            return self._sweep(
                arguments, lambda items, chosen: items.reduce(operation, over, match, average_members, **chosen)
            )
        # A second input is either reduced along with the first, as a predictor is, or has one item for the whole group.
        roles = getattr(operation, "roles", {})
        paired = _paired(operation, arguments)
        reduced_along = {}
        for name in arguments:
            if roles.get(name) == "items":
                reduced_along[name] = paired.pop(name)
        partners_of_item = _Partners(reduced_along, match)
        reduced_keys = [over, "member"] if over == "dataset" else [over]
        partners_of_group = _Partners(paired, match, reduced_keys)

        def apply(group: Item[dict[str, list[Item[T]]]]) -> Any:
            first = []
            others = defaultdict(list)
            for members in group.data.values():
                notes.inherit(*(member.trail for member in members))
                partners = [partners_of_item.of(member.keys) for member in members]
                first.append(_as_one([member.data for member in members], average_members))
                for name in partners_of_item:
                    others[name].append(_as_one([partner[name] for partner in partners], average_members))
            result = operation(first, **(arguments | partners_of_group.of(group.keys) | others))
            return _counted(result, len(first), over)

        return _gather(operation, arguments, self._grouped(over), apply)

    def _for_each(self, key: str, arguments: Mapping[str, Any]) -> list[Item[T]]:
        """Repeat each item for every label that a second input has for this key."""
        second_inputs = [other for other in arguments.values() if isinstance(other, Value)]
        labels = second_inputs[0].labels(key)
        if not labels or self.labels(key):
            raise Declined(f"The second input needs the key `{key}`, and the first must not have it.")
        repeated = []
        for item in self:
            for label in labels:
                repeated.append(Item({**item.keys, key: label}, item.data, item.trail))
        return repeated

    def _sweep(self, arguments: dict[str, Any], apply: Callable[["Value[T]", Any], "Value[Any]"]) -> "Value[Any]":
        """Apply a call for each label of a swept key. An item that has the key already takes its own label's value."""
        sweeps = _sweeps(arguments)
        first = next(iter(sweeps.values()))  # the call comes back here for the sweeps of other keys
        lacking = [label for label in self.labels(first.key) if label not in first.values]
        if lacking:
            raise Declined(f"This sweep lacks the {first.key} {listing(lacking)}. Give it another key with `as`.")
        results: list[Item[Any]] = []
        for label in first.values:
            items = []
            for item in self:
                if item.keys.get(first.key, label) == label:
                    items.append(Item({**item.keys, first.key: label}, item.data, item.trail))
            chosen = dict(arguments)
            for name, sweep in sweeps.items():
                if sweep.key == first.key:  # parameters that are swept under one key go in step
                    chosen[name] = sweep.values[label]
            results += apply(Value(items), chosen)
        return Value(results)

    def _grouped(self, over: str) -> list[Item[dict[str, list[Item[T]]]]]:
        """Group the items that go into one result, and within a group by their label for `over`."""
        groups: dict[tuple[tuple[str, str], ...], dict[str, list[Item[T]]]] = defaultdict(lambda: defaultdict(list))
        for item in self:
            keys = with_parts(item.keys)
            if over not in keys and over != "variable":  # a single variable has no key
                raise Declined(f"There is no key {over} to reduce over. The keys are: {listing(keys) or 'none'}.")
            keys_left = tuple(sorted(left_by_reducing(item.keys, over).items()))
            groups[keys_left][keys.get(over, "")].append(item)
        return [Item(dict(keys), group) for keys, group in groups.items()]


class _Partners:
    """The values among an operation's arguments, indexed by the keys to match."""

    def __init__(self, arguments: Mapping[str, Any], match: Sequence[str], reduced: Sequence[str] = ()) -> None:
        self.match = [key for key in match if key not in reduced]
        self.index: dict[str, dict[tuple[str | None, ...], list[Item[Any]]]] = {}
        for name, other in arguments.items():
            if isinstance(other, Value):
                self.index[name] = defaultdict(list)
                for item in other:
                    self.index[name][tuple(map(with_parts(item.keys).get, self.match))].append(item)

    def __iter__(self) -> Iterator[str]:
        return iter(self.index)

    def of(self, keys: Keys) -> dict[str, Any]:
        """Find the data that go with an item, for each second input."""
        partners = {}
        for name in self.index:
            partner = self._find(name, with_parts(keys))
            notes.inherit(partner.trail)
            partners[name] = partner.data
        return partners

    def _find(self, name: str, keys: Keys) -> Item[Any]:
        for key in self.match:
            if key not in keys:
                raise Declined(f"There is no key {key} to match. The keys are: {listing(keys) or 'none'}.")
        found = self.index[name].get(tuple(keys[key] for key in self.match), [])
        for key in keys.keys() - KEYS:  # the cases of a sweep that both sides went through always belong together
            found = [item for item in found if item.keys.get(key, keys[key]) == keys[key]]
        if not found:
            every = chain.from_iterable(self.index[name].values())
            available = listing((describe(item.keys) or "one item" for item in every), 6)
            raise Declined(f"No partner in `{name}` has the same {' and '.join(self.match)}. It holds: {available}.")
        if len(found) > 1:
            raise Declined(
                f"More than one partner in `{name}`: they differ in {' and '.join(varying_keys(found))}. "
                "Add that to `match`, or select or reduce it first."
            )
        return found[0]


def varying_keys(items: "Value[Any] | list[Item[Any]]") -> list[str]:
    """List the keys in which the items differ."""
    differing = []
    for key in keys_of(items):
        labels = {item.keys.get(key) for item in items}
        if len(labels) > 1:
            differing.append(key)
    return differing


def _as_list(labels: str | list[str]) -> list[str]:
    return [labels] if isinstance(labels, str) else labels


def _as_one(members: list[Any], average: Callable[[list[Any]], Any] | None) -> Any:
    """Average a model's members, so that it counts once however many it has."""
    if len(members) == 1:
        return members[0]
    if average is None:
        raise TypeError("A dataset has several members, so `reduce` needs `average_members`.")
    return average(members)


def _sweeps(arguments: Mapping[str, Any]) -> dict[str, Each]:
    return {name: argument for name, argument in arguments.items() if isinstance(argument, Each)}


def _paired(operation: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out the arguments that the operation takes as whole values."""
    roles = getattr(operation, "roles", {})
    return {name: argument for name, argument in arguments.items() if roles.get(name) != "value"}


def _counted(result: Any, count: int, over: str) -> Any:
    """Record on an array how many items it was made from. The checker's kinds have no counts."""
    if hasattr(result, "attrs") and over != "variable":  # a formula's terms are no sample
        if "n" not in result.coords:
            result = result.assign_coords(n=count)
        result.attrs["counted"] = over
    return result


def _gather(
    operation: Any, arguments: Mapping[str, Any], items: Sequence[Item[Any]], apply: Callable[[Item[Any]], Any]
) -> Value[Any]:
    """Apply to every item, and name all that were declined in one message."""
    name = getattr(operation, "name", None) or getattr(operation, "__name__", "")
    shared = _shared_trails(operation, arguments, items)
    results = []
    declined = defaultdict(list)
    for item in items:
        try:
            with notes.about(item.keys), notes.new_trail() as trail:
                notes.inherit(item.trail, *shared)
                results.append(Item(item.keys, apply(item), trail))
        except Declined as error:
            declined[str(error)].append(describe(item.keys))
        except Exception as error:
            error.add_note(f"in {name}, for {describe(item.keys) or 'the ensemble'}")
            raise
    causes = []
    for cause, concerned in declined.items():
        subject = f"{name} for " if any(concerned) else name
        causes.append(f"{subject}{listing(concerned, 4)}: {cause}")
    if causes:
        raise Declined(one_a_line(causes))
    return Value(results)


def _shared_trails(operation: Any, arguments: Mapping[str, Any], items: Sequence[Item[Any]]) -> list[notes.Trail]:
    """Find the trails of the values that come whole. Those of a dataset with a result of its own stay with that."""
    paired = _paired(operation, arguments)
    with_own_result = Value(items).labels("dataset")
    trails = []
    for name, whole in arguments.items():
        if name not in paired and whole:
            trails += [item.trail for item in whole if item.keys.get("dataset") not in with_own_result]
    return trails


def _without(keys: Keys, names: Sequence[str]) -> dict[str, str]:
    return {key: label for key, label in keys.items() if key not in names}
