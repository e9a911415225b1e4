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
from ..core.value import KEYS, Item, Value, describe, varying_keys, with_parts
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
    return heading(name, shown[0].attrs["units"])


def heading(name: str, units: str) -> str:
    """Put units in brackets after a name. They stay on one line where the text is wrapped."""
    unit = pretty_units(units).replace(" ", "\N{NO-BREAK SPACE}")
    return f"{name} ({unit})" if unit else name


def quantity_name(data: xr.DataArray) -> str:
    return capitalised(display_name(data.attrs.get("long_name", "")))


def shared_label(items: Iterable[Item[xr.DataArray]]) -> str:
    return axis_label(*(item.data for item in items))


def partner(item: Item[Any], other: Value[Any], name: str) -> Any:
    """Find the data of the one item of `other` that agrees with this one in the keys that both have."""
    found = []
    for candidate in other:
        shared = candidate.keys.keys() & item.keys.keys()
        if all(candidate.keys[key] == item.keys[key] for key in shared):
            found.append(candidate)
    if len(found) != 1:
        count = "more than one partner" if found else "no partner"
        raise Declined(f"{describe(item.keys) or 'The item'} has {count} in `{name}`. Select or reduce it first.")
    return found[0].data


def check_drawable(value: Value[Kind], *keys: str | None) -> None:
    """Decline items that cannot share an axis, and keys that they do not have."""
    available: set[str] = set()
    for item in value:
        first = value.items[0].data
        if item.data.units and first.units:
            units.conversion(item.data.units, first.units)  # it declines units that do not convert
        available.update(item.keys, item.data.dims)  # a dimension becomes a key when the item is unfolded
    for key in keys:
        if key is not None and key not in available:
            raise Declined(f"There is no key {key!r} to draw by. There are: {listing(sorted(available)) or 'none'}.")


def unfolded(value: Value[xr.DataArray], keep: Sequence[str], like: xr.DataArray | None = None) -> Value[xr.DataArray]:
    """Convert the items to the units of `like` or of the first, and turn each dimension that is not kept into a key."""
    if like is None:
        like = value.items[0].data
    items: list[Item[xr.DataArray]] = []
    for item in value:
        data = in_units(item.data.compute(), like.attrs["units"])
        items += _unfold(Item(item.keys, data), keep)
    return Value(items)


def _unfold(item: Item[xr.DataArray], keep: Sequence[str]) -> Iterator[Item[xr.DataArray]]:
    """Split an item along the first dimension that is not kept, and its parts along the next."""
    others = [str(dim) for dim in item.data.dims if dim not in keep]
    if not others:
        yield item
        return
    dim = others[0]
    unit = item.data[dim].attrs.get("units", "")
    _, labels = dimension_labels(item.data, dim)
    for place, label in enumerate(labels):
        if dim == "month":
            label = MONTH_NAMES[label - 1]
        elif isinstance(label, float):
            label = f"{label:g} {unit}".strip()
        keys = {**item.keys, label_name(dim, item.keys): str(label)}
        yield from _unfold(Item(keys, item.data.isel({dim: place})), keep)


def label_of(item: Item[Any], keys: Sequence[str]) -> str:
    """Write an item's labels for these keys, as in print."""
    labels = with_parts(item.keys)
    words = []
    for key in keys:
        if key in labels:
            name = display_name(labels[key])
            words.append(capitalised(name) if key == "step" else name)
    return ", ".join(words)


def telling_keys(value: Value[Any], first: str | None = None) -> list[str]:
    """Find the fewest keys, from `first` on, that tell the items apart."""
    keys: list[str] = []
    for key in dict.fromkeys([first, "step", *varying_keys(value)]):
        if key and _count_labels(value, [*keys, key]) > _count_labels(value, keys):
            keys.append(key)
    return keys


def _count_labels(value: Value[Any], keys: Sequence[str]) -> int:
    return len({label_of(item, keys) for item in value})


def ensemble_label(item: Item[xr.DataArray]) -> str:
    """Name an item that has no dataset."""
    counted = item.data.attrs.get("counted")
    if counted in ("dataset", "member") and "n" in item.data.coords:
        return f"Ensemble of {int(item.data['n'].max())} {counted}s"
    return "Ensemble"


def name_of(item: Item[xr.DataArray], keys: Sequence[str]) -> str:
    """Name an item by its dataset or ensemble, and its other keys among these."""
    rest = label_of(item, [key for key in keys if key != "dataset"])
    if "step" in keys and "dataset" not in keys:  # the steps of a figure are named for what they are
        return rest
    if "domain" in item.keys:  # of a regional model's run, whose dataset says nothing
        of_run = [key for key in KEYS if key in ("experiment", "domain", *keys)]
        others = [key for key in keys if key not in KEYS]
        return label_of(item, of_run + others)
    source = label_of(item, ["dataset"]) or ensemble_label(item)
    return f"{source}, {rest}" if rest else source


def own_labels(items: Sequence[Item[xr.DataArray]]) -> list[str]:
    """Give each item a label that no other has. One that has the key `label` starts from that."""
    keys = telling_keys(Value(items))
    labels = [item.keys.get("label") or name_of(item, keys) for item in items]
    return told_apart(labels, items, [str(number + 1) for number in range(len(items))])


def told_apart(labels: Sequence[str], items: Sequence[Item[xr.DataArray]], last_resort: Sequence[str]) -> list[str]:
    """Add to equal labels what their items differ in, such as the quantity or the period."""
    labels = list(labels)
    for label, uses in Counter(labels).items():
        if uses == 1:
            continue
        places = [place for place, other in enumerate(labels) if other == label]
        words = _distinctions([items[place] for place in places], [last_resort[place] for place in places])
        for place, word in zip(places, words, strict=True):
            if word:
                labels[place] = f"{label} ({word})"
    return labels


def _distinctions(items: list[Item[xr.DataArray]], last_resort: list[str]) -> list[str]:
    """Find a different word for each item, or else number them."""
    described = [fields_of([item]) for item in items]
    for name in DISTINCTIONS:
        words = [fields[name] for fields in described]
        if len(set(words)) == len(items):
            return words
    if len(set(last_resort)) == len(items):
        return last_resort
    return [str(place + 1) for place in range(len(items))]


def name_rows(axis: Any, names: Sequence[str], **text: Any) -> None:
    """Put a name on each whole number of an axis. The page drops none of them, however crowded they are."""
    axis.set_ticks(range(len(names)), names, **text)
    axis.set_gid("names")  # by which page.py knows such an axis
    axis.set_tick_params(which="minor", length=0)


def title_of(item: Item[xr.DataArray], keys: Sequence[str]) -> str:
    """Title a panel by its item's name, with its count of members, and with its time if it is a snapshot."""
    coords = item.data.coords
    parts = [name_of(item, keys)]
    if "domain" in item.keys and "n" in coords and int(coords["n"].max()) > 1:
        parts.append(f"{int(coords['n'].max())} members")
    if "at_time" in coords and coords["at_time"].ndim == 0:
        parts.append(str(coords["at_time"].values).replace("T", " "))
    return ", ".join(filter(None, parts))
