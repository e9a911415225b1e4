"""How lines are styled and named, whatever their axis: the items, what is laid over them, and their references."""

from typing import Annotated, Any, NamedTuple

import xarray as xr

from ..core.errors import Declined
from ..core.grids import SPACE
from ..core.kinds import Kind
from ..core.value import Item, Value
from . import drawing

Overlay = Annotated[Value | None, "a step to draw on top, such as the ensemble mean"]
Reference = Annotated[Value | None, "a step to draw on top in black, such as observations"]
LEGEND_LIMIT = 12  # more items than this are drawn in grey, with one entry in the legend
GREY, DARK_RED = "0.6", "#B2182B"
DASHES = ("-", "--", ":", "-.")


class Layers(NamedTuple):
    """The items of a figure, in one set of units."""

    main: Value[xr.DataArray]
    overlay: Value[xr.DataArray]
    reference: Value[xr.DataArray]

    @classmethod
    def of(cls, value: Value[Any], overlay: Overlay, reference: Reference, keep: tuple[str, ...]) -> "Layers":
        """Unfold all dimensions but those to `keep`."""
        main = drawing.unfolded(value, keep)
        first = main.items[0].data
        return cls(main, *(drawing.unfolded(layer or Value([]), keep, first) for layer in (overlay, reference)))

    @property
    def first(self) -> xr.DataArray:
        return self.main.items[0].data

    @property
    def items(self) -> list[Item[xr.DataArray]]:
        return [*self.main, *self.overlay, *self.reference]

    def name_in(self, layer: Value[xr.DataArray], item: Item[xr.DataArray]) -> str:
        """Name an item that lies on top, with its quantity if the axis does not name that."""
        name, quantity = drawing.name_of(item, drawing.telling_keys(layer)), item.data.attrs.get("long_name")
        on_axis = {each.data.attrs.get("long_name") for each in self.main}
        return name if not quantity or quantity in on_axis else f"{name} ({quantity})"

    def overlay_style(self, number: int) -> dict[str, Any]:
        """Style a line of the overlay. Black is the reference's, where there is one."""
        label = self.name_in(self.overlay, self.overlay.items[number])
        return {"color": DARK_RED if self.reference else "black", "linestyle": DASHES[number % 4], "label": label}

    def reference_style(self, number: int) -> dict[str, Any]:
        label = self.name_in(self.reference, self.reference.items[number])
        return {"color": "black", "linestyle": DASHES[number % 4], "label": label}


def colours_or_grey(names: list[str]) -> dict[str, Any]:
    distinct = list(dict.fromkeys(names))
    return dict.fromkeys(distinct, GREY) if len(distinct) > LEGEND_LIMIT else drawing.colours_of(distinct)


def check_without_grid(
    *values: Value[Kind] | None, keys: tuple[str | None, ...], limits: Any, width: str
) -> list[Kind]:
    """Decline layers that cannot share an axis, or that still have a grid. Returns their kinds."""
    every = Value([item for value in values for item in value or ()])
    drawing.check_drawable(every, *keys)
    drawing.check_limits(limits)
    drawing.inches(width)
    if any(item.data.dims & set(SPACE) for item in every):
        raise Declined("It cannot draw a grid. Put `area_mean` before it, or use `map`.")
    return [item.data for item in every]
