"""From an item's `reader` in a manifest to the code that loads the item."""

import pkgutil
from typing import Any


def full_reference(reference: str) -> str:
    """Spell out a manifest's `reader`, where a bare name is that of a module beside this one."""
    return reference if "." in reference or ":" in reference else f"{__package__}.{reference}"


def find_loader(reference: str) -> Any:
    """Import what a manifest names as an item's `reader`: a `Reader`, or a module with a function `load`."""
    found = pkgutil.resolve_name(full_reference(reference))
    return found() if isinstance(found, type) else found
