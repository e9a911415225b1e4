"""What a NetCDF or GRIB file holds, from its header."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..runtime.core.grids import Box, eastward, inferred_edges
from ..runtime.core.variables import Table
from ..runtime.io.readers.cf_space import MERGED, coordinate, is_coordinate, numbers, projection
from ..runtime.io.readers.cf_time import read_time
from ..runtime.io.readers.opening import opened
from ..runtime.io.readers.steps import TimeAxis
from .naming import Product, Stored, dataset_from_name, find_product, name_variables
from .records import Record

_NOT_DATA = ("bounds", "climatology", "coordinates", "ancillary_variables", "grid_mapping", "cell_measures")
_ECMWF = re.compile(r"grib_to_netcdf|^ecmf$|^European Centre for Medium", re.IGNORECASE)


def identify(path: Path, table: Table) -> list[Record] | str:
    """The file's records, or the sort of file that it is if it holds no climate data. Declined if unreadable."""
    with opened(path) as file:
        attrs = {name.lower(): str(file.getncattr(name)).strip() for name in file.ncattrs()}
        if file.data_model == "GRIB" and not file.variables:
            return "grib"
        return list(_records(file, attrs, path.name, table))


def _records(file: Any, attrs: dict[str, str], file_name: str, table: Table) -> Iterator[Record]:
    names = _data_variables(file, attrs.get("variable_id"))
    simulation = all(name in attrs for name in ("source_id", "experiment_id", "variant_label"))
    product = {} if simulation or not names else _product(file, file[names[0]], attrs, file_name)
    stored = [Stored(name, *(str(getattr(file[name], key, "")) for key in Stored._fields[1:])) for name in names]
    for name, named in name_variables(stored, product, table).items():
        variable = file[name]
        time = _without_padding(read_time(file, variable), variable)
        period = time.period if time else None
        dataset = attrs.get("source_id") or product.get("dataset") or dataset_from_name(file_name, period)
        grid, share = _grid(file, variable, time.dim if time else None)
        yield Record(
            "",
            dataset="-".join(filter(None, (dataset, named.variant, "" if simulation else _part(file, variable)))),
            variable=named.variable,
            experiment=attrs["experiment_id"] if simulation else "",
            member=_member(attrs) if simulation else "",
            frequency="" if time is None else time.frequency or time.form,
            grid=attrs.get("grid_label", "") if simulation else grid,
            version=attrs.get("version", attrs.get("product_version", "")) if product else "",
            period=period,
            stored_as=name,
            anomaly=named.anomaly or product.get("anomaly", False),
            gaps=time.gaps if time else (),
            env="grib" if file.data_model == "GRIB" else "geo" if projection(file, variable) else "core",
            sign=named.sign,
            accumulated=product["dataset"].lower() if product.get("ecmwf") else "",
            share=1.0 if simulation else share,
        )


def _without_padding(time: TimeAxis | None, variable: Any) -> TimeAxis | None:
    """Series that share a file share its time axis, on which a short one is padded with years of missing values."""
    if time is None or time.form != "dated" or variable.ndim != 1:
        return time
    filled = np.flatnonzero(np.isfinite(numbers(variable)))
    if not filled.size or len(time.stamps) - (filled[-1] + 1 - filled[0]) <= 24:
        return time
    kept = slice(filled[0], filled[-1] + 1)
    return replace(time, stamps=time.stamps[kept], days=time.days[kept])


def _product(file: Any, variable: Any, attrs: dict[str, str], file_name: str) -> Product:
    product = find_product(attrs.get("title") or attrs.get("dataset_title", ""), attrs.get("source", ""), file_name)
    ecmwf = any(_ECMWF.search(attrs.get(name, "")) for name in ("history", "grib_centre", "institution"))
    if (ecmwf and not product) or (product.get("dataset") == "ERA5" and "title" not in attrs):
        # The CDS does not name the product. ERA5-Land alone has a grid of 0.1 degrees.
        lon = coordinate(file, variable, "lon")
        land = lon is not None and lon.ndim == 1 and lon.size > 1 and abs(abs(np.diff(numbers(lon))[0]) - 0.1) < 1e-3
        product = find_product("ERA5-Land" if land else "ERA5", "", "")
    return product


def _member(attrs: dict[str, str]) -> str:
    start = attrs.get("sub_experiment_id", "")
    return f"{start}-{attrs['variant_label']}" if re.fullmatch(r"s\d{4}", start) else attrs["variant_label"]


def _data_variables(file: Any, main: str | None) -> list[str]:
    if main in file.variables:
        return [str(main)]
    helpers = {name for v in file.variables.values() for key in _NOT_DATA for name in str(getattr(v, key, "")).split()}
    return [
        name
        for name, variable in file.variables.items()
        if name not in helpers
        and name not in file.dimensions
        and variable.ndim
        and getattr(variable.dtype, "kind", "S") in "fiu"
        and not re.search(r"^(bounds|bnds)_|_(bnds|bounds)$", name)
        and not is_coordinate(variable)
    ]


def _grid(file: Any, variable: Any, time_dim: str | None) -> tuple[str, float]:
    """A label that differs between the grids, regions and levels of one product, and the share of the globe."""
    lat, lon = (coordinate(file, variable, axis) for axis in ("lat", "lon"))
    skipped = (time_dim, MERGED)
    label = "x".join(str(n) for dim, n in zip(variable.dimensions, variable.shape, strict=True) if dim not in skipped)
    if lat is None or lon is None or not np.isfinite(lats := numbers(lat)).any():
        return label, 0.0
    if lat.ndim > 1 or lat.dimensions == lon.dimensions:
        box = Box(*np.clip([np.nanmin(lats) - 0.05, np.nanmax(lats) + 0.05], -90, 90).tolist())
    else:
        (south, north), (west, east) = (
            inferred_edges(np.unique(lats)),
            inferred_edges(np.unique(eastward(numbers(lon)))),
        )
        box = Box(max(south[0], -90), min(north[-1], 90), west[0], east[-1])
    share = round(Box().share_in(box), 4)
    return (label, 1.0) if share > 0.98 else (f"{label} {box}", share)


def _part(file: Any, variable: Any) -> str:
    """What a series with no grid stands for, where that is not the globe: a hemisphere must not pass for it."""
    named = (file[name] for name in getattr(variable, "coordinates", "").split() if name in file.variables)
    for lat in (each for each in named if not each.ndim and getattr(each, "standard_name", "") == "latitude"):
        if getattr(lat, "bounds", "") in file.variables and np.ptp(edges := numbers(file[lat.bounds])) < 170:
            return "-".join(f"{abs(edge):g}{'S' if edge < 0 else 'N'}" for edge in sorted(edges.ravel()))
    return ""
