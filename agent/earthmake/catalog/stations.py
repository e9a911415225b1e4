"""The stations in a catalog, and which of them a name means."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace

from ..runtime.io.readers.stations.station import Station
from .catalog import Catalog
from .identify_stations import of_one_station
from .records import Record
from .station_lists import SORT, read_list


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
    if not any(record.station for record in catalog.records):
        return catalog
    single = replace(catalog, records=[record for record in catalog.records if record.station])
    return replace(catalog, records=[record for record in catalog.records if not record.station] + by_station(single))


def _described(records: list[Record], catalog: Catalog) -> dict[tuple[str, str], Station]:
    """Fill in what one file of a station lacks from its others, and from the services' lists of stations."""
    listed: dict[tuple[str, str], Station] = {}
    # ECA&D's list of stations counts over that of their sources.
    for root, name in sorted(catalog.others.get(SORT, ()), key=lambda entry: "stations" in entry[1]):
        listed |= read_list(catalog.roots[root] / name)
    known: dict[tuple[str, str], Station] = {}
    for record in records:
        key, station = (record.dataset, record.station), station_of(record)
        earlier = known.get(key) or listed.get(key) or station
        known[key] = Station._make(old if new in ("", None) else new for new, old in zip(station, earlier, strict=True))
    uses = Counter((dataset, station.label) for (dataset, _), station in known.items())
    for (dataset, number), station in known.items():
        if uses[dataset, station.label] > 1:
            known[dataset, number] = station._replace(name=f"{station.name} ({number})")
    return known


def names_of(records: list[Record], catalog: Catalog) -> dict[tuple[str, str], list[str]]:
    """List what each station is called: by its id, its name and, if it has no name, by files or a folder of its own."""
    names, places = {}, defaultdict(set)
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
        for own in filter(None, names):
            if wanted in (_words(own), _words(own.partition(",")[0])):
                whole.add(key)
            elif wanted in _words(own):
                partly.add(key)
    with_whole = {dataset for dataset, _ in whole}
    meant = whole | {key for key in partly if key[0] not in with_whole}
    return [record for record in records if (record.dataset, record.station) in meant]


def _words(name: str) -> str:
    """Write a name without case, accents and punctuation, with a blank on each side of every word."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(str.maketrans("øłđı", "oldi")))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(["", *re.findall(r"[^\W_]+", plain), ""])
