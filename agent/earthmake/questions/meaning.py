"""From the reading of a question about climate to its Query, with what the data decide, such as the variable."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from ..catalog import Catalog, Run
from ..plan import shapes
from ..plan.sources.query import GROUPS
from ..runtime.core import variables
from ..runtime.core.errors import Declined
from ..runtime.geo import regions
from . import places
from .cases import contrasts
from .grammar import is_named, parse
from .quantities import NINO, quantity
from .query import OBSERVATIONS, Query, is_one_day, is_scenario, length_in_years
from .runs import of_datasets, variables_of
from .stations import at_stations, runs_at, southern_sides
from .tokens import Reading, Token

_OF_RUNS = ("dataset", "experiment", "member")
_CASES_DIFFER_IN = ("variable", "region", "season", "level", "latitude", *_OF_RUNS, "period", "station", *GROUPS)
_DAILY_EXTREMES = {
    "maximum temperature": "tasmax",
    "max temperature": "tasmax",
    "minimum temperature": "tasmin",
    "min temperature": "tasmin",
}


def queries(reading: Reading, catalog: Catalog) -> list[Query]:
    """List the ways to take a question: as one case, as two, and as a list of regions."""
    whole = _query(reading, catalog)
    split = contrasts(reading, _CASES_DIFFER_IN, lambda case: _query(case, catalog))
    if split and whole.says("difference") and _names_two_runs(whole):
        return split  # a recipe for several runs would only list the two whose difference is asked for
    ways = [whole, *split]
    if listed := places.as_one_list(reading):
        ways.append(_query(listed, catalog))
    return ways


def _names_two_runs(query: Query) -> bool:
    """Tell whether there are two datasets, members or experiments, besides a run that only gives the baseline."""
    experiments = [name for name in query.experiments if not name.endswith("*")]
    if query.baseline and any(map(is_scenario, experiments)):
        experiments = [name for name in experiments if name != "historical"]
    if str(query.period).startswith(("years", "first", "last")):  # a run's years are measured from its control's
        experiments = [name for name in experiments if name != "piControl"]
    return 2 in (len(experiments), len(query.datasets), len(query.members))


def observations_in(catalog: Catalog) -> set[str]:
    return {run.first.dataset for run in catalog.runs if not run.first.experiment}


def _query(reading: Reading, catalog: Catalog) -> Query:
    observed = {OBSERVATIONS, *observations_in(catalog)}
    places.join_file(reading, catalog)
    parse(reading, observed)
    present = _present(reading, catalog)
    _name_daily_extreme(reading, present)
    _warm_by_daily_extreme(reading)
    chosen, assumptions = _choose_variables(reading, present)
    query = chosen.query().but(assumptions=tuple(assumptions))
    query = _with_quantity(query, present)
    query = _with_season(query, catalog)
    query = _with_reference(query)
    query = at_stations(query, catalog)
    query = _with_baseline(query, catalog)
    query = _with_base_period(query)
    traits = _traits(query, reading)
    if set(query.datasets or catalog.values("dataset")) <= observed:
        traits.add("observed")
    if catalog.values("frequency") == ["climatology"]:
        traits.add("no_years")
    return query.with_traits(*traits)


def _present(reading: Reading, catalog: Catalog) -> set[str]:
    """Collect the variables of the runs that the question names. With none named, prefer those of its reference."""
    named = {token.value for token in reading.of("dataset") if not token.role}
    present = variables_of(_runs_named(reading, named, catalog))
    if reading.of("variable"):
        return present
    references = set(reading.values("dataset")) - named
    of_reference = variables_of(of_datasets(catalog.runs, references))
    return (present & of_reference) or present


def _runs_named(reading: Reading, datasets: set[str], catalog: Catalog) -> list[Run]:
    """Narrow the runs by each name in the question. One that would leave none is declined later, with its cause."""
    runs = of_datasets(catalog.runs, datasets) or catalog.runs
    if stations := tuple(reading.values("station")):
        there = runs_at(stations, catalog)
        if datasets:
            there = of_datasets(there, datasets)
        runs = there or runs
    if reading.says("models", "each_model"):
        runs = _of_experiments(runs, catalog.values("experiment")) or runs
    return _of_experiments(runs, reading.values("experiment")) or runs


def _of_experiments(runs: list[Run], names: Collection[str]) -> list[Run]:
    return [run for run in runs if run.first.experiment in names]


def _name_daily_extreme(reading: Reading, present: set[str]) -> None:
    """Take "maximum temperature" as the daily one where the data have it. With no statistic, its extreme is meant."""
    has_statistic = reading.says("mean", "trend", "change", "series", "cycle", "climatology", "anomaly", "variability")
    at_point = any(map(places.is_point, reading.values("region")))
    has_statistic |= at_point and any(map(is_one_day, reading.values("period")))  # which has just one value
    # In "how rare is a minimum temperature of 25 °C", the value is one of the daily minima.
    if "tas" in present and not (has_statistic or reading.of("size")):
        return
    for word, noun in pairwise(reading.tokens):
        name = _DAILY_EXTREMES.get(f"{word.typed} {noun.typed}".lower().removesuffix("s"))
        if name in present and not reading.between(word, noun).strip():
            reading.swap(noun, noun.but(value=(name,)))
            if has_statistic:
                reading.remove(word)


def _warm_by_daily_extreme(reading: Reading) -> None:
    """Let "warmer" and "hottest" speak of the daily maximum or minimum, where the question names one."""
    if not {("tasmax",), ("tasmin",)} & set(reading.values("variable")):
        return
    starts = {token.start for token in reading.tokens if token.kind == "term"}
    for token in reading.of("variable"):
        if "tas" in token.value and token.start in starts:
            reading.remove(token)


def _choose_variables(reading: Reading, present: set[str]) -> tuple[Reading, list[str]]:
    """Take for "temperature" the variable that all such words allow, preferring one that the data have."""
    groups: list[Token] = []
    for token in reading.of("variable"):
        for place, group in enumerate(groups):
            shared = tuple(name for name in group.value if name in token.value)
            if shared:
                groups[place] = group.but(value=shared, role=group.role or token.role)
                break
        else:
            groups.append(token)
    tokens = [token for token in reading.tokens if token.kind != "variable"]
    assumptions = []
    for group in groups:
        choice = _choose_variable(group.value, present, bool(reading.of("level")))
        tokens.append(group.but(value=choice))
        if len(group.value) > 1:
            assumptions.append(f"The variable meant is {quantity(choice).name} ({choice}).")
    return reading.with_tokens(tokens), assumptions


def _choose_variable(allowed: tuple[str, ...], present: set[str], at_level: bool) -> str:
    if at_level:
        allowed = tuple(name for name in allowed if quantity(name).has_levels) or allowed
    for name in allowed:
        if name == "tasmax" and "tas" in allowed and "tasmin" in present and name in present:
            return "tas_mid_range"  # "warmer" speaks of the whole day
        if quantity(name).inputs_among(present):
            return name
    if "tos" in allowed and present.intersection(NINO):  # a Niño index is a sea surface temperature
        return "tos"
    return allowed[0]


def _with_quantity(query: Query, present: set[str]) -> Query:
    """Find what the data call the quantity: sea ice in the Arctic may be a variable of its own."""
    if query.variable is None:
        known = [name for name in present if name in variables.table() and name not in ("sftlf", "areacella")]
        only = known or list(present)
        return query.but(only_variable=only[0]) if len(only) == 1 else query
    at_level = f"{query.variable}{str(query.level).removesuffix(' hPa')}"  # as CORDEX and CMIP7 name a single level
    if at_level in present and query.variable not in present and not query.has("second level"):
        return query.but(variable=at_level, level=None)
    asked = quantity(query.variable)
    if regional := asked.becomes.get(str(query.region)):
        return query.but(variable=regional, region=None).with_traits("subregion")
    hemispheres = present.intersection(asked.becomes.values())
    if not query.region and len(hemispheres) == 1 and not asked.inputs_among(present):
        return query.but(variable=hemispheres.pop())
    return query


def _with_season(query: Query, catalog: Catalog) -> Query:
    """Resolve winter and summer. Until here each is a pair: its months in the north and in the south."""
    if not any(isinstance(season, tuple) for season in query.every("season")):
        return query
    in_south = _is_in_south(query, catalog)
    seasons = []
    for season in query.every("season"):
        if isinstance(season, tuple):
            northern, southern = season
            season = southern if in_south else northern
        seasons.append(season)
    if len(seasons) > 1:
        query = query.with_detail("second season", *seasons[1:])
    hemisphere = "southern" if in_south else "northern"
    query = query.but(season=seasons[0]).with_traits("loose_season")
    return query.assuming(f"The season is that of the {hemisphere} hemisphere: {seasons[0]}.")


def _is_in_south(query: Query, catalog: Catalog) -> bool:
    """Tell whether the question's regions or stations have the southern seasons. With no place, they have not."""
    region = query.region or quantity(query.variable or "").cells
    if region:
        sides = {_is_southern(each, catalog) for each in places.each_region(region)}
    else:
        sides = southern_sides(query, catalog)
    if len(sides) > 1:
        raise Declined("The places lie in both hemispheres, whose seasons differ. Name the months, such as JJA.")
    return True in sides


