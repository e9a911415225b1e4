"""The operations, one module a topic. `ops.area_mean` finds one by name in whichever module declares it."""

import importlib
import pkgutil
from functools import cache

from ..declare import OPERATIONS, Operation


@cache
def every() -> dict[str, Operation]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    if hidden := set(OPERATIONS) & {module.name for module in pkgutil.iter_modules(__path__)}:
        raise ImportError(f"A module may not be named like an operation: {hidden}")
    return dict(sorted(OPERATIONS.items()))


def __getattr__(name: str) -> Operation:
    if name.startswith("_") or name not in every():
        raise AttributeError(f"There is no operation {name!r}.")
    return every()[name]
