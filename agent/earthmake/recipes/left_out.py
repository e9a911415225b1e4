"""The models that cannot answer a question which names none, each with the reason."""

from collections.abc import Mapping
from typing import Any

from ..catalog import Run
from ..runtime.core.errors import Declined
from ..runtime.core.periods import Period
from ..runtime.core.value import parts_of
from .draft import Draft, Step
from .years import years_named


def outside_period(plan: Draft, runs: list[Run]) -> dict[str, str]:
    """Find the models that have none of the question's years, where another has some."""
    if not years_named(plan.asked.period):
        return {}
    period = Period.parse(str(plan.asked.period))
    present = {run.first.dataset for run in runs if run.length_in(period)}
    absent = {run.first.dataset for run in runs} - present
    return dict.fromkeys(sorted(absent), f"it has no data in {period}") if present else {}


def outside_region(plan: Draft, runs: list[Run], entry: Mapping[str, Any]) -> dict[str, str]:
    """Find the regional runs whose domain does not hold the question's region, where another does."""
    domains = {run.first.dataset: parts_of(run.first.dataset).get("domain") for run in runs}
    if not plan.asked.region or len(set(domains.values())) < 2:
        return {}
    absent: dict[str, str] = {}
    for domain in sorted(filter(None, set(domains.values()))):
        trial = plan.source("trial", {**entry, "domain": domain})
        if _is_possible(plan, trial) and not _is_possible(plan, trial.select(region=plan.asked.region)):
            absent |= {name: f"{domain} does not cover the region" for name, own in domains.items() if own == domain}
    return absent if len(absent) < len(domains) else {}


def _is_possible(plan: Draft, step: Step) -> bool:
    try:
        plan.kinds(step)
    except Declined:
        return False
    return True
