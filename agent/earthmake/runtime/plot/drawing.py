"""What all figures share: parameters, checks and labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

import xarray as xr

from ..core import units
from ..core.align import in_units
from ..core.errors import Declined, listing
from ..core.figure_options import check_limits as check_limits
from ..core.figure_options import inches as inches
from ..core.kinds import Kind
from ..core.labels import dimension_labels, fields_of, label_name
from ..core.periods import MONTH_NAMES
from ..core.value import KEYS, Item, Value, describe, keys_of, with_parts
from ..core.wording import capitalised, display_name, names_in_words, pretty_units

Title = Annotated[str, "the figure's title, which may hold {name}, {variable} and {scope}; by default from the value"]
Width = Annotated[str, "single (89 mm), double (183 mm), or a length such as 120 mm"]
Colours = Annotated[str | None, "a colour map of Matplotlib or cmocean: viridis, cmo.rain"]
Limits = Annotated[tuple[float, float] | None, "the ends of the axis or scale that shows the values"]
Levels = Annotated[list[float] | None, "the values at which the colour changes, in place of `limits`"]
PANEL_LIMIT = 48
# What tells apart two curves whose keys do not, in the order in which it is tried.
DISTINCTIONS = ("name", "region", "season", "period", "baseline")


def check_panels(count: int) -> None:
    if count > PANEL_LIMIT:
        raise Declined(f"It would draw {count} panels, and the limit is {PANEL_LIMIT}. Select or reduce first.")


def axis_label(*shown: xr.DataArray) -> str:
    """Name all the quantities on an axis, which are in the units of the first."""
    name = capitalised(names_in_words(display_name(data.attrs.get("long_name", "")) for data in shown))
    unit = pretty_units(shown[0].attrs["units"]).replace(" ", "\N{NO-BREAK SPACE}")
    return f"{name} ({unit})" if unit else name


def quantity_name(data: xr.DataArray) -> str:
    return capitalised(display_name(data.attrs.get("long_name", "")))


def shared_label(items: Iterable[Item[xr.DataArray]]) -> str:
    return axis_label(*(item.data for item in items))


def partner(item: Item[Any], other: Value[Any], name: str) -> Any:
    """Find the data of the one item of `other` that agrees with this one in the keys that both have."""
    found = [o for o in other if all(item.keys.get(key, label) == label for key, label in o.keys.items())]
    if len(found) != 1:
        count = "more than one partner" if found else "no partner"
        raise Declined(f"{describe(item.keys) or 'The item'} has {count} in `{name}`. Select or reduce it first.")
    return found[0].data


def check_drawable(value: Value[Kind], *keys: str | None) -> None:
    """Decline items that cannot share an axis, and keys that they do not have."""
    kinds = [item.data for item in value]
    for kind in kinds:
        if kind.units and kinds[0].units:
            units.conversion(kind.units, kinds[0].units)
    have = {key for item in value for key in item.keys} | {dim for kind in kinds for dim in kind.dims}
    for key in keys:
        if key is not None and key not in have:
            raise Declined(f"There is no key {key!r} to draw by. There are: {listing(sorted(have)) or 'none'}.")


def unfolded(value: Value[xr.DataArray], keep: Sequence[str], like: xr.DataArray | None = None) -> Value[xr.DataArray]:
    """Convert the items to one set of units, and turn each dimension that is not kept into a key."""
    target = (value.items[0].data if like is None else like).attrs["units"]
    items = []
    for item in value:
        data = in_units(item.data.compute(), target)
        parts = [Item(item.keys, data)]
        for dim in (str(dim) for dim in data.dims if dim not in keep):
            parts = [piece for part in parts for piece in _split(part, dim)]
        items += parts
    return Value(items)


def _split(item: Item[xr.DataArray], dim: str) -> Iterator[Item[xr.DataArray]]:
    unit = item.data[dim].attrs.get("units", "")
    for place, label in enumerate(dimension_labels(item.data, dim)[1]):
        if dim == "month":
            label = MONTH_NAMES[label - 1]
        elif isinstance(label, float):
            label = f"{label:g} {unit}".strip()
        yield Item({**item.keys, label_name(dim, item.keys): str(label)}, item.data.isel({dim: place}))


def varying_keys(value: Value[Any]) -> list[str]:
    return [key for key in keys_of(value) if len({item.keys.get(key) for item in value}) > 1]


def label_of(item: Item[Any], keys: Sequence[str]) -> str:
    """Write an item's labels for these keys, as in print."""
    words = []
    for key in keys:
        if key in with_parts(item.keys):
            name = display_name(with_parts(item.keys)[key])
            words.append(capitalised(name) if key == "step" else name)
    return ", ".join(words)


