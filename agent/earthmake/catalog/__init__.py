"""Which data exist, where, and what they cover."""

from .catalog import Catalog
from .records import Record, Run

__all__ = ["Catalog", "Record", "Run"]
