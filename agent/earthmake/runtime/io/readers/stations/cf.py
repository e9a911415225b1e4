"""CF's time series (conventions 1.11, chapter 9), and files that merely have a dimension of named places.

Stations may share their times (orthogonal), or have their own: padded, or in a contiguous or an indexed ragged array.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from ....core import units
from ....core.errors import Declined
from .. import netcdf
from ..coordinates import degrees, geographic
from ..irregular_grids import PLACES
from ..loaders import find_loader
from ..opening import Opener, attribute, open_netcdf
from ..packing import unpacked
from .station import Station, placed

_HEIGHTS = {"surface_altitude", "altitude", "height_above_mean_sea_level", "elevation", "elev", "alt"}
_REJECTED = re.compile(r"(?<!not_)(?<!no_)(?<![a-z])(bad|fail|suspect|suspicious|erroneous|invalid|rejected)")
_PACKING = ("scale_factor", "add_offset", "_FillValue", "missing_value", "valid_range", "_Unsigned")


def load(paths: Sequence[str], lazy: bool, station: Sequence[Any], row: Mapping[str, str], **options: Any) -> Any:
    """Read one station's series whole. `row` names the `reader` of the files' format."""
    wanted = Station(*station)
    open_file = getattr(find_loader(row["reader"]), "open", open_netcdf)
    data = netcdf.load(paths, False, opener=partial(_open_station, open_file, wanted.id), **options)
    return placed(data, wanted)


def stations_in(file: xr.Dataset) -> list[Station]:
    """List a file's stations in its own order. A grid has none."""
    identifiers = _identifiers(file)
    if identifiers is None:
        return []
    ids = _numbered_if_repeated(_texts(identifiers))
    names = ids
    positions = np.full((len(ids), 3), np.nan)  # latitude, longitude and height
    for variable in reversed(_variables(file)):  # so that the first of two alike counts
        if _dims(variable) != _dims(identifiers):
            continue
        if _is_name(variable):
            names = _texts(variable)
        elif variable.name in geographic(file)["latitude"]:
            positions[:, 0] = degrees(variable)
        elif variable.name in geographic(file)["longitude"]:
            positions[:, 1] = (degrees(variable) + 180) % 360 - 180
        elif _is_height(variable):
            positions[:, 2] = _metres(variable)
    stated = np.where(np.isnan(positions), None, positions.round(5)).tolist()  # type: ignore[call-overload]
    return [Station(number, name, *position) for number, name, position in zip(ids, names, stated, strict=True)]


def _numbered_if_repeated(ids: list[str]) -> list[str]:
    counts = Counter(ids)
    return [f"{label} ({place})" if counts[label] > 1 else label for place, label in enumerate(ids, 1)]


def has_own_times(file: xr.Dataset) -> bool:
    """Tell whether each station has times of its own, so that they cannot be read as one array."""
    for variable in file.variables.values():
        if "sample_dimension" in variable.attrs or "instance_dimension" in variable.attrs:
            return True
    return _padded_times(file) is not None


def at_station(file: xr.Dataset, place: int) -> xr.Dataset:
    """Cut a file down to the series of its station number `place`. Nothing else is read."""
    selection: dict[Any, Any] = {}
    identifiers = _identifiers(file)
    if identifiers is not None:
        selection = dict.fromkeys(_dims(identifiers), place)
    for variable in _variables(file):
        if samples := attribute(variable, "sample_dimension"):  # a contiguous ragged array
            counts = np.nan_to_num(unpacked(variable)).astype(int)
            selection[samples] = slice(counts[:place].sum(), counts[: place + 1].sum())
        elif attribute(variable, "instance_dimension"):  # an indexed one
            selection[variable.dims[0]] = np.flatnonzero(variable.values == place)
            file = file.drop_vars([variable.name])
    one = file.isel(selection)
    if times := _padded_times(file):
        one = one.isel({one[times].dims[0]: np.isfinite(unpacked(one[times]))})
    one = one.drop_encoding()  # which tells how the whole arrays are stored
    one.encoding["source"] = file.encoding.get("source", "")
    return one


def _open_station(opener: Opener, station: str, path: Path) -> xr.Dataset:
    file = opener(path)
    ids = [each.id for each in stations_in(file)]
    if station not in ids:
        file.close()
        raise Declined(f"It has no station {station}.")
    one = at_station(file, ids.index(station))
    for name in list(one.data_vars):
        one[name] = _without_rejected(one[name], one)
    one.set_close(file.close)
    return one