def telling_keys(value: Value[Any], first: str | None = None) -> list[str]:
    """Find the fewest keys, from `first` on, that tell the items apart."""
    keys: list[str] = []
    for key in dict.fromkeys([first, "step", *varying_keys(value)]):
        if key and len({label_of(i, [*keys, key]) for i in value}) > len({label_of(i, keys) for i in value}):
            keys.append(key)
    return keys


def ensemble_label(item: Item[xr.DataArray]) -> str:
    """Name an item that has no dataset."""
    counted = {"dataset": "datasets", "member": "members"}.get(item.data.attrs.get("counted", ""))
    return f"Ensemble of {int(item.data['n'].max())} {counted}" if counted and "n" in item.data.coords else "Ensemble"


def name_of(item: Item[xr.DataArray], keys: Sequence[str]) -> str:
    """Name an item by its dataset or ensemble, and its other keys among these."""
    rest = label_of(item, [key for key in keys if key != "dataset"])
    if "step" in keys and "dataset" not in keys:  # the steps of a figure are named for what they are
        return rest
    if "domain" in item.keys:  # of a regional model's run, whose dataset says nothing
        return label_of(
            item, [key for key in KEYS if key in ("experiment", "domain", *keys)] + [k for k in keys if k not in KEYS]
        )
    return ", ".join(filter(None, [label_of(item, ["dataset"]) or ensemble_label(item), rest]))


def own_labels(items: Sequence[Item[xr.DataArray]]) -> list[str]:
    """Give each item a label that no other has. One that has the key `label` starts from that."""
    keys = telling_keys(Value(items))
    labels = [item.keys.get("label") or name_of(item, keys) for item in items]
    return told_apart(labels, items, [str(number + 1) for number in range(len(items))])


def told_apart(labels: Sequence[str], items: Sequence[Item[xr.DataArray]], last_resort: Sequence[str]) -> list[str]:
    """Add to equal labels what their items differ in, such as the quantity or the period."""
    labels = list(labels)
    for label in [label for label, uses in Counter(labels).items() if uses > 1]:
        alike = [number for number, other in enumerate(labels) if other == label]
        described = [fields_of([items[number]]) for number in alike]
        candidates = [[fields[name] for fields in described] for name in DISTINCTIONS]
        candidates += [[last_resort[number] for number in alike], [str(place + 1) for place in range(len(alike))]]
        words = next(words for words in candidates if len(set(words)) == len(alike))
        for number, word in zip(alike, words, strict=True):
            labels[number] = f"{label} ({word})" if word else label
    return labels


def name_rows(axis: Any, names: Sequence[str], **text: Any) -> None:
    """Put a name on each whole number of an axis. The page drops none of them, however crowded they are."""
    axis.set_ticks(range(len(names)), names, **text)
    axis.set_gid("names")
    axis.set_tick_params(which="minor", length=0)


def title_of(item: Item[xr.DataArray], keys: Sequence[str]) -> str:
    """Title a panel by its item's name, with its domain, and with its time if it is a snapshot."""
    when = item.data.coords.get("at_time")
    moment = str(when.values).replace("T", " ") if when is not None and not when.ndim else ""
    count = int(item.data["n"].max()) if "domain" in item.keys and "n" in item.data.coords else 1
    return ", ".join(filter(None, [name_of(item, keys), f"{count} members" if count > 1 else "", moment]))
