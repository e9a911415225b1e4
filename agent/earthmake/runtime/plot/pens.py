"""The colour and the dashes of each curve: the plan's for its key, else the next of the style."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from ..core.errors import Declined, unknown
from ..core.kinds import Kind
from ..core.value import Item, Value
from ..core.wording import display_name
from . import style

Pen = dict[str, Any]  # keyword arguments of Matplotlib's `plot`
ColoursByKey = Annotated[
    dict[str, str] | None, "colours by key, or for `overlay` or `reference`: {ssp585: firebrick, overlay: black}"
]
LineStyles = Annotated[
    dict[str, Literal["solid", "dashed", "dotted", "dashdot"]] | None, "the same for dashes: {ssp126: dashed}"
]
LAYERS = ("overlay", "reference")
MARKERS = "os^DvP*X<>"
DASHES = ("-", "--", ":", "-.")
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
Orders = Sequence[Sequence[str]]  # for each key, its labels in all the figures of a plan
_orders: ContextVar[Orders] = ContextVar("orders", default=())


@dataclass(frozen=True)
class Choices:
    """The colours and line styles that a plan gives."""

    colours: Mapping[str, str] | None = None
    line_styles: Mapping[str, str] | None = None

    def of(self, item: Item[Any], layer: str = "") -> Pen:
        """Find what the plan chose for an item's layer, or else for one of its keys."""
        names = [layer, *item.keys.values(), *map(display_name, item.keys.values())]
        pen: Pen = {}
        for name in filter(None, names):
            if self.colours and name in self.colours:
                pen.setdefault("color", self.colours[name])
            if self.line_styles and name in self.line_styles:
                pen.setdefault("linestyle", self.line_styles[name])
        return pen

    def without(self, name: str) -> "Choices":
        colours, line_styles = dict(self.colours or {}), dict(self.line_styles or {})
        colours.pop(name, None)
        line_styles.pop(name, None)
        return Choices(colours, line_styles)

    def check(self, value: Value[Kind]) -> None:
        """Decline what is no colour, and a key that nothing has."""
        if not (self.colours or self.line_styles):
            return
        from matplotlib.colors import is_color_like

        for colour in (self.colours or {}).values():
            if not is_color_like(colour):
                raise Declined(f"{colour!r} is no colour. Give a name such as firebrick, or '#B22222' in quotes.")
        if any(item.data.dims - {"time", "lat", "lon"} for item in value):
            return  # the labels along other dimensions become keys, and only the job knows them
        labels: list[str] = []
        for item in value:
            labels += item.keys.values()
        known = [*dict.fromkeys(labels), *LAYERS]
        for name in (*(self.colours or ()), *(self.line_styles or ())):
            if name not in (*known, *map(display_name, known)):
                raise Declined(unknown("key", name, known))


@contextmanager
def in_order_of(orders: Orders) -> Iterator[None]:
    """Give each label the pen of its place in these lists, whichever others a figure shows."""
    token = _orders.set(orders)
    try:
        yield
    finally:
        _orders.reset(token)


def _order_of(labels: list[str]) -> list[str]:
    """List, as in print, the labels of the plan's key that has most of these, and then the rest of these."""
    shown = list(map(display_name, labels))
    best: list[str] = []
    for order in _orders.get():
        names = list(map(display_name, order))
        if len({*names} & {*shown}) > len({*best} & {*shown}):
            best = names
    return list(dict.fromkeys([*best, *shown]))


def pens_for(labels: Sequence[str]) -> dict[str, Pen]:
    """Choose a pen for each label. Experiments have their usual colours, unless the style has its own."""
    labels = list(dict.fromkeys(labels))
    usual = {display_name(name): colour for name, colour in EXPERIMENT_COLOURS.items()}
    order = _order_of(labels)
    if not style.has_own_cycle() and all(name in usual for name in order):
        return {label: {"color": usual[display_name(label)]} for label in labels}

    cycle = style.cycle()
    numbers = {label: order.index(display_name(label)) for label in labels}
    if len({number % len(cycle) for number in numbers.values()}) < len(labels):
        # The plan has more labels than the style has colours. Telling this figure's apart comes first.
        numbers = {label: number for number, label in enumerate(sorted(labels, key=numbers.__getitem__))}
    pens = {}
    for label, number in numbers.items():
        turn, place = divmod(number, len(cycle))
        pens[label] = dict(cycle[place])
        if turn:  # the colours have come round again
            pens[label]["linestyle"] = DASHES[turn % len(DASHES)]
    return pens


def colours_for(labels: Sequence[str]) -> dict[str, Any]:
    """Choose a colour for each label, where no dashes can tell two apart."""
    import matplotlib

    colours = {label: pen["color"] for label, pen in pens_for(labels).items()}
    if len(set(map(str, colours.values()))) == len(colours):
        return colours
    # The style has too few colours, so they are taken evenly from a colour map.
    name = style.setting("image.cmap") if style.is_chosen("image.cmap") else "turbo"
    ramp = matplotlib.colormaps[name]
    return {label: ramp(number / (len(colours) - 1)) for number, label in enumerate(colours)}


def symbol(number: int) -> Pen:
    """Choose a marker's shape and colour. With Earthmake's eight colours, 80 differ."""
    shape = number // len(style.cycle())
    return {"marker": MARKERS[shape % len(MARKERS)], "color": style.colour(number), "linestyle": ""}
