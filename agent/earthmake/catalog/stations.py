"""The stations in a catalog, and which of them a name means."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace

from ..runtime.io.readers.stations.station import Station
from .catalog import Catalog
from .records import STATION_LIST, Record, of_one_station


def station_of(record: Record) -> Station:
    return Station(*record.stations[0])


def by_station(catalog: Catalog) -> list[Record]:
    """Give a record for each station of each file, with all that is known of the station and a unique name."""
    records = []
    for record in catalog.records:
        if record.station:
            records.append(record)
        elif record.stations and record.frequency:
            records += [of_one_station(record, Station(*station)) for station in record.stations]
    known = _described(records, catalog)
    return [record._replace(stations=[known[record.dataset, record.station]]) for record in records]


def with_names(catalog: Catalog) -> Catalog:
    """Complete the stations of the records that stand for one, and keep the other records."""
    of_stations = [record for record in catalog.records if record.station]
    if not of_stations:
        return catalog
    others = [record for record in catalog.records if not record.station]
    return replace(catalog, records=others + by_station(replace(catalog, records=of_stations)))


def _described(records: list[Record], catalog: Catalog) -> dict[tuple[str, str], Station]:
    """Fill in what one file of a station lacks from its others, and from the services' lists of stations."""
    listed = _listed(catalog)
    known: dict[tuple[str, str], Station] = {}
    for record in records:
        key, station = (record.dataset, record.station), station_of(record)
        earlier = known.get(key) or listed.get(key) or station
        stated = {name: value for name, value in station._asdict().items() if value not in ("", None)}
        known[key] = earlier._replace(**stated)
    uses = Counter((dataset, station.label) for (dataset, _), station in known.items())
    for (dataset, number), station in known.items():
        if uses[dataset, station.label] > 1:
            known[dataset, number] = station._replace(name=f"{station.name} ({number})")
    return known


def _listed(catalog: Catalog) -> dict[tuple[str, str], Station]:
    lists = catalog.others.get(STATION_LIST)
    if not lists:
        return {}
    from .station_lists import read_list  # it needs pandas, which a current index otherwise spares

    stations: dict[tuple[str, str], Station] = {}
    # ECA&D's list of stations counts over that of their sources.
    for root, name in sorted(lists, key=lambda entry: "stations" in entry[1]):
        stations |= read_list(catalog.roots[root] / name)
    return stations


def names_of(records: list[Record], catalog: Catalog) -> dict[tuple[str, str], list[str]]:
    """List what each station is called: by its id, its name and, if it has no name, by files or a folder of its own."""
    names = {}
    places = defaultdict(set)  # for the name of each file and folder, the stations in it
    for record in records:
        key, station = (record.dataset, record.station), station_of(record)
        names[key] = [station.id, station.name]
        path = catalog.locate(record)
        for place in (path.name.partition(".")[0], path.parent.name):
            places[place].add(key)
    for place, (key, *others) in places.items():
        if not others and not names[key][1]:
            names[key].append(place)
    return names


def meant_by(name: str, records: list[Record], catalog: Catalog) -> list[Record]:
    """Keep, in each dataset, the stations that are called so, or else those with these words in their name."""
    wanted = _words(name)
    whole, partly = set(), set()
    for key, names in names_of(records, catalog).items():
        for candidate in filter(None, names):
            without_country = candidate.partition(",")[0]
            if wanted in (_words(candidate), _words(without_country)):
                whole.add(key)
            elif wanted in _words(candidate):
                partly.add(key)
    with_whole = {dataset for dataset, _ in whole}
    meant = whole | {key for key in partly if key[0] not in with_whole}
    return [record for record in records if (record.dataset, record.station) in meant]


def _words(name: str) -> str:
    """Write a name without case, accents and punctuation, with a blank on each side of every word."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(str.maketrans("øłđı", "oldi")))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(["", *re.findall(r"[^\W_]+", plain), ""])
