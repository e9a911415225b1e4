"""Data that are read in another way only when a run is scored against them. Each form takes an ordinary entry."""

from dataclasses import replace

from ...plan.schema import Strict
from ...plan.sources import archive
from ...plan.sources.query import Query
from ...plan.sources.source import Form, Request, Source
from ..data.references import forcing_in, tables_in


class CaseForcing(Strict):
    """A variable of the ECMWF GRIB files in a WRF case's folder, which are otherwise left to WPS."""

    case_forcing: Query


class StationTable(Strict):
    """Tables with columns of latitude and longitude, as stations. The dataset is the file's name."""

    station_table: Query


def _resolve_forcing(source: CaseForcing, request: Request) -> Source:
    return archive.resolve(source.case_forcing, replace(request, catalog=forcing_in(request.catalog)))


def _resolve_table(source: StationTable, request: Request) -> Source:
    query = source.station_table.model_copy(update={"station": source.station_table.station or "all"})
    return archive.resolve(query, replace(request, catalog=tables_in(request.catalog)))


FORCING = Form("case_forcing", CaseForcing, _resolve_forcing)
TABLE = Form("station_table", StationTable, _resolve_table)
