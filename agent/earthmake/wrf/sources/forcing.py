"""The GRIB files of a WRF case as data to compare with: `era5: {case_forcing: {variable: tas}}`."""

from dataclasses import replace

from ...catalog import Catalog
from ...plan.schema import Strict
from ...plan.sources import archive
from ...plan.sources.query import Query
from ...plan.sources.source import Form, Request, Source


class CaseForcing(Strict):
    """A variable of the ECMWF GRIB files in a WRF case's folder, which are otherwise left to WPS."""

    case_forcing: Query


def forcing_in(catalog: Catalog) -> Catalog:
    """Give the catalog of the cases' GRIB files. A scan leaves them unopened, since that takes long."""
    if "wrf_forcing" not in catalog.of_packs:
        files = {f"{root}/{path}": (root, path) for root, path in catalog.others.get("wrf_forcing", ())}
        places = {name: catalog.roots[root] / path for name, (root, path) in files.items()}
        scanned = Catalog.scan(places, settings=catalog.settings)
        records = [
            record._replace(root=files[record.root][0], path=files[record.root][1]) for record in scanned.records
        ]
        catalog.of_packs["wrf_forcing"] = replace(scanned, roots=catalog.roots, records=records)
    forcing: Catalog = catalog.of_packs["wrf_forcing"]
    return forcing


def resolve(source: CaseForcing, request: Request) -> Source:
    return archive.resolve(source.case_forcing, replace(request, catalog=forcing_in(request.catalog)))


FORM = Form("case_forcing", CaseForcing, resolve)
