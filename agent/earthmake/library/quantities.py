"""What a question may ask about: the variables of the data, and the quantities that recipes derive from them."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from ..config import yamlfile
from ..runtime.core import variables

INDICES = ("nino34", "nino3", "nino4", "nino12")  # each is the SST of the region with its name


@cache
def derived() -> dict[str, dict[str, Any]]:
    return dict(yamlfile.load(Path(__file__).with_suffix(".yaml")))


def about(name: str) -> dict[str, Any]:
    if name.removesuffix("_anomaly") in INDICES and name not in INDICES:
        return {"name": f"{about(name.removesuffix('_anomaly'))['name']} anomaly", "given": "K"}
    return {"name": name, **variables.table().get(name, {}), **derived().get(name, {})}


def inputs(name: str, present: Collection[str]) -> list[str]:
    """The variables among those present that give a quantity: itself if it is there. There may be none."""
    return next((list(names) for names in ([name], *about(name).get("inputs", ())) if set(names) <= set(present)), [])
