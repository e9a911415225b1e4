"""What all figures share: style, labels, colours and saving."""

import json
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import xarray as xr

from . import units
from .align import in_units
from .errors import Declined, listing
from .files import atomic, write_text
from .findings import dimension_labels
from .job import Job
from .kinds import Kind
from .value import KEYS, Item, Value

WIDTH = 7.2  # inches: two columns of a journal page
# Okabe and Ito's palette, which readers with a colour deficiency can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7A6A00", "#555555")
STYLE = {
    "font.size": 8.5,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "0.9",
    "legend.frameon": False,
    "text.parse_math": False,  # a user's dollar sign stays text
    "savefig.dpi": 170,
    "pdf.fonttype": 42,
}
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def new_figure(height: float) -> Any:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update(STYLE)  # type: ignore[arg-type]
    return Figure(figsize=(WIDTH, height), layout="constrained")


def save(job: Job, **figures: Any) -> None:
    """Write each figure in the formats that its rule lists, and the notes on their data for the report."""
    for name, figure in figures.items():
        for path in job.snakemake.output[name]:
            with atomic(path) as draft:
                figure.savefig(draft)
    write_text(job.snakemake.output.notes, json.dumps(list(job.notes)))


def pretty_units(text: str) -> str:
    raised = re.sub(r"(?<=[A-Za-z])(?<!\de)(-?\d+)", lambda power: power[1].translate(_SUPERSCRIPT), text)
    return "" if text == "1" else raised.replace("degC", "°C")


def axis_label(data: xr.DataArray, width: int = 60) -> str:
    name, unit = data.attrs.get("long_name", ""), pretty_units(data.attrs["units"])
    return textwrap.fill(name[:1].upper() + name[1:] + (f" ({unit})" if unit else ""), width)


def heading(title: str) -> str:
    return textwrap.fill(title, 85)


def colours(count: int) -> Sequence[Any]:
    import matplotlib

    if count <= len(PALETTE):
        return PALETTE[:count]
    return [matplotlib.colormaps["turbo"](step / (count - 1)) for step in range(count)]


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
    """The items in one set of units, with each dimension that is not kept turned into a key."""
    target = (value.items[0].data if like is None else like).attrs["units"]
    items = []
    for item in value:
        data = item.data.compute()
        scale, offset = units.conversion(data.attrs["units"], target, bool(data.attrs.get("difference")))
        limits = {name: data[name].variable * scale + offset for name in ("low", "high") if name in data.coords}
        parts = [Item(item.keys, in_units(data, target).assign_coords(limits))]
        for dim in (str(dim) for dim in data.dims if dim not in keep):
            unit = data[dim].attrs.get("units", "")
            texts = [
                f"{v:g} {unit}".strip() if isinstance(v, float) else str(v) for v in dimension_labels(data, dim)[1]
            ]
            parts = [Item({**p.keys, dim: text}, p.data.isel({dim: i})) for p in parts for i, text in enumerate(texts)]
        items += parts
    return Value(items)


def varying_keys(value: Value[Any]) -> list[str]:
    every = dict.fromkeys([*KEYS, *(key for item in value for key in item.keys)])
    return [key for key in every if len({item.keys.get(key) for item in value}) > 1]


def label_of(item: Item[Any], keys: Sequence[str]) -> str:
    return " ".join(item.keys[key] for key in keys if key in item.keys)


def telling_keys(value: Value[Any], first: str | None = None) -> list[str]:
    """The fewest keys, from `first` on, that tell the items apart."""
    keys: list[str] = []
    for key in dict.fromkeys([first, *varying_keys(value)]):
        if key and len({label_of(i, [*keys, key]) for i in value}) > len({label_of(i, keys) for i in value}):
            keys.append(key)
    return keys


def ensemble_label(item: Item[xr.DataArray]) -> str:
    """What to call an item that has no dataset."""
    counted = {"dataset": "datasets", "member": "members"}.get(item.data.attrs.get("counted", ""))
    return f"Ensemble of {int(item.data['n'].max())} {counted}" if counted and "n" in item.data.coords else ""
