"""The operations that a plan may call."""

from .. import packs
from ..runtime.core.declare import Operation


def operations() -> dict[str, Operation]:
    """Find the operations of every pack, by name."""
    return packs.declared("operations", Operation)
