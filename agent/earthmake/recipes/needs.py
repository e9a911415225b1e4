"""Which data a question needs where none are at hand. It is planned on a made-up catalog of what can be fetched."""

import re
from collections.abc import Sequence
from itertools import chain, product
from typing import Any

from ..catalog import Catalog, Record
from ..config import yamlfile
from ..plan.schema import listed
from ..plan.sources.cmip import span_of, table_of
from ..plan.sources.fetched import ERA5, Needed
from ..questions.lexicon import topics
from ..questions.quantities import NINO, derived, quantity
from ..questions.query import Query
from ..runtime.core import variables
from ..runtime.core.errors import Declined
from ..runtime.core.periods import Period, season_months
from .planner import LONGEST_QUESTION, Planner
from .years import years_named

EXPERIMENTS = "historical hist-GHG hist-aer hist-nat piControl abrupt-4xCO2 1pctCO2".split()
# A table, by whose form a run's project is known, and what "each scenario" stands for.
PROJECTS = {
    "CMIP6": ("Amon", ["ssp126", "ssp245", "ssp370", "ssp585"]),
    "CMIP7": ("tavg-u-hxy-u", ["scen7-l", "scen7-m", "scen7-h"]),
}
_MEMBER = re.compile(r"r\d+i\d+p\d+f\d+")
_LIKE_A_MODEL = re.compile(r"[A-Za-z].*[A-Z0-9]")  # such as MIROC6 or CanESM5. The search finds out whether it is one.


def needs_of(question: str, claim: bool = False) -> list[Needed]:
    """List what the recipe for a question would read. This asks no service."""
    if re.search("CMIP ?[35]|CORDEX", question, re.IGNORECASE):
        raise Declined("Only CMIP6, CMIP7 and ERA5 can be fetched.")
    question = question[:LONGEST_QUESTION]
    project = "CMIP7" if "cmip7" in question.lower() else "CMIP6"
    topic = topics()["claims" if claim else "climate"]
    reading = Planner(topic, _on_offer(project)).lexicon.read(question)
    experiments = [name for name in reading.values("experiment") if not name.endswith("*")]
    models, members = [], []
    for word in reading.unknown:
        if _MEMBER.fullmatch(word):
            members.append(word)
        elif span_of(project, word):
            experiments.append(word)
        elif _LIKE_A_MODEL.match(word):
            models.append(word)
    planned = Planner(topic, _on_offer(project, models, experiments, members)).plan(question)
    plan = yamlfile.parse(planned.text).data
    period = _period(planned.query, plan["steps"])
    needs = []
    for entry in plan["data"].values():
        if "experiment" in entry:
            needs.append(_from_cmip(project, entry, planned.query, period))
        else:
            needs.append(_from_era5(entry, planned.query, period, _parameters(plan["steps"], "level")))
    return needs


def _on_offer(
    project: str, models: Sequence[str] = (), experiments: Sequence[str] = (), members: Sequence[str] = ()
) -> Catalog:
    """Make up a catalog with ERA5, and with each variable that models publish in each of these runs."""
    known = {*variables.table()}
    for name in derived():
        known.update(*quantity(name).inputs)
    published = [name for name in sorted(known) if not (quantity(name).inputs or name.startswith(NINO))]
    records = [Record("", "ERA5", name, frequency="mon") for name in ERA5]
    table, scenarios = PROJECTS[project]
    experiments = list(dict.fromkeys([*EXPERIMENTS, *scenarios, *experiments]))
    runs = product(models or ["first-model", "second-model"], experiments, members or ["r1i1p1f1"])
    for model, experiment, member in runs:
        records += [Record("", model, name, experiment, member, "mon", table) for name in published]
    return Catalog({}, records)


def _period(query: Query, steps: dict[str, list[Any]]) -> str:
    """Give the years from the first to the last that the plan uses, or nothing if the question names none."""
    if not years_named(query.period) or str(query.period).startswith("/"):
        return ""
    periods = [str(query.period), *_parameters(steps, "period"), *_parameters(steps, "baseline")]
    years = years_named(*periods)
    if any(period.endswith("/") for period in periods):
        return f"{min(years)}/"
    return f"{min(years)}/{max(years)}"


def _parameters(steps: dict[str, list[Any]], name: str) -> list[str]:
    """Collect the values that the steps give a parameter."""
    values = []
    for call in chain.from_iterable(steps.values()):
        if isinstance(call, dict):
            (parameters,) = call.values()
            if isinstance(parameters, dict) and name in parameters:
                values.append(str(parameters[name]))
    return values


def _with_first_winter(period: str, query: Query, available: Period) -> str:
    """Start in the year before, where a season begins in it and the data reach back so far."""
    first, _, last = period.partition("/")
    months = season_months(query.season or "Jan")
    if not period or months[0] <= months[-1] or Period.parse(period).start <= available.start:
        return period
    return f"{int(first) - 1}-{months[0]:02}/{last}"


def _from_era5(entry: dict[str, Any], query: Query, period: str, levels: list[str]) -> Needed:
    if entry.get("frequency") == "day":
        raise Declined("It needs daily values, and a question fetches only ERA5's monthly means.")
    period = _with_first_winter(period, query, Period.parse("1940/"))
    hectopascals = [int(number) for number in re.findall(r"(\d+) ?hPa", " ".join(levels))]
    wanted = {"fetch": "ERA5", "variable": entry["variable"], "period": period, "levels": hectopascals}
    return Needed.model_validate(wanted)


def _from_cmip(project: str, entry: dict[str, Any], query: Query, period: str) -> Needed:
    experiments = listed(entry["experiment"])
    spans = list(filter(None, (span_of(project, name) for name in experiments)))
    # An experiment with no known span has other dates in each model, so it is fetched whole.
    period = _with_first_winter(period, query, min(spans)) if len(spans) == len(experiments) else ""
    # A recipe takes all members wherever single-forcing runs are at hand, as they are in the made-up catalog.
    is_ensemble = len(query.datasets) == 1 and query.says("ensemble_mean")
    is_pooled = is_ensemble or any(name.startswith("hist-") for name in experiments)
    member = entry["member"] if query.members or is_pooled else "first"
    table = None
    if entry.get("frequency") == "day":
        table = table_of(listed(entry["variable"])[0], "day")
    named = {key: entry[key] for key in ("variable", "dataset", "experiment")}
    return Needed.model_validate(named | {"fetch": project, "member": member, "period": period, "table": table})
