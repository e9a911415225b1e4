"""What all figures share: parameters, labels and colours. `layout.py` puts their panels on a page."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

import xarray as xr

from ..core import units
from ..core.align import in_units
from ..core.errors import Declined, listing, unknown
from ..core.kinds import Kind
from ..core.labels import capitalised, dimension_labels, label_name, names_in_words, pretty_units
from ..core.periods import MONTH_NAMES
from ..core.value import KEYS, Item, Value, describe

Title = Annotated[str, "the figure's title, which may hold {name}, {variable} and {scope}; by default from the value"]
Width = Annotated[str, "single (89 mm), double (183 mm), or a length such as 120 mm"]
Colours = Annotated[str | None, "a colour map of Matplotlib or cmocean: viridis, cmo.rain"]
Limits = Annotated[tuple[float, float] | None, "the ends of the axis or scale that shows the values"]
PANEL_LIMIT = 48
WIDTHS = {"single": "89 mm", "double": "183 mm"}
# Okabe and Ito's palette, which readers with a colour deficiency can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7A6A00", "#555555")
MARKERS = "os^DvP*X<>"
# As in the IPCC's sixth assessment report.
EXPERIMENT_COLOURS = {
    "ssp119": "#00ADCF",
    "ssp126": "#173C66",
    "ssp245": "#F79420",
    "ssp370": "#E71D25",
    "ssp585": "#951B1E",
    "historical": "#7F7F7F",
    "hist-GHG": "#D55E00",
    "hist-aer": "#0072B2",
    "hist-nat": "#009E73",
}


def inches(width: str) -> float:
    try:
        length = units.magnitude(WIDTHS.get(width, width), "inch")
    except Declined:
        raise Declined(unknown("width", width, [*WIDTHS, "a length such as 120 mm"])) from None
    if not 2 <= length <= 20:
        raise Declined(f"A figure's width is from 51 to 508 mm, not {width}.")
    return length


def check_limits(*every: tuple[float, float] | None) -> None:
    for limits in every:
        if limits and limits[0] >= limits[1]:
            raise Declined(f"Limits go from low to high, not from {limits[0]:g} to {limits[1]:g}.")


def check_panels(count: int) -> None:
    if count > PANEL_LIMIT:
        raise Declined(f"It would draw {count} panels, and the limit is {PANEL_LIMIT}. Select or reduce first.")


def axis_label(*shown: xr.DataArray) -> str:
    """Name all the quantities on an axis, which are in the units of the first."""
    name = capitalised(names_in_words(data.attrs.get("long_name", "") for data in shown))
    unit = pretty_units(shown[0].attrs["units"]).replace(" ", "\N{NO-BREAK SPACE}")
    return f"{name} ({unit})" if unit else name


def shared_label(items: Iterable[Item[xr.DataArray]]) -> str:
    return axis_label(*(item.data for item in items))


def colours(count: int) -> Sequence[Any]:
    import matplotlib

    if count <= len(PALETTE):
        return PALETTE[:count]
    return [matplotlib.colormaps["turbo"](step / (count - 1)) for step in range(count)]


def colours_of(labels: Sequence[str]) -> dict[str, Any]:
    """Choose a colour for each label. Experiments have their usual ones."""
    if set(labels) <= set(EXPERIMENT_COLOURS):
        return {label: EXPERIMENT_COLOURS[label] for label in labels}
    return dict(zip(labels, colours(len(labels)), strict=True))


def symbol(number: int) -> dict[str, Any]:
    """Choose a marker's shape and colour, different for each of 80 numbers."""
    shape, colour = divmod(number, len(PALETTE))
    return {"marker": MARKERS[shape % len(MARKERS)], "color": PALETTE[colour], "linestyle": "", "markersize": 4.5}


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
    every = dict.fromkeys([*KEYS, *(key for item in value for key in item.keys)])
    return [key for key in every if len({item.keys.get(key) for item in value}) > 1]


def label_of(item: Item[Any], keys: Sequence[str]) -> str:
    return " ".join(item.keys[key] for key in keys if key in item.keys)


def telling_keys(value: Value[Any], first: str | None = None) -> list[str]:
    """Find the fewest keys, from `first` on, that tell the items apart."""
    keys: list[str] = []
    for key in dict.fromkeys([first, *varying_keys(value)]):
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
    if "domain" in item.keys:  # of a regional model's run, whose dataset says nothing
        return label_of(
            item, [key for key in KEYS if key in ("experiment", "domain", *keys)] + [k for k in keys if k not in KEYS]
        )
    return ", ".join(filter(None, [item.keys.get("dataset") or ensemble_label(item), rest]))


def title_of(item: Item[xr.DataArray], keys: Sequence[str]) -> str:
    """Title a panel by its item's name, with its domain, and with its time if it is a snapshot."""
    when = item.data.coords.get("at_time")
    moment = str(when.values).replace("T", " ") if when is not None and not when.ndim else ""
    count = int(item.data["n"].max()) if "domain" in item.keys and "n" in item.data.coords else 1
    return ", ".join(filter(None, [name_of(item, keys), f"{count} members" if count > 1 else "", moment]))
