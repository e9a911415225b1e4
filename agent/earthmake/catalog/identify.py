"""What a NetCDF file holds, or any other that opens as a CF dataset, from its header."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import xarray as xr

from ..runtime.core.errors import Declined
from ..runtime.core.grids import Box, eastward, inferred_edges
from ..runtime.core.variables import Table
from ..runtime.io.readers.cf_time import read_time
from ..runtime.io.readers.coordinates import coordinate, degrees, geographic, named_coordinates
from ..runtime.io.readers.irregular_grids import projection
from ..runtime.io.readers.layout import MERGED, level_units
from ..runtime.io.readers.opening import attribute, file_name, opened
from ..runtime.io.readers.packing import unpacked
from ..runtime.io.readers.processing import OWN_STEP, is_ecmwf, read_processing
from ..runtime.io.readers.reader import Reader
from ..runtime.io.readers.stations.format import StationFormat
from ..runtime.io.readers.steps import TimeAxis
from ..runtime.io.readers.winds import follows_grid
from .ecmwf import UNNAMED, ecmwf_product
from .identify_stations import identify_series, with_stations
from .naming import Named, Product, Stored, dataset_from_name, find_product, name_variables
from .records import Record
from .simulations import Simulation, branded_name, find_branding, find_simulation

_REFERENCES = ("bounds", "climatology", "coordinates", "ancillary_variables", "grid_mapping", "cell_measures")
_BOUNDS = re.compile(r"^(bounds|bnds)_|_(bnds|bounds)$")
_STATISTICS = {"maximum": "max", "minimum": "min", "standard_deviation": "std", "variance": "variance"}


def identify(path: Path, reader: Reader, table: Table) -> list[Record]:
    """Make a record for each variable of a file. Decline one that cannot be read."""
    if isinstance(reader, StationFormat):
        return identify_series(path, reader)
    with opened(path, reader.open) as file:
        return with_stations(file, lambda dataset: _records(dataset, path, reader, table))


def _records(file: xr.Dataset, path: Path, reader: Reader, table: Table) -> list[Record]:
    attrs = {str(name).lower(): attribute(file, name) for name in file.attrs}
    names = [attrs["variable_id"]] if attrs.get("variable_id") in file.variables else _data_variables(file)
    if not names:
        raise Declined("It holds no variable but coordinates at its top level. NetCDF groups are not searched.")
    is_simulation = find_simulation(attrs, path.name, "") is not None
    product = {} if is_simulation else _product(file, file[names[0]], attrs)
    times = {name: _without_padding(read_time(file, file[name]), file[name]) for name in names}
    stored = [_described(file, file[name], times[name], len(names) == 1) for name in names]
    if is_simulation and path.name.startswith(f"{names[0]}_"):  # the project's own name, as ta850 is, stays
        stored[0] = stored[0]._replace(standard_name="")

    records = []
    for described, (name, named) in zip(stored, name_variables(stored, product, table).items(), strict=True):
        record = _record(file, file[name], times[name], reader)
        record = record._replace(variable=named.variable, sign=named.sign, anomaly=named.anomaly)
        of_file = dataset_from_name(path.name, record.period)
        suffixes = [named.variant]
        if simulation := find_simulation(attrs, path.name, of_file):
            record = _of_simulation(record, simulation, attrs)
        else:
            record = _of_product(record, product, attrs, of_file)
            suffixes.append(_part_of_globe(file, file[name]))
        branding = find_branding(name, attrs, path.name)
        if branding:
            record = _as_branded(record, branding, attrs.get("region", "glb"), table)
        record = _with_suffixes(record, attrs.get("source_id") or of_file, suffixes)
        records.append(record._replace(understood=_in_words(described, named, branding)))
    return records


def _with_suffixes(record: Record, alias: str, suffixes: list[str]) -> Record:
    """Add what tells a file's series apart to the dataset's name and to its alias."""
    dataset = "-".join(filter(None, [record.dataset, *suffixes]))
    alias = "-".join(filter(None, [alias, *suffixes]))
    return record._replace(dataset=dataset, alias="" if alias == dataset else alias)


def _record(file: xr.Dataset, variable: xr.DataArray, time: TimeAxis | None, reader: Reader) -> Record:
    """Describe a variable's steps and grid, and how to read it."""
    grid, share = _grid(file, variable, time.dim if time else None)
    env = reader.env
    if env == "core" and projection(file, variable):  # which takes pyproj
        env = "geo"
    record = Record(
        "",
        dataset="",
        variable="",
        grid=grid,
        stored_as=str(variable.name),
        reader=reader.reference,
        env=env,
        share=share,
        unlabelled=not attribute(variable, "units"),
        along_grid=follows_grid(variable),
    )
    if time is None:
        return record
    return record._replace(frequency=time.frequency or time.form, period=time.period, gaps=time.gaps)


