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
HOURS = {"GFS": (6, 6), "FNL": (6, 6), "ERA5": (1, 3)}  # between a product's times, and between those used by default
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
    """Plan the downloads that force a run, for a plan whose data hold no GRIB files."""
    hours, usual_hours = HOURS[product]
    interval = interval or 3600 * usual_hours
    if interval % (3600 * hours) or period[0].hour % hours or period[0].minute or period[0].second:
        raise Declined(f"{product} comes every {hours} h from 00 UTC, so the start and the interval must fall on that.")
    if period[0] < FIRST[product]:
        raise Declined(f"{product} can be fetched from {FIRST[product]:%Y-%m-%d} on.")
    times = steps_of(period, interval)
    top = 100  # Pa
    if product == "ERA5":
        downloads = _era5(times, layout)
    else:
        downloads = [_ncep(product, time) for time in times]
        if times[0] < NCEP_TOP_RAISED:
            top = 1000
    files = {}
    for download in downloads:
        files[download.file] = {"fetched": download.label, "area": download.request.get("request", {}).get("area")}
    return Forcing(interval, times, files, USUAL_VTABLES[CENTRES[product]], top=top), downloads


def _ncep(product: str, at: datetime) -> Download:
    path, size = NCEP[product]
    mirrors = [f"{host}/{at:{path}}" for host in HOSTS]
    if product == "GFS" and at >= AWS_FIRST:
        folder = "atmos/" if at >= GFS_16 else ""
        mirrors.insert(0, f"{AWS}/gfs.{at:%Y%m%d/%H}/{folder}gfs.t{at:%H}z.pgrb2.0p25.f000")
    return from_address(f"{product} {at:%Y-%m-%d %H} UTC", mirrors, size, ".grib2")


def _era5(times: list[datetime], layout: Layout) -> list[Download]:
    """Make two requests a day, for the pressure levels and for the surface, cut to the domain."""
    north, west, south, east = area = _area_around(layout)
    bytes_a_field = 2 * 16 * (north - south) * (east - west) + 200  # 16 points of 2 bytes to a square degree
    aloft = {"variable": ERA5_ALOFT, "pressure_level": list(map(str, ERA5_LEVELS))}
    parts = [("pressure", aloft, len(ERA5_LEVELS)), ("single", {"variable": ERA5_SURFACE}, 1)]
    downloads = []
    for day, moments in groupby(times, datetime.date):
        hours = [f"{moment:%H}:00" for moment in moments]
        common = {"product_type": ["reanalysis"], "year": [f"{day:%Y}"], "month": [f"{day:%m}"], "day": [f"{day:%d}"]}
        for kind, fields, levels in parts:
            request = {**common, "time": hours, "area": area, **fields}
            request |= {"data_format": "grib", "download_format": "unarchived"}
            size = bytes_a_field * len(hours) * len(fields["variable"]) * levels
            label = f"ERA5 {kind} levels {day}"
            downloads.append(from_cds(label, f"reanalysis-era5-{kind}-levels", request, size, ".grib"))
    return downloads


def _area_around(layout: Layout) -> list[int]:
    """Give whole degrees around the outer domain, in the Climate Data Store's order: north, west, south, east."""
    lat, lon = layout.points(0, edges=True)
    south = max(math.floor(lat.min()) - MARGIN, -90)
    north = min(math.ceil(lat.max()) + MARGIN, 90)
    middle = layout.geogrid["ref_lon"]
    east_of_middle = (lon - middle + 180) % 360 - 180
    west = math.floor(middle + east_of_middle.min()) - MARGIN
    east = math.ceil(middle + east_of_middle.max()) + MARGIN
    if west < -180 or east > 180:  # across the date line, or around a pole
        west, east = -180, 180
    return [north, west, south, east]
