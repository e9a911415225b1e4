"""The topic of observed cyclones, and the names that observations add to questions about runs."""

from ...catalog import Catalog
from ...questions import numbers
from ...questions.lexicon import Phrases, Topic, meaning
from ...questions.stations import station_names
from ...runtime.core.errors import Declined, listing
from ..data.references import tables_in
from ..data.runs import runs_in
from ..data.storms import storms_in, unreadable_tracks
from .patterns import IN_OUTPUT


def _has_storms(catalog: Catalog) -> bool:
    """Tell whether there are best tracks. Where broken ones are all the data, say what is wrong with them."""
    storms = storms_in(catalog)
    unreadable = unreadable_tracks(catalog)
    if unreadable and not (storms or catalog.records or catalog.others.get("wrf_output")):
        raise Declined(" ".join(unreadable[:5]))
    return bool(storms)


def _storm_names(catalog: Catalog) -> Phrases:
    found: Phrases = {}
    for storm in storms_in(catalog):
        for name in filter(None, (storm.name, storm.id)):
            found |= meaning([name], ("storm_name", name))
    return found


def _contents(catalog: Catalog) -> list[str]:
    labels = dict.fromkeys(storm.label for storm in storms_in(catalog))
    return [f"The best tracks hold: {listing(labels, 30)}."]


def observed_names(catalog: Catalog) -> Phrases:
    """Name the datasets, stations and storms that a run can be scored against."""
    found = station_names(catalog, {})
    datasets = [run.first.dataset for run in catalog.runs if not run.first.experiment]
    for name in [*datasets, "ERA5"]:  # which may lie unopened in a case's folder
        found |= meaning([name], ("dataset", name))
    tables = tables_in(catalog)
    found |= meaning(tables.values("dataset"), ("dataset", "stations")) | station_names(tables, {})
    periods = [run.period for run in runs_in(catalog)]
    for storm in storms_in(catalog):
        if storm.name and any(map(storm.period.overlaps, periods)):
            found |= meaning([storm.name], ("term", "storm"))
    return found


STORMS = Topic(
    "storm tracks",
    has_data=_has_storms,
    queries=lambda reading, catalog: [reading.query()],
    patterns=lambda catalog: [*IN_OUTPUT, *numbers.UNITS],
    names=_storm_names,
    contents=_contents,
)
