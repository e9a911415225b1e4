"""What the catalog settles once a recipe's slots are filled: experiments, observations, and if there is an ensemble."""

import re
from typing import Any

from ..catalog import Catalog, Run
from ..runtime.core import variables
from ..runtime.core.errors import Declined, listing
from ..runtime.core.periods import YEAR, Period, season_months
from ..runtime.geo import regions
from . import quantities
from .holdings import FIRST_SCENARIO_YEAR, IDEALISED, Holdings
from .lexicon import MODELS, OBSERVATIONS

# The facts as they are in an example, which has no catalog.
USUAL = {"several": True}
_RELATIVE = re.compile(r"(first|last|years) (\d+)(?:/(\d+))?|/(\d+)")


def settle(
    values: dict[str, Any], cues: set[str], catalog: Catalog, prefers: list[str]
) -> tuple[dict[str, Any], list[str]]:
    """The values with the facts that templates may use, and the assumptions made for them.

    `prefers` names the properties by which a reference is chosen among several observations, the weightiest first.
    """
    values = dict(values)
    assumptions = _settle_quantity(values, cues, catalog) if "region" in values and values.get("variable") else []
    holders = _holders(values.get("variable") or "tas", catalog, values.get("excluded") or ())
    observations = [dataset for dataset, experiments in holders.items() if experiments == {""}]
    if values.get("variable") and OBSERVATIONS in (values.get("reference"), *(values.get("datasets") or ())):
        assumptions += _name_observations(values, observations, catalog, prefers)
    observed_any = {run.first.dataset for run in catalog.runs if not run.first.experiment}
    if values.get("reference") in {MODELS, *catalog.values("dataset")} - observed_any:
        raise Declined(
            f"Only observations can be the reference, not {values['reference']}. Ask for the models' own values."
        )
    if values.get("variable") and len(observations) == len(holders) and not values.get("datasets", True):
        assumptions += _choose_records(values, cues, catalog)
    assumptions += _drop_wider_region(values, catalog)
    if "polar" in cues:
        grids = Holdings(values, catalog).runs.grids if values.get("variable") and "level" in values else []
        if not grids or any(grid.box.south < 80 and grid.box.north > -80 for grid in grids):
            raise Declined('Say which polar region is meant, as in "north of 70N".')
    named = values.get("datasets") or ()
    models = {name: held for name, held in holders.items() if held != {""} and (not named or name in named)}
    observed = not models or any(name in observations for name in named)
    present = sorted(set().union(*models.values()))
    assumptions += _settle_experiments(values, present)
    for slot in ("period", "baseline"):
        if relative := _RELATIVE.fullmatch(values.get(slot) or ""):
            values[slot] = _dated(relative, values, catalog)
            assumptions += ["No period was named, so the last ten years are used."] * ("since" in cues)
    if "whole" in values and values.get("season") == "annual" and not values.get("baseline"):
        assumptions += _keep_part_years(values, catalog)
    if values.get("members", "") is None and "scatter" in values and _pools(values, cues, present, len(models)):
        values["members"] = ["all"]
        assumptions.append("No member was named, so all are used, and those of one model are averaged.")
    wanted = set(values.get("experiments") or ())
    # Observations never enter a multi-model mean.
    values["several"] = sum(wanted <= held for held in models.values()) > 1 and not observed
    return values, assumptions


def _pools(values: dict[str, Any], cues: set[str], present: list[str], models: int) -> bool:
    """Whether all members are meant: in one model's ensemble mean, and where the data are made to average them."""
    single_forcings = "hist-nat" in present or "hist-aer" in present
    return single_forcings or (models == 1 and "ensemble_mean" in cues) or "across_members" in cues


def _runs(values: dict[str, Any], catalog: Catalog) -> list[Run]:
    named = [name for name in values.get("datasets") or () if name != OBSERVATIONS]
    return [run for run in catalog.runs if not named or run.first.dataset in named]


def _settle_quantity(values: dict[str, Any], cues: set[str], catalog: Catalog) -> list[str]:
    """A quantity in a region may be a variable of its own, such as an index, and the other way round."""
    variable, region = values["variable"], values["region"]
    held = {run.first.variable for run in _runs(values, catalog)}
    becomes = quantities.about(variable).get("becomes", {})
    parts = {name for name in becomes.values() if name in held}  # such as the area of one hemisphere alone
    sole = min(parts) if not region and len(parts) == 1 and not quantities.inputs(variable, held) else None
    if own := becomes.get(str(region)) or sole:
        values |= {"variable": own, "region": None}
    about = quantities.about(values["variable"])
    if "inputs" in about and held and not quantities.inputs(values["variable"], held):
        needed = " or ".join(" and ".join(names) for names in about["inputs"])
        there = listing(f"{name} ({quantities.about(name)['name']})" for name in sorted(held & set(variables.table())))
        raise Declined(f"The {about['name']} comes from {needed}, and the data have only: {there}.")
    index = variable if variable in quantities.INDICES else region if variable == "tos" else None
    if index not in quantities.INDICES or region not in (None, "global", index):
        return []
    # A mean of an index that is not called an anomaly is that of the temperature.
    departure = cues & {"anomaly", "own_anomaly"} or ("as_index" in cues and "mean" not in cues)
    choices = [f"{index}_anomaly"] * bool(departure) + [index, "tos"]
    choice = next((name for name in choices if name in held), variable)
    values |= {"variable": choice, "region": index if choice == "tos" else None}
    if choice.endswith("_anomaly"):
        values |= {name: False for name in ("anomaly", "own_anomaly") if name in values}
    elif choice == "tos" and variable != "tos":
        values["anomaly"] = True
    monthly = {run.first.frequency for run in _runs(values, catalog) if run.first.variable == choice} >= {"mon"}
    if (
        "detrended" in values
        and monthly
        and values["season"] == "annual"
        and not (values["yearly"] or values["time_step"])
    ):
        values["time_step"] = "mon"
    return [f"The {quantities.about(index)['name']} is taken from the variable {choice}."] * (choice != variable)


