"""The operations, one module a topic. `ops.area_mean` finds one by name in whichever module declares it."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from ..core.declare import OPERATIONS, Operation


@cache
def every() -> dict[str, Operation]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    if hidden := set(OPERATIONS) & {module.name for module in pkgutil.iter_modules(__path__)}:
        raise ImportError(f"A module may not be named like an operation: {hidden}")
    return dict(sorted(OPERATIONS.items()))


def __getattr__(name: str) -> Operation:
    """A job imports only the modules that it uses. A new bundle would compile all the others for nothing."""
    if name not in OPERATIONS and not name.startswith("_"):
        for file in Path(__file__).parent.glob("[!_]*.py"):
            if f"\ndef {name}(" in file.read_text("utf-8"):
                importlib.import_module(f"{__name__}.{file.stem}")
    if name not in OPERATIONS:
        raise AttributeError(f"There is no operation {name!r}.")
    return OPERATIONS[name]
