"""What the catalog settles once a recipe's slots are filled: experiments, observations, and if there is an ensemble."""

from contextlib import suppress
from typing import Any

from ..catalog import Catalog
from ..runtime.errors import Declined, listing
from ..runtime.periods import YEAR, Period
from . import quantities
from .holdings import FIRST_SCENARIO_YEAR, Holdings
from .lexicon import MODELS

# The facts as they are in an example, which has no catalog.
USUAL = {"several": True, "pairing": ["dataset", "member"]}
OBSERVATIONS = "observations"  # the dataset that a question means by that word


def settle(values: dict[str, Any], catalog: Catalog, prefers: list[str]) -> tuple[dict[str, Any], list[str]]:
    """The values with the facts that templates may use, and the assumptions made for them.

    `prefers` names the properties by which a reference is chosen among several observations, the weightiest first.
    """
    values, assumptions = dict(values), []
    if own := quantities.about(values.get("variable") or "").get("becomes", {}).get(str(values.get("region"))):
        values |= {"variable": own, "region": None}
    holders = _holders(values.get("variable") or "tas", catalog, values.get("excluded") or ())
    observations = [dataset for dataset, experiments in holders.items() if experiments == {""}]
    if values.get("variable") and OBSERVATIONS in (values.get("reference"), *(values.get("datasets") or ())):
        assumptions += _name_observations(values, observations, catalog, prefers)
    observed_any = {run.first.dataset for run in catalog.runs if not run.first.experiment}
    if values.get("reference") in {MODELS, *catalog.values("dataset")} - observed_any:
        raise Declined(
            f"Only observations can be the reference, not {values['reference']}. Ask for the models' own values."
        )
    if values.get("variable") and values.get("period") and len(observations) == len(holders):
        assumptions += _leave_out_short_records(values, observations, catalog)
    named = values.get("datasets") or ()
    models = {name: held for name, held in holders.items() if held != {""} and (not named or name in named)}
    observed = not models or any(name in observations for name in named)
    present = sorted(set().union(*models.values()))
    if values.get("experiments"):
        values["experiments"] = _expanded(values["experiments"], present)
    for slot, default in (("experiment", "historical"), ("experiments", ["historical"])):
        with suppress(Declined):
            early = not values.get("period") or Period.parse(values["period"]).start < FIRST_SCENARIO_YEAR * YEAR
            if values.get(slot, "") is None and "historical" in present and early:
                values[slot] = default
                assumptions.append("No experiment was named, so the historical one is used.")
    wanted = set(values.get("experiments") or ())
    # Observations never enter a multi-model mean.
    values["several"] = sum(wanted <= held for held in models.values()) > 1 and not observed
    values["pairing"] = ["dataset"] if observed else ["dataset", "member"]
    return values, assumptions


def _holders(quantity: str, catalog: Catalog, excluded: Any) -> dict[str, set[str]]:
    """The experiments in which each dataset has the quantity. That of observations is ""."""
    held: dict[tuple[str, str], set[str]] = {}
    for run in catalog.runs:
        held.setdefault((run.first.dataset, run.first.experiment), set()).add(run.first.variable)
    holders: dict[str, set[str]] = {}
    for (dataset, experiment), names in held.items():
        if dataset not in excluded and quantities.inputs(quantity, names):
            holders.setdefault(dataset, set()).add(experiment)
    return holders


def _name_observations(values: dict[str, Any], there: list[str], catalog: Catalog, prefers: list[str]) -> list[str]:
    """Put names in the place of the word "observations"."""
    named, assumptions = values.get("datasets") or [], []
    name = quantities.about(values["variable"])["name"]
    if values.get("reference") == OBSERVATIONS:
        choices = [dataset for dataset in there if dataset not in named]
        if not choices:
            raise Declined(f"The data hold no observations of {name} to compare with. Add them with --data.")
        sides = {each: Holdings(values | {"reference": each}, catalog).observed for each in choices}
        values["reference"] = max(choices, key=lambda each: [getattr(sides[each], wish) for wish in prefers])
        others = (
            f" The data also hold {listing(c for c in choices if c != values['reference'])}." if choices[1:] else ""
        )
        assumptions.append(f"The reference is {values['reference']}.{others}")
    if OBSERVATIONS in named:
        # "Observed temperature in HadCRUT5" means that one.
        own = [each for each in named if each != OBSERVATIONS] or [d for d in there if d != values.get("reference")]
        if not own:
            raise Declined(f"The data hold no {'other ' * bool(there)}observations of {name}. Add them with --data.")
        values["datasets"] = own
    return assumptions


def _leave_out_short_records(values: dict[str, Any], there: list[str], catalog: Catalog) -> list[str]:
    """Where no dataset is named and all are observations, use those that reach back to the period's start."""
    if values.get("datasets", True) or values.get("reference"):
        return []
    start = Period.parse(values["period"]).start
    runs = [run for run in catalog.runs if run.first.variable == values["variable"] and run.first.dataset in there]
    long = list(dict.fromkeys(run.first.dataset for run in runs if run.period and run.period.start <= start))
    if not long or len(long) == len(there):
        return []
    values["datasets"] = long
    return [
        f"Records that do not reach back to {start // YEAR} are left out: {listing(d for d in there if d not in long)}."
    ]


def _expanded(names: list[str], present: list[str]) -> list[str]:
    """A name that ends in * stands for all the experiments in the data that start so."""
    patterns = [name for name in names if name.endswith("*")]
    listed = [name for name in names if name not in patterns]
    for start in (pattern[:-1] for pattern in patterns):
        if not any(name.startswith(start) and name != "historical" for name in listed):
            found = [name for name in present if name.startswith(start)]
            if not set(found) - {"historical"}:
                kind = "an SSP scenario" if start == "ssp" else "a single-forcing (DAMIP) experiment"
                there = f"only in {listing(filter(None, present))}" if any(present) else "in no model run at all"
                raise Declined(f"The question needs {kind}, and the data have this quantity {there}.")
            listed += found
    return list(dict.fromkeys(listed))