def _without_rejected(variable: xr.DataArray, file: xr.Dataset) -> xr.DataArray:
    """Blank the values that an ancillary flag calls bad or suspect (conventions 1.11, sections 3.4 and 3.5)."""
    for name in attribute(variable, "ancillary_variables").split():
        if name not in file.variables or file[name].dims != variable.dims:
            continue
        rejected = _rejected(file[name])
        if rejected.any():
            attrs = {key: value for key, value in variable.attrs.items() if key not in _PACKING}
            values = np.where(rejected, np.nan, unpacked(variable))
            variable = xr.DataArray(values, dims=variable.dims, attrs=attrs)
    return variable


def _rejected(flags: xr.DataArray) -> np.ndarray:
    """Mark where flags have a meaning that rejects the value. They are whole codes, bits, or codes in some bits."""
    rejected = np.zeros(flags.shape, dtype=bool)
    masks = _whole_numbers(flags.attrs.get("flag_masks", ()))
    codes = _whole_numbers(flags.attrs.get("flag_values", masks))
    if flags.dtype.kind not in "fiu":
        return rejected
    stored = np.nan_to_num(unpacked(flags), nan=-1).astype(int)
    meanings = attribute(flags, "flag_meanings").lower().split()
    masks = masks or [-1] * len(codes)  # all bits
    for meaning, code, mask in zip(meanings, codes, masks, strict=False):
        if _REJECTED.search(meaning):
            rejected |= (stored & mask == code) & (stored != -1)
    return rejected


def _whole_numbers(attribute: Any) -> list[int]:
    """Read a list of codes, which some files write as text."""
    text = " ".join(map(str, np.ravel(attribute)))
    return [int(number) for number in re.findall(r"(?<![.\d])-?\d+", text)]


def _identifiers(file: xr.Dataset) -> xr.DataArray | None:
    """Find the variable that tells the stations apart: by its `cf_role`, or as text beside their latitudes."""
    feature = attribute(file, "featureType").lower()
    if feature not in ("", "timeseries"):
        return None
    for variable in _variables(file):
        if attribute(variable, "cf_role") == "timeseries_id" and len(_dims(variable)) <= 1:
            return variable
    return _labels_of_places(file, is_time_series=bool(feature))


def _labels_of_places(file: xr.Dataset, is_time_series: bool) -> xr.DataArray | None:
    of_latitudes = {file[name].dims for name in geographic(file)["latitude"]}
    of_longitudes = {file[name].dims for name in geographic(file)["longitude"]}
    for dims in of_latitudes & of_longitudes:
        if len(dims) != 1:
            continue
        for variable in _variables(file):
            if variable.dtype.kind in "OSUT" and _dims(variable) == dims:
                return variable
        if is_time_series or PLACES.search(str(dims[0])):
            return file[dims[0]]
    return None


def _padded_times(file: xr.Dataset) -> str | None:
    """Name the times that have a row for each station, filled up with missing values."""
    ids = _identifiers(file)
    for name, variable in file.variables.items():
        is_time = attribute(variable, "standard_name") == "time" or name == "time"
        if is_time and variable.ndim == 2 and ids is not None and set(_dims(ids)) & set(variable.dims):
            return str(name)
    return None


def _variables(file: xr.Dataset) -> list[xr.DataArray]:
    return [file[name] for name in file.variables]


def _dims(variable: xr.DataArray) -> tuple[Any, ...]:
    """Give the dimensions but for that along which the classic format spells a text."""
    return variable.dims[:-1] if variable.dtype == "S1" else variable.dims


def _texts(variable: xr.DataArray) -> list[str]:
    values = np.atleast_1d(variable.values)
    if variable.dtype == "S1":
        values = np.array([b"".join(letters) for letters in values.reshape(-1, values.shape[-1])])
    texts = []
    for value in values.tolist():
        text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
        texts.append(text.strip().removesuffix(".0"))
    return texts


def _is_name(variable: xr.DataArray) -> bool:
    is_called_so = attribute(variable, "standard_name") == "platform_name" or "name" in str(variable.name).lower()
    return is_called_so and variable.dtype.kind in "OSUT"


def _is_height(variable: xr.DataArray) -> bool:
    return bool(_HEIGHTS & {attribute(variable, "standard_name"), str(variable.name).lower().removeprefix("station_")})


def _metres(variable: xr.DataArray) -> np.ndarray:
    if attribute(variable, "units") in ("ft", "feet"):
        return unpacked(variable) * units.conversion("ft", "m")[0]
    return unpacked(variable)