def _in_words(stored: Stored, named: Named, branding: str) -> str:
    """Say what a file calls a variable, and what told which one it is."""
    evidence = [f"{stored.name} in {stored.units or 'no units'}"]
    if branding:
        evidence.append(f"branded {branding}")
    if named.by:
        evidence.append(f"known by {named.by}")
    if named.by and stored.height:
        evidence.append(f"at {stored.height:g} m" if np.isfinite(stored.height) else "on levels")
    if stored.statistic:
        evidence.append(f"statistic {stored.statistic}")
    if named.sign < 0:
        evidence.append("sign reversed")
    return ", ".join(evidence)


def _of_simulation(record: Record, simulation: Simulation, attrs: dict[str, str]) -> Record:
    record = record._replace(dataset=simulation.dataset, experiment=simulation.experiment, member=simulation.member)
    if simulation.is_regional:
        return record
    return record._replace(grid=attrs.get("grid_label", ""), share=1.0)


def _as_branded(record: Record, branding: str, region: str, table: Table) -> Record:
    """Apply CMIP7's suffix. It has means over the globe, or along latitudes or model levels, under a field's name."""
    is_field = re.search(r"(?<!-al)(?<!-alh)-hxy-", branding)
    variable = branded_name(record.stored_as, branding, region, record.frequency, table)
    return record._replace(variable=variable, table=branding, share=record.share if is_field else 0.0)


def _of_product(record: Record, product: Product, attrs: dict[str, str], of_file: str) -> Record:
    known = product.get("dataset", "")
    # CESM keeps each variable in files of its own. What is made of several runs keeps one's `case`, but not its name.
    if of_file.startswith(f"{attrs.get('case')}.cam."):
        of_file = attrs["case"]
    record = record._replace(
        dataset=attrs.get("source_id") or known or of_file, anomaly=record.anomaly or product.get("anomaly", False)
    )
    if known:
        record = record._replace(version=attrs.get("version", attrs.get("product_version", "")))
    if product.get("ecmwf"):
        record = record._replace(accumulated=known.lower() if known.startswith("ERA5") else "ecmwf")
    return record


def _product(file: xr.Dataset, variable: xr.DataArray, attrs: dict[str, str]) -> Product:
    title = attrs.get("title") or attrs.get("dataset_title", "")
    product = find_product(title, attrs.get("source", ""), file_name(file))
    is_in_doubt = (is_ecmwf(file) and not product) or (product.get("dataset") == "ERA5" and not title)
    if not is_in_doubt:
        return product
    if "source_id" in attrs:
        return UNNAMED
    return ecmwf_product(file, variable, product)


def _described(file: xr.Dataset, variable: xr.DataArray, time: TimeAxis | None, is_alone: bool) -> Stored:
    units, standard_name = attribute(variable, "units"), attribute(variable, "standard_name")
    long_name = f"{attribute(variable, 'long_name')} {attribute(variable, 'level_desc')}"
    statistic = _statistic(file, variable, time.frequency if time else "", is_alone)
    return Stored(str(variable.name), units, standard_name, long_name, _height(file, variable), statistic)


def _statistic(file: xr.Dataset, variable: xr.DataArray, frequency: str, is_alone: bool) -> str:
    """Name what was taken over time in place of the mean, if anything."""
    processing = read_processing(file, variable)
    methods = processing.declared
    if is_alone:  # the history does not say which variable it is about
        methods += processing.logged
    spans = defaultdict(set)  # by statistic
    for method, span in methods:
        if method in _STATISTICS:
            spans[_STATISTICS[method]].add(frequency if span == OWN_STEP else span)
    if len(spans) == 1:
        (name,) = spans
        if name in ("max", "min") and not spans[name] <= {"day", "hour", "instant", ""}:
            return f"{frequency or 'time'}_{name}"  # a month's hottest day is not its mean of daily maxima
        return name
    if "ens_spread" in file_name(file):  # E-OBS keeps the variable's name for its uncertainty
        return "spread"
    return _extreme_in(attribute(variable, "long_name").lower())


