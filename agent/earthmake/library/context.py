"""What the catalog settles once a recipe's slots are filled: the experiment, and whether there is an ensemble."""

from contextlib import suppress
from typing import Any

from ..catalog import Catalog
from ..runtime.errors import Declined
from ..runtime.periods import Period

# The facts as they are in an example, which has no catalog.
USUAL = {"several": True, "pairing": ["dataset", "member"]}


def settle(values: dict[str, Any], catalog: Catalog) -> tuple[dict[str, Any], list[str]]:
    """The values with the facts that templates may use, and the assumptions made for them."""
    named, excluded = values.get("datasets") or (), values.get("excluded") or ()
    runs = [
        run.first
        for run in catalog.runs
        if run.first.variable == values.get("variable")
        and run.first.dataset not in excluded
        and (not named or run.first.dataset in named)
    ]
    models = {run.dataset for run in runs if run.experiment}
    observed = not models or any(not run.experiment for run in runs if named)
    # Observations never enter a multi-model mean.
    facts: dict[str, Any] = {"several": len(models) > 1 and not observed}
    facts["pairing"] = ["dataset"] if observed else ["dataset", "member"]
    assumptions = []
    if values.get("experiment", "") is None and any(run.experiment == "historical" for run in runs):
        with suppress(Declined):
            if not values.get("period") or Period.parse(values["period"]).start < Period.parse("2015").start:
                facts["experiment"] = "historical"
                assumptions.append("No experiment was named, so the historical one is used.")
    return values | facts, assumptions