def _drop_wider_region(values: dict[str, Any], catalog: Catalog) -> list[str]:
    """ "The Pacific SST" names a regional product of part of that ocean, and does not cut it."""
    region = values.get("region")
    if region not in ("pacific", "atlantic", "indian_ocean") or not values.get("variable"):
        return []
    runs = [run.first for run in _runs(values, catalog) if run.first.variable == values["variable"]]
    if not runs or not all(0 < run.share < 0.5 for run in runs):
        return []
    box, grids = regions.resolve(region).box, Holdings(values, catalog).runs.grids
    if not grids or any(grid.box.share_in(box) < 0.9 for grid in grids):
        return []
    values["region"] = None
    return [f"The data lie within {box}, so all their cells are used."]


def _settle_experiments(values: dict[str, Any], present: list[str]) -> list[str]:
    if values.get("experiments"):
        values["experiments"] = _expanded(values["experiments"], present)
    if values.get("experiments", "") is not None:
        return []
    years = [int(year) for year in re.findall(r"\d{4}", values.get("period") or "")]
    scenarios = [name for name in present if name.startswith("ssp")]
    if scenarios and max(years, default=0) >= FIRST_SCENARIO_YEAR and not values.get("reference"):
        values["experiments"] = scenarios
        return [f"No experiment was named, and the period reaches into the scenarios: {listing(scenarios)}."]
    if "historical" in present and min(years, default=0) < FIRST_SCENARIO_YEAR:
        values["experiments"] = ["historical"]
        return ["No experiment was named, so the historical one is used."]
    return []


def _keep_part_years(values: dict[str, Any], catalog: Catalog) -> list[str]:
    """A record that starts or ends within the period's first or last year is meant as it is."""
    years = re.fullmatch(r"(\d{4})/(\d{4})", values.get("period") or "")
    periods = {run.period for run in _asked_runs(values, catalog)}
    if not years or years[1] == years[2] or len(periods) != 1 or not (own := periods.pop()):
        return []
    wanted = Period.parse(years[0])
    start, stop = max(own.start, wanted.start), min(own.stop, wanted.stop)
    if own.covers(wanted) or start - wanted.start >= YEAR or wanted.stop - stop >= YEAR:
        return []
    values["period"] = str(Period(start, stop))
    return [f"The record covers {own}, so it has only part of the period's first or last year."]


def _asked_runs(values: dict[str, Any], catalog: Catalog) -> list[Run]:
    named = values.get("experiments") or []
    query = {"dataset": values.get("datasets") or "all", "experiment": [n for n in named if n != "historical"] or named}
    return Holdings(values, catalog).matching(values.get("variable") or "tas", query)


def _dated(relative: re.Match[str], values: dict[str, Any], catalog: Catalog) -> str:
    """The years behind "the last 20 years", "years 21-150" or "before 1900"."""
    named = values.get("experiments") or []
    periods = [run.period for run in _asked_runs(values, catalog)]
    spans = {(-(-period.start // YEAR), period.stop // YEAR - 1) for period in periods if period}
    if not spans or (len(spans) > 1 and set(named) & set(IDEALISED)):
        raise Declined("The runs have no years in common to count from. Name one model, or the years.")
    first, last = max(start for start, _ in spans), min(end for _, end in spans)
    if relative[4]:
        return f"{first}/{relative[4]}"
    if relative[1] == "last":
        return f"{last - int(relative[2]) + 1}/{last}"
    start, end = (1, int(relative[2])) if relative[1] == "first" else (int(relative[2]), int(relative[3]))
    own_dates = first + end - 1 > last and first <= start and relative[1] == "years"
    return f"{start}/{end}" if own_dates else f"{first + start - 1}/{first + end - 1}"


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


def _choose_records(values: dict[str, Any], cues: set[str], catalog: Catalog) -> list[str]:
    """Where no dataset is named and all are observations, use those that hold the question's years and season."""
    if values.get("reference"):
        return []
    runs = [run for run in catalog.runs if run.first.variable == values["variable"]]
    fitting = runs
    if re.match(r"\d", values.get("period") or ""):
        wanted = Period.parse(values["period"])
        dated = [run for run in runs if run.period and run.first.frequency != "climatology"]
        fitting = [run for run in dated if run.period and run.period.covers(wanted.closed_by(run.period))] or runs
    if "anomaly" in cues or "own_anomaly" in cues:
        sides = [
            Holdings(values | {"datasets": [run.first.dataset]}, catalog).runs
            for run in fitting[: 20 * bool(fitting[1:])]
        ]
        months = set(season_months(values["season"])) if values.get("season") not in (None, "annual") else {0}
        seasons = [set(season_months(s.kinds[0].season)) if s.kinds and s.kinds[0].season else set() for s in sides]
        fitting = [run for run, own in zip(fitting, seasons, strict=False) if months <= own] or fitting
    kept = list(dict.fromkeys(run.first.dataset for run in fitting))
    if left_out := [name for name in dict.fromkeys(run.first.dataset for run in runs) if name not in kept]:
        values["datasets"] = kept
        return [f"Records that do not fit the question's years or season are left out: {listing(left_out)}."]
    return []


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