def _extreme_in(long_name: str) -> str:
    if re.search(r"imum (and|or) m|imum/", long_name):  # as in "mean of the maximum and minimum"
        return ""
    extremes = set(re.findall(r"(max|min)imum(?! and| or|/)", long_name))
    return extremes.pop() if len(extremes) == 1 else ""


def _height(file: xr.Dataset, variable: xr.DataArray) -> float | None:
    """Find how many metres above the ground a variable lies, if the file tells. Levels count as infinitely high."""
    heights = []
    for axis in named_coordinates(file, variable):
        if axis.dtype.kind not in "fiu" or axis.ndim > 1 or not axis.size:
            continue
        is_vertical = attribute(axis, "axis") == "Z" or str(axis.name).lower() in ("lev", "level", "plev")
        if (axis.size > 1 and is_vertical) or level_units(axis) == "hPa":
            return np.inf
        standard_name = attribute(axis, "standard_name")
        is_upward = attribute(axis, "positive") == "up" and "altitude" not in standard_name  # as a station's is
        if standard_name == "height" or is_upward:
            heights.append(float(unpacked(axis).max()))
    return max(heights, default=None)


def _without_padding(time: TimeAxis | None, variable: xr.DataArray) -> TimeAxis | None:
    """Cut off the years of missing values with which a short series is padded to the time axis that it shares."""
    if time is None or time.form != "dated" or variable.shape != time.stamps.shape:
        return time
    filled = np.flatnonzero(np.isfinite(unpacked(variable)))
    if not filled.size or len(time.stamps) - (filled[-1] + 1 - filled[0]) <= 24:
        return time
    kept = slice(filled[0], filled[-1] + 1)
    return replace(time, stamps=time.stamps[kept], days=time.days[kept])


def _grid(file: xr.Dataset, variable: xr.DataArray, time_dim: str | None) -> tuple[str, float]:
    """Make a label that differs between the grids, regions and levels of a product, and find the share of the globe."""
    lat, lon = coordinate(file, variable, "latitude"), coordinate(file, variable, "longitude")
    label = "x".join(str(size) for dim, size in variable.sizes.items() if dim not in (time_dim, MERGED))
    if lat is None or lon is None:
        return label, 0.0
    lats = degrees(lat)
    if not np.isfinite(lats).any():
        return label, 0.0
    if lat.ndim > 1 or lat.dims == lon.dims:  # only the band of latitudes is known at little cost
        box = Box(*np.clip([np.nanmin(lats) - 0.05, np.nanmax(lats) + 0.05], -90, 90).tolist())
    else:
        south, north = inferred_edges(np.unique(lats))
        west, east = inferred_edges(np.unique(eastward(degrees(lon))))
        box = Box(max(south[0], -90), min(north[-1], 90), west[0], east[-1])
    share = round(Box().share_in(box), 4)
    if share > 0.98:
        return label, 1.0
    return f"{label} {box}", share


def _part_of_globe(file: xr.Dataset, variable: xr.DataArray) -> str:
    """Name what a series with no grid stands for, where that is not the globe: a hemisphere must not pass for it."""
    for lat in named_coordinates(file, variable):
        if lat.ndim or attribute(lat, "standard_name") != "latitude" or attribute(lat, "bounds") not in file.variables:
            continue
        edges = degrees(file[attribute(lat, "bounds")]).ravel()
        if np.ptp(edges) < 170:
            return "-".join(map(_latitude_in_words, sorted(edges)))
    return ""


def _latitude_in_words(lat: float) -> str:
    return f"{-lat:g}S" if lat < 0 else f"{abs(lat):g}N"


def _data_variables(file: xr.Dataset) -> list[str]:
    """List the arrays of numbers that do not just describe others."""
    describing = {*geographic(file)["latitude"], *geographic(file)["longitude"], *file.dims}
    for each in file.variables.values():
        for key in _REFERENCES:
            describing.update(attribute(each, key).split())
    found = []
    for name, variable in file.data_vars.items():
        is_dates = " since " in attribute(variable, "units")
        is_numbers = variable.ndim and variable.dtype.kind in "fiu"
        if is_numbers and not (name in describing or is_dates or _BOUNDS.search(str(name))):
            found.append(str(name))
    return found
