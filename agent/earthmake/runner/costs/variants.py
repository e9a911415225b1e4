"""Variants of a plan that go through much raw data."""

from pathlib import Path

from ...bundle import read_manifest
from ...runtime.io.fetching.ledger import readable
from . import Cost

UNASKED_BYTES = 2**30  # which take a minute at most


def pending(bundle: Path) -> list[Cost]:
    rules = read_manifest(bundle).get("robustness", {}).get("rules", {})
    size = sum(rule["bytes"] for name, rule in rules.items() if not (bundle / "work" / name).exists())
    if size <= UNASKED_BYTES:
        return []
    return [Cost(f"The variants go through {readable(size)} of raw data. Without `robustness`, the plan has none.")]
