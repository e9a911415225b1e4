"""Stations in a question: their names, the runs that they leave, and what its other words mean at a station."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..catalog import Catalog, Record, Run
from ..catalog.stations import by_station, meant_by, names_of, station_of
from ..plan import shapes
from ..runtime.core.errors import Declined, listing
from ..runtime.geo import regions, sphere
from .lexicon import Phrases, meaning
from .places import cities, is_several
from .quantities import quantity
from .query import OBSERVATIONS, Query
from .runs import datasets_of, of_datasets, of_models, variables_of
from .tokens import words

MOST_LISTED = 200  # stations of one array that each get a finding where none is named. More make a network.
_OF_ONE_DAY = {"txx": "tasmax", "txn": "tasmax", "tnx": "tasmin", "tnn": "tasmin", "rx1day": "pr"}
_OF_MEANS = "year month yearly monthly mean trend change cycle climatology anomaly ranking".split()


def station_names(catalog: Catalog, taken: Phrases) -> Phrases:
    """Name the stations. The first words of a name stand for it too, unless they are `taken` for something else."""
    whole: Phrases = {}
    starts: Phrases = {}
    for names in names_of(by_station(catalog), catalog).values():
        for name in filter(None, names):
            short = name.partition(",")[0]
            if name.isdigit() and len(name) < 5:  # alone, it would pass for a year
                whole |= meaning([f"station {name}"], ("station", name))
            else:
                whole |= meaning([name, short], ("station", name))
            for gap in re.finditer(r"[\s/-]+", short):
                start = short[: gap.start()]
                if _may_name_station(start, taken):
                    starts |= meaning([start], ("station", start))
    return starts | whole


def _may_name_station(start: str, taken: Phrases) -> bool:
    if len(start) <= 3 or start.isdigit():
        return False
    meanings = taken.get(words(start))
    if not meanings:
        return True
    kind, value = meanings[0]
    return kind == "dataset" or isinstance(value, dict)  # a city gives way to its station


def runs_at(names: tuple[str, ...], catalog: Catalog) -> list[Run]:
    """List the runs of these stations."""
    if not names:
        return []
    every = by_station(catalog)
    records = []
    if "all" in names:
        records += every
    else:
        for name in names:
            records += meant_by(name, every, catalog)
    once = {(record.root, record.path, record.station, record.stored_as): record for record in records}
    return replace(catalog, records=list(once.values())).runs


def _named_or_all(runs: list[Run], query: Query) -> list[Run]:
    """Keep the runs of the question's datasets, if it names any of them."""
    return of_datasets(runs, query.datasets) or runs


def stations_meant(query: Query, catalog: Catalog) -> tuple[str, ...]:
    """Give the stations that a question names, or all where it names no place and the data are nothing but stations."""
    if query.has("station"):
        return tuple(query.details["station"])
    runs = _named_or_all(catalog.runs, query)
    are_few = all(0 < len(run.first.stations) <= MOST_LISTED for run in runs)
    if runs and are_few and not query.has("region", "map", "where"):
        return ("all",)
    return ()


def runs_for(query: Query, catalog: Catalog) -> list[Run]:
    """List the runs that a question can be about."""
    names = stations_meant(query, catalog)
    if not names:
        return catalog.runs
    if query.has("beside_grid"):
        return runs_at(names, catalog) + _grids(catalog)
    return runs_at(names, catalog)


def _grids(catalog: Catalog) -> list[Run]:
    return [run for run in catalog.runs if not run.first.stations]


def at_stations(query: Query, catalog: Catalog) -> Query:
    """Read the variable as it is meant at a station, and find the station's place in any grid that is asked about."""
    if _region_means_stations(query, catalog):
        query = _in_region(query, catalog)
    runs = runs_at(stations_meant(query, catalog), catalog)
    if not runs:
        return query
    if not _asks_for_others(query, runs):
        named = _named_or_all(runs, query)
        query = _with_variable(query, named)
        present = variables_of(named)
        if not query.variable or quantity(query.variable).inputs_among(present):
            return query
    has_grid = _grids(catalog) and any(run.first.share for run in catalog.runs)
    if query.has("station") and has_grid and not query.region:
        return _in_grid(query, runs)
    return query


def _asks_for_others(query: Query, runs: list[Run]) -> bool:
    """Tell whether the question names a dataset, or speaks of models, that are not among the stations' runs."""
    present = datasets_of(runs)
    if {*query.datasets, query.reference} - {None, OBSERVATIONS} - present:
        return True
    return query.has("experiments", "models", "each_model") and not of_models(runs)


def southern_sides(query: Query, catalog: Catalog) -> set[bool]:
    """Tell of the question's stations whether they lie south of the equator, as far as their places are known."""
    places = map(_place, runs_at(stations_meant(query, catalog), catalog))
    return {place["lat"] < 0 for place in places if place}


