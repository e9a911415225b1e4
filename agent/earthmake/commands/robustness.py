"""Running a bundle's plan again under the choices that a second analyst might have made."""

import logging
from collections import defaultdict
from pathlib import Path
from typing import Any

from ..bundle import read_manifest
from ..bundle.audit.record import is_current
from ..config import yamlfile
from ..config.settings import Settings
from ..plan import check_plan
from ..plan.editing import edit_plan
from ..runner.costs import Approve
from ..runtime.core.errors import listing
from ..runtime.io.fetching.ledger import readable
from .compile import open_catalog, write
from .run import record_answer, run

log = logging.getLogger(__name__)


def robustness(
    bundle: Path,
    settings: Settings,
    profile: str | None = None,
    approve: Approve | None = None,
    plan_only: bool = False,
) -> Path:
    """Ask for the variants in the bundle's plan, show them with their cost, and run them."""
    read_manifest(bundle)
    was_recorded = is_current(bundle)
    text = yamlfile.read_text(bundle / "plan.yaml")
    if not yamlfile.load(bundle / "plan.yaml").get("robustness"):
        text = edit_plan(text, {("robustness",): True})
    checked = check_plan(text, open_catalog(settings, (), bundle), bundle)
    write(checked, bundle, own=("plan.yaml", *checked.beside_plan), cause="edit")
    log.info("%s", "\n".join(_in_lines(read_manifest(bundle)["robustness"])))
    if plan_only:
        return bundle
    run(bundle, profile, approve=approve, settings=settings)
    if was_recorded:  # else the record is of an earlier plan, which is the user's to replace
        record_answer(bundle)
    return bundle


def _in_lines(section: dict[str, Any]) -> list[str]:
    """Describe the variants that the manifest lists, and what they cost."""
    alone = defaultdict(list)
    refused = []
    combinations = 0
    for variant in section["variants"]:
        first, *others = variant["alternatives"]
        if others:
            combinations += 1
        elif "reason" in variant:
            refused.append(f"  Not possible: {first['choice']}, {first['label']}. {variant['reason']}")
        else:
            alone[first["choice"]].append(first["label"])
    lines = [f"The plan has {len(section['variants'])} variants."]
    lines += [f"  {choice}: {listing(labels, 8)}" for choice, labels in alone.items()]
    lines += [f"  {combinations} combinations of these", *refused]
    size = sum(rule["bytes"] for rule in section["rules"].values())
    if size:
        return [*lines, f"They go through {readable(size)} of raw data. No simulation runs again."]
    return [*lines, "They start from the plan's own results, and read no raw data."]
