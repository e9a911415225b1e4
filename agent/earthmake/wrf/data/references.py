"""Catalogs of what a run can be scored against, and a scan does not show as such: its forcing, and stations' tables."""

from dataclasses import replace

from ...catalog import Catalog, Record
from ...catalog.naming import dataset_from_name
from ...runtime.io.readers.stations.station import Station
from ...runtime.io.readers.tables.series import read_table
from ..runtime.readers import station_table
from .caching import once_per_catalog


@once_per_catalog
def forcing_in(catalog: Catalog) -> Catalog:
    """Give the catalog of the cases' GRIB files. A scan leaves them unopened, since that takes long."""
    files = {f"{root}/{path}": (root, path) for root, path in catalog.others.get("wrf_forcing", ())}
    # Each file is scanned as a root of its own, and its records are then put back under the data's roots.
    as_roots = {name: catalog.roots[root] / path for name, (root, path) in files.items()}
    scanned = Catalog.scan(as_roots, settings=catalog.settings)
    records = []
    for record in scanned.records:
        root, path = files[record.root]
        records.append(record._replace(root=root, path=path))
    return replace(scanned, roots=catalog.roots, records=records)


@once_per_catalog
def tables_in(catalog: Catalog) -> Catalog:
    """Give the catalog of the hourly series in tables that say where they were measured."""
    records = []
    for record in catalog.records:
        if record.reader != "table" or record.frequency != "hour" or record.experiment:
            continue
        if station := _station_of(record, catalog):
            dataset = dataset_from_name(catalog.locate(record).name, None) if record.row else "tables"
            record = record._replace(dataset=dataset, reader=station_table.__name__)
            records.append(record._replace(station=station.id, stations=[station]))
    return replace(catalog, records=records)


def _station_of(record: Record, catalog: Catalog) -> Station | None:
    for series in read_table(catalog.locate(record)).series:
        if series.keys == (record.row or {}) and "extent" in series.attrs:
            south, north, west, east = map(float, series.attrs["extent"].split())
            position = round((south + north) / 2, 5), round((west + east) / 2, 5)
            return Station(record.dataset, "", *position, series.attrs.get("station_height"))
    return None