def _place(run: Run) -> dict[str, float] | None:
    """Give a station's position, or else that of the city after which it is named."""
    station = station_of(run.first)
    if station.lat is not None and station.lon is not None:
        return {"lat": float(station.lat), "lon": float(station.lon)}
    for city, (lat, lon) in cities().items():
        if words(station.name)[: len(words(city))] == words(city):
            return {"lat": lat, "lon": lon}
    return None


def _region_means_stations(query: Query, catalog: Catalog) -> bool:
    """Tell whether the question names one region and no station, and the data are nothing but stations."""
    if query.region in (None, "global") or is_several(query.region) or query.has("map", "where", "second region"):
        return False
    if query.details.get("station", ("all",)) != ("all",):
        return False
    runs = _named_or_all(catalog.runs, query)
    return bool(runs) and all(run.first.stations for run in runs)


def _in_region(query: Query, catalog: Catalog) -> Query:
    """Let a place stand for the nearest station, and a box for those in it."""
    named = query.region
    if shapes.is_drawn(named):
        named = named | shapes.box_of(named, catalog)
    region = regions.resolve(named)
    records: list[Record] = []
    for run in _named_or_all(catalog.runs, query):
        records += run.files
    inside = _within(region, replace(catalog, records=records))
    if len(inside) > MOST_LISTED:
        return query
    if not inside:
        where = f"within {regions.STATION_REACH / 1000:g} km of" if region.point else "in"
        raise Declined(f"No station of the data is known to lie {where} {query.typed.get('region', region.name)}.")
    name = region.words or region.name
    if region.has_outline:
        raise Declined(
            f"Stations give no mean over {name}. Name one, or ask about each station. These lie in or near it: "
            f"{listing(inside)}."
        )
    query = query.but(region=None).with_detail("station", *inside).with_traits("subregion")
    return query.assuming(f"The stations meant by {name}: {listing(inside)}.")


def _within(region: regions.Region, catalog: Catalog) -> list[str]:
    """Name the stations in a region's box, or the one nearest to a point. Only jobs have the outlines."""
    places = {}
    for station in map(station_of, by_station(catalog)):
        if station.lat is not None and station.lon is not None:
            places[station.label] = station.lat, station.lon
    if not places:
        return []
    labels = np.array(list(places))
    lat, lon = np.array(list(places.values())).T
    if not region.point:
        return list(map(str, labels[regions.holds(regions.Region("", region.box), lat, lon)]))
    distance = sphere.distance(*region.point, lat, lon)
    if distance.min() >= regions.STATION_REACH:
        return []
    return [str(labels[distance.argmin()])]


def _in_grid(query: Query, runs: list[Run]) -> Query:
    place = _place(runs[0])
    if place is None or len({station_of(run.first).label for run in runs}) > 1:
        raise Declined(
            "A grid can be asked about at one station whose position is known. For several, write a plan with "
            "`at_stations`."
        )
    is_compared = {*query.datasets, query.reference} & {OBSERVATIONS, *(run.first.dataset for run in runs)}
    if is_compared:
        return query.but(region=place).with_traits("beside_grid")
    return query.but(region=place, details={name: each for name, each in query.details.items() if name != "station"})


def _with_variable(query: Query, runs: list[Run]) -> Query:
    """Take a station's record from its daily extremes, and its mean temperature too where it has no better one."""
    longest = {run.first.variable: run.length_in() for run in sorted(runs, key=Run.length_in)}
    if query.has("record_value") and query.variable:  # "the record temperature" is the highest
        query = query.but(terms=query.terms - {"record_value"})
        if not query.has("lowest"):
            query = query.but(terms=query.terms | {"highest"})
    if query.variable in _OF_ONE_DAY and query.has("single_event") and not query.has("season", "baseline"):
        # The yearly index would leave out a record that fell in an incomplete year, and cannot give its day.
        return query.but(variable=_OF_ONE_DAY[query.variable], terms=query.terms - {"year", "single_event"})
    if record := _as_record(query, longest):
        return record
    of_extremes = min(longest.get("tasmax", 0), longest.get("tasmin", 0))
    if query.variable == "tas" and 2 * longest.get("tas", 0) < of_extremes:  # GHCN's TAVG often starts decades later
        return _instead_of_tas(query, "tas_mid_range")
    return query


def _as_record(query: Query, present: Collection[str]) -> Query | None:
    """Read "the highest temperature" as that of a day, and not of a mean as in "the hottest July"."""
    if query.has("highest") == query.has("lowest") or query.has(*_OF_MEANS):
        return None
    variable, index = ("tasmax", "txx") if query.has("highest") else ("tasmin", "tnn")
    if variable not in present:
        return None
    if not query.season and query.variable in (None, "tas"):
        return _instead_of_tas(query, variable)
    if query.season and query.variable in ("tas", variable) and "temp" in query.typed["variable"].lower():
        return _instead_of_tas(query, index).but(terms=query.terms | {"year", "single_event"})
    return None


def _instead_of_tas(query: Query, variable: str) -> Query:
    """Change the variable, and drop the assumption that tas is meant."""
    assumptions = tuple(text for text in query.assumptions if not text.endswith("(tas)."))
    return query.but(variable=variable, assumptions=assumptions)