def _is_southern(region: Any, catalog: Catalog) -> bool:
    """Tell whether a region has the southern seasons. A country such as Brazil has those of its greater part."""
    if shapes.is_drawn(region):
        return sum(shapes.box_of(region, catalog)["lat"]) < 0
    found = regions.resolve(region)
    return found.is_southern or (found.is_made_of("country") and found.box.south + found.box.north < 0)


def _with_reference(query: Query) -> Query:
    """Take the observations as the reference of a bias or a score that names none."""
    is_scored = query.says("bias", "score", "rmse", "pattern_correlation")
    is_matched = query.says("match") and not query.says("correlation")
    if query.reference or not (is_scored or is_matched):
        return query
    return query.but(reference=OBSERVATIONS)


def _with_baseline(query: Query, catalog: Catalog) -> Query:
    """Measure a plot of the warming under a scenario from the pre-industrial years, where the data have them."""
    is_warming = query.typed.get("change", "").lower() == "warming" and query.says("plot", "series", "running")
    is_future = any(map(is_scenario, query.experiments)) and "historical" in catalog.values("experiment")
    if query.baseline or query.says("trend") or not (is_warming and is_future):
        return query
    return query.but(baseline="1850/1900").assuming("Warming is measured from 1850-1900.")


def _first_season_leads(reading: Reading) -> bool:
    """Tell whether the season that is named first is that of the precursors, and not of their target."""
    verbs = reading.terms("precursor")
    seasons = reading.of("season")
    if not (verbs and seasons):
        return False
    if seasons[0].start < verbs[0].start:  # "In spring, what predicts"
        return True
    if re.fullmatch(r"[\s,]*(in|from|during)\s+(the\s+)?", reading.between(verbs[0], seasons[0])):
        return True
    later = reading.terms("later")  # "for next autumn"
    return len(seasons) == 2 and bool(later) and seasons[0].start < later[0].start < seasons[1].start


