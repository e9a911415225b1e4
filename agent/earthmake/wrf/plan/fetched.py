"""Forcing that the bundle downloads: NCEP's analyses from AWS or NCAR, and ERA5 from the Climate Data Store."""

import math
from datetime import datetime
from itertools import groupby

from ...plan.sources.downloads import Download, from_address, from_cds
from ...plan.sources.fetched import ERA5_LEVELS
from ...runtime.core.errors import Declined
from .forcing import CENTRES, USUAL_VTABLES, Forcing, steps_of
from .geometry import Layout

HOSTS = ("https://osdf-director.osg-htc.org/ncar/gdex", "https://data.gdex.ucar.edu")
# The path in NCAR's archive, and a file's usual size.
NCEP = {
    "GFS": ("d084001/%Y/%Y%m%d/gfs.0p25.%Y%m%d%H.f000.grib2", 450_000_000),
    "FNL": ("d083002/grib2/%Y/%Y.%m/fnl_%Y%m%d_%H_00.grib2", 40_000_000),
}
AWS = "https://noaa-gfs-bdp-pds.s3.amazonaws.com"
AWS_FIRST, GFS_16 = datetime(2021, 1, 1), datetime(2021, 3, 22, 12)  # version 16 put its files in a folder atmos/
FIRST = {"GFS": datetime(2015, 1, 15), "FNL": datetime(2007, 12, 7), "ERA5": datetime(1940, 1, 1)}
NCEP_TOP_RAISED = datetime(2016, 5, 11, 12)  # from 10 hPa to 1 hPa
ERA5_ALOFT = "geopotential temperature u_component_of_wind v_component_of_wind relative_humidity".split()
ERA5_SURFACE = [
    *"10m_u_component_of_wind 10m_v_component_of_wind 2m_temperature 2m_dewpoint_temperature land_sea_mask".split(),
    *"geopotential surface_pressure mean_sea_level_pressure skin_temperature sea_surface_temperature".split(),
    *"sea_ice_cover snow_depth snow_density".split(),
    *(f"{name}_{layer}" for name in ("soil_temperature_level", "volumetric_soil_water_layer") for layer in range(1, 5)),
]
MARGIN = 2  # degrees around the domain, for metgrid's interpolation


def forcing_to_fetch(
    product: str, period: tuple[datetime, datetime], interval: int | None, layout: Layout
) -> tuple[Forcing, list[Download]]:
    hours = 1 if product == "ERA5" else 6
    interval = interval or 3600 * (3 if product == "ERA5" else 6)
    if interval % (3600 * hours) or period[0].hour % hours or period[0].minute or period[0].second:
        raise Declined(f"{product} comes every {hours} h from 00 UTC, so the start and the interval must fall on that.")
    if period[0] < FIRST[product]:
        raise Declined(f"{product} can be fetched from {FIRST[product]:%Y-%m-%d} on.")
    times = steps_of(period, interval)
    downloads = _era5(times, layout) if product == "ERA5" else [_ncep(product, at) for at in times]
    files = {one.file: {"fetched": one.label, "area": one.request.get("request", {}).get("area")} for one in downloads}
    top = 1000 if product != "ERA5" and times[0] < NCEP_TOP_RAISED else 100
    return Forcing(interval, times, files, USUAL_VTABLES[CENTRES[product]], top=top), downloads


def _ncep(product: str, at: datetime) -> Download:
    path, size = NCEP[product]
    mirrors = [f"{host}/{at:{path}}" for host in HOSTS]
    if product == "GFS" and at >= AWS_FIRST:
        folder = "atmos/" if at >= GFS_16 else ""
        mirrors.insert(0, f"{AWS}/gfs.{at:%Y%m%d/%H}/{folder}gfs.t{at:%H}z.pgrb2.0p25.f000")
    return from_address(f"{product} {at:%Y-%m-%d %H} UTC", mirrors, size, ".grib2")


def _era5(times: list[datetime], layout: Layout) -> list[Download]:
    """Two requests a day, cut to the domain."""
    lat, lon = layout.points(0, edges=True)
    south, north = max(math.floor(lat.min()) - MARGIN, -90), min(math.ceil(lat.max()) + MARGIN, 90)
    middle = layout.geogrid["ref_lon"]
    east_of = (lon - middle + 180) % 360 - 180
    west, east = math.floor(middle + east_of.min()) - MARGIN, math.ceil(middle + east_of.max()) + MARGIN
    if west < -180 or east > 180:  # across the date line, or around a pole
        west, east = -180, 180
    points = 16 * (north - south) * (east - west)
    downloads = []
    for day, moments in groupby(times, datetime.date):
        hours = [f"{moment:%H}:00" for moment in moments]
        request = {"product_type": ["reanalysis"], "year": [f"{day:%Y}"], "month": [f"{day:%m}"], "day": [f"{day:%d}"]}
        common = request | {"time": hours, "area": [north, west, south, east]}
        for kind, fields, count in (
            ("pressure", {"variable": ERA5_ALOFT, "pressure_level": list(map(str, ERA5_LEVELS))}, len(ERA5_LEVELS)),
            ("single", {"variable": ERA5_SURFACE}, 1),
        ):
            wanted = {**common, **fields, "data_format": "grib", "download_format": "unarchived"}
            size = (2 * points + 200) * len(hours) * len(fields["variable"]) * count
            downloads.append(
                from_cds(f"ERA5 {kind} levels {day}", f"reanalysis-era5-{kind}-levels", wanted, size, ".grib")
            )
    return downloads
