"""Stations in a question: their names, the runs that they leave, and what its other words mean at a station."""

import re
from dataclasses import replace

import numpy as np

from ..catalog import Catalog, Run
from ..catalog.stations import by_station, meant_by, names_of, station_of
from ..plan import shapes
from ..runtime.core.errors import Declined, listing
from ..runtime.geo import regions, sphere
from .lexicon import Phrases, meaning
from .places import cities
from .quantities import quantity
from .query import OBSERVATIONS, Query
from .tokens import words

MOST_LISTED = 200  # stations of one array that each get a finding where none is named. More make a network.
_OF_ONE_DAY = {"txx": "tasmax", "txn": "tasmax", "tnx": "tasmin", "tnn": "tasmin", "rx1day": "pr"}
_OF_MEANS = (
    "year",
    "month",
    "yearly",
    "monthly",
    "mean",
    "trend",
    "change",
    "cycle",
    "climatology",
    "anomaly",
    "ranking",
)


def station_names(catalog: Catalog, taken: Phrases) -> Phrases:
    """Name the stations. The first words of a name stand for it too, unless they are `taken` for something else."""
    whole: Phrases = {}
    starts: Phrases = {}
    for names in names_of(by_station(catalog), catalog).values():
        for name in filter(None, names):
            short = name.partition(",")[0]
            is_year = name.isdigit() and len(name) < 5
            whole |= meaning([f"station {name}"] if is_year else [name, short], ("station", name))
            for gap in re.finditer(r"[\s/-]+", short):
                start = short[: gap.start()]
                meant = taken.get(words(start))
                is_free = not meant or meant[0][0] == "dataset" or isinstance(meant[0][1], dict)  # a city
                if len(start) > 3 and is_free and not start.isdigit():
                    starts |= meaning([start], ("station", start))
    return starts | whole


def runs_at(names: tuple[str, ...], catalog: Catalog) -> list[Run]:
    """List the runs of these stations."""
    records = by_station(catalog)
    if "all" not in names:
        records = [record for name in names for record in meant_by(name, records, catalog)]
    once = {(record.root, record.path, record.station, record.stored_as): record for record in records}
    return replace(catalog, records=list(once.values())).runs


def stations_meant(query: Query, catalog: Catalog) -> tuple[str, ...]:
    """Give the stations that a question names, or all where it names no place and the data are nothing but stations."""
    if query.has("station"):
        return tuple(query.details["station"])
    runs = [run for run in catalog.runs if run.first.dataset in query.datasets] or catalog.runs
    are_few = all(0 < len(run.first.stations) <= MOST_LISTED for run in runs)
    return ("all",) if runs and are_few and not query.has("region", "map", "where") else ()


def runs_for(query: Query, catalog: Catalog) -> list[Run]:
    """List the runs that a question can be about."""
    names = stations_meant(query, catalog)
    if not names:
        return catalog.runs
    grids = [run for run in catalog.runs if not run.first.stations] if query.has("beside_grid") else []
    return runs_at(names, catalog) + grids


def at_stations(query: Query, catalog: Catalog) -> Query:
    """Read the variable as it is meant at a station, and find the station's place in any grid that is asked about."""
    query = _in_region(query, catalog)
    names = stations_meant(query, catalog)
    runs = runs_at(names, catalog) if names else []
    if not runs:
        return query
    own = [run for run in runs if run.first.dataset in query.datasets] or runs
    lacking = {*query.datasets, query.reference} - {None, OBSERVATIONS, *(run.first.dataset for run in runs)}
    is_of_models = query.has("experiments", "models", "each_model") and not any(run.first.experiment for run in runs)
    if not (lacking or is_of_models):
        query = _with_variable(query, own)
        present = {run.first.variable for run in own}
        if not query.variable or quantity(query.variable).inputs_among(present):
            return query
    if not query.has("station") or query.region or not any(run.first.share for run in catalog.runs):
        return query
    return _in_grid(query, runs) if any(not run.first.stations for run in catalog.runs) else query


def southern_sides(query: Query, catalog: Catalog) -> set[bool]:
    """Tell of the question's stations whether they lie south of the equator, as far as their places are known."""
    names = stations_meant(query, catalog)
    places = filter(None, map(_place, runs_at(names, catalog) if names else []))
    return {place["lat"] < 0 for place in places}


def _place(run: Run) -> dict[str, float] | None:
    """Give a station's position, or else that of the city after which it is named."""
    station = station_of(run.first)
    if station.lat is not None and station.lon is not None:
        return {"lat": float(station.lat), "lon": float(station.lon)}
    for city, (lat, lon) in cities().items():
        if words(station.name)[: len(words(city))] == words(city):
            return {"lat": lat, "lon": lon}
    return None


