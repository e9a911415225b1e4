"""What a question may ask about: the variables of the data, and the quantities that can be derived from them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from .. import packs
from ..runtime.core import variables

NINO = ("nino34", "nino3", "nino4", "nino12")  # each is the SST of the region with its name
Call = Mapping[str, Mapping[str, Any]]  # an operation with its parameters


@dataclass(frozen=True)
class Quantity:
    key: str
    name: str
    shown: str | None = None  # the units in which it is reported
    given: str | None = None  # the units of files that state none
    has_levels: bool = False
    inputs: Sequence[Sequence[str]] = ()  # the sets of variables from which it can be derived
    frequency: str | None = None  # of those inputs
    combine: Call | None = None  # makes one variable of several, before `first`
    first: Call | None = None  # works on the raw field
    total: Call | None = None  # takes the place of the area mean
    last: Call | None = None  # follows all means
    calibrated: bool = False  # `first` takes the years that it is measured against
    reaches_back: bool = False  # a year's value depends on the days before it
    counts: bool = False  # days or events
    monthly: bool = False  # it is an index of single months
    layered: bool = False  # `first` takes a layer
    ratio: bool = False  # of means, so that it has no mean of its own
    parts: Sequence[str] = ()  # quantities that add up to it
    cells: str | None = None  # the region that it is summed over
    regions: Mapping[str, Any] = field(default_factory=dict)  # the cells that a region's name stands for with it
    becomes: Mapping[str, str] = field(default_factory=dict)  # the quantity that it is in a region
    assumption: str = ""

    def inputs_among(self, present: Collection[str]) -> list[str]:
        """Choose the variables that give this quantity: itself if it is there. There may be none."""
        for names in ([self.key], *self.inputs):
            if set(names) <= set(present):
                return list(names)
        return []


@cache
def derived() -> dict[str, dict[str, Any]]:
    """Load the core's derived quantities, and those in `quantities/` beside each pack's words."""
    entries: dict[str, dict[str, Any]] = {}
    for path in (Path(__file__).with_suffix(".yaml"), *packs.files("words", "quantities/*.yaml")):
        entries |= yaml.load(path.read_bytes(), yaml.CSafeLoader)
    return entries


@cache
def _derivers() -> list[Callable[[str], dict[str, Any]]]:
    """Find the packs' functions that describe names which no list can hold, such as spi6."""
    return packs.functions("words", "derive")


@cache
def quantity(key: str) -> Quantity:
    index = key.removesuffix("_anomaly")
    if index != key and index in NINO:
        return Quantity(key, f"{quantity(index).name} anomaly", given="K")
    known = variables.table().get(key, {})
    entries = {"name": known.get("name", key), "shown": known.get("shown"), "has_levels": "levels" in known}
    for derive in _derivers():
        entries |= derive(key)
    return Quantity(key, **entries | derived().get(key, {}))
