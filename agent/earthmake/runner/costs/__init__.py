"""What a run would spend or risk that the user must agree to first. Each module here has `pending(bundle)`."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...runtime.errors import Declined

Approve = Callable[[str], bool]


@dataclass(frozen=True)
class Cost:
    text: str
    on_agreement: Callable[[], None] = lambda: None


def settle(bundle: Path, approve: Approve | None, only: str | None = None) -> None:
    """Go on only if nothing is pending, or the user agrees. With no one to ask, decline."""
    names = [only] if only else [module.name for module in pkgutil.iter_modules(__path__)]
    modules = (importlib.import_module(f"{__name__}.{name}") for name in names)
    costs: list[Cost] = [cost for module in modules for cost in module.pending(bundle)]
    text = "\n".join(cost.text for cost in costs)
    if costs and not (approve and approve(text)):
        raise Declined(f"{text}\nNothing was run. To agree: earthmake run {bundle} --yes")
    for cost in costs:
        cost.on_agreement()