def _in_region(query: Query, catalog: Catalog) -> Query:
    """Let a place stand for the nearest station and a box for those in it, where the data are nothing but stations."""
    runs = [run for run in catalog.runs if run.first.dataset in query.datasets] or catalog.runs
    named = query.region
    if named in (None, "global") or query.has("map", "where", "second region") or not runs:
        return query
    is_several = isinstance(named, dict) and bool({"each", "by"} & named.keys())
    if is_several or query.details.get("station", ("all",)) != ("all",) or not all(run.first.stations for run in runs):
        return query
    region = regions.resolve(named | shapes.box_of(named, catalog) if shapes.is_drawn(named) else named)
    inside = _within(region, replace(catalog, records=[file for run in runs for file in run.files]))
    if len(inside) > MOST_LISTED:
        return query
    if not inside:
        where = f"within {regions.STATION_REACH / 1000:g} km of" if region.point else "in"
        raise Declined(f"No station of the data is known to lie {where} {query.typed.get('region', region.name)}.")
    if region.has_outline:
        raise Declined(
            f"Stations give no mean over {region.words or region.name}. Name one, or ask about each station. These lie "
            f"in or near it: {listing(inside)}."
        )
    return query.but(
        region=None,
        details={**query.details, "station": tuple(inside)},
        traits=query.traits | {"subregion"},
        assumptions=(*query.assumptions, f"The stations meant by {region.words or region.name}: {listing(inside)}."),
    )


def _within(region: regions.Region, catalog: Catalog) -> list[str]:
    """Name the stations in a region's box, or the one nearest to a point. Only jobs have the outlines."""
    places = {}
    for station in map(station_of, by_station(catalog)):
        if station.lat is not None and station.lon is not None:
            places[station.label] = station.lat, station.lon
    if not places:
        return []
    labels, (lat, lon) = np.array(list(places)), np.array(list(places.values())).T
    if not region.point:
        return list(map(str, labels[regions.holds(regions.Region("", region.box), lat, lon)]))
    distance = sphere.distance(*region.point, lat, lon)
    return [str(labels[distance.argmin()])] if distance.min() < regions.STATION_REACH else []


def _in_grid(query: Query, runs: list[Run]) -> Query:
    place = _place(runs[0])
    if place is None or len({station_of(run.first).label for run in runs}) > 1:
        raise Declined(
            "A grid can be asked about at one station whose position is known. For several, write a plan with "
            "`at_stations`."
        )
    is_compared = {*query.datasets, query.reference} & {OBSERVATIONS, *(run.first.dataset for run in runs)}
    if is_compared:
        return query.but(region=place, traits=query.traits | {"beside_grid"})
    return query.but(region=place, details={name: each for name, each in query.details.items() if name != "station"})


def _with_variable(query: Query, runs: list[Run]) -> Query:
    """Take a station's record from its daily extremes, and its mean temperature too where it has no better one."""
    lengths = {run.first.variable: run.length_in() for run in sorted(runs, key=Run.length_in)}
    if query.has("record_value") and query.variable:
        terms = query.terms - {"record_value"}
        query = query.but(terms=terms if query.has("lowest") else terms | {"highest"})
    if query.variable in _OF_ONE_DAY and query.has("single_event") and not query.has("season", "baseline"):
        # The yearly index would leave out a record that fell in an incomplete year, and cannot give its day.
        return query.but(variable=_OF_ONE_DAY[query.variable], terms=query.terms - {"year", "single_event"})
    ends = [name for end, name in (("highest", "tasmax"), ("lowest", "tasmin")) if query.has(end)]
    is_record = len(ends) == 1 and ends[0] in lengths and not query.has(*_OF_MEANS)
    if is_record and query.season and query.variable in ("tas", *ends) and "temp" in query.typed["variable"].lower():
        # "The highest temperature in July" is that of a day, unlike "the hottest July".
        index = {"tasmax": "txx", "tasmin": "tnn"}[ends[0]]
        return query.but(variable=index, terms=query.terms | {"year", "single_event"}, assumptions=_rest(query))
    if query.variable not in (None, "tas"):
        return query
    if is_record and not query.season:
        chosen = ends[0]
    elif query.variable and 2 * lengths.get("tas", 0) < min(lengths.get("tasmax", 0), lengths.get("tasmin", 0)):
        chosen = "tas_mid_range"
    else:
        return query
    return query.but(variable=chosen, assumptions=_rest(query))


def _rest(query: Query) -> tuple[str, ...]:
    """Keep the assumptions but for the choice of tas, which no longer holds."""
    return tuple(text for text in query.assumptions if not text.endswith("(tas)."))
