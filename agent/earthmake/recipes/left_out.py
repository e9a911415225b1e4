"""The models that cannot answer a question which names none, each with the reason."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ..catalog import Run
from ..questions.runs import datasets_in_order, datasets_of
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
    if not present:  # the checker then names the years that there are
        return {}
    absent = datasets_of(runs) - present
    return dict.fromkeys(sorted(absent), f"it has no data in {period}")


def outside_region(plan: Draft, runs: list[Run], entry: Mapping[str, Any]) -> dict[str, str]:
    """Find the regional runs whose domain does not hold the question's region, where another does."""
    by_domain = defaultdict(list)
    for dataset in datasets_in_order(runs):
        by_domain[parts_of(dataset).get("domain", "")].append(dataset)
    if not plan.asked.region or len(by_domain) < 2:
        return {}
    absent: dict[str, str] = {}
    for domain in sorted(filter(None, by_domain)):  # global models have no domain
        trial = plan.source("trial", {**entry, "domain": domain})
        if _is_possible(plan, trial) and not _is_possible(plan, trial.select(region=plan.asked.region)):
            absent |= dict.fromkeys(by_domain[domain], f"{domain} does not cover the region")
    if all(run.first.dataset in absent for run in runs):
        return {}
    return absent


def _is_possible(plan: Draft, step: Step) -> bool:
    try:
        plan.kinds(step)
    except Declined:
        return False
    return True