def _with_base_period(query: Query) -> Query:
    """Take the baseline in "TX90p in 2003, base period 1961-1990" as that of the index, unless a change is asked."""
    is_change = query.says("change", "difference", "anomaly", "comparison", "emergence")
    is_calibrated = quantity(query.variable).calibrated if query.variable else query.says("etccdi")
    if is_change or not (query.baseline and is_calibrated):
        return query
    return query.but(baseline=None).with_detail("base_period", query.baseline)


def _traits(query: Query, reading: Reading) -> set[str]:
    """Name what follows from the parts. The words' `true_where` refer to these."""
    named = query.every("region")
    names = [*query.every("variable"), *(place for place in named if isinstance(place, str))]
    exact_periods = sum(not is_named(token) for token in reading.of("period"))
    is_between_two = query.says("change") and not query.says("trend")
    is_index = any(name in (*NINO, "dmi", "IOD") for name in names)
    is_short = 0 < length_in_years(query.period) <= 2
    holds = {
        "subregion": any(place != "global" for place in named),
        "numeric_region": any(isinstance(place, dict) and "lat" in place for place in named),
        "exact_period": exact_periods >= (2 if is_between_two else 1),
        "open_period": not length_in_years(query.period),
        "short_period": is_short,
        "scenario": any(map(is_scenario, query.experiments)),
        "single_forcing": any(name.startswith(("hist-", "hist*")) for name in query.experiments),
        "ocean_index": is_index,
        "first_season_leads": _first_season_leads(reading),
        "ocean_event": is_index and (is_short or query.has("above", "below")),
    }
    return {trait for trait, is_true in holds.items() if is_true}
