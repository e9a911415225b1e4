"""CF's time series (conventions 1.11, chapter 9), and files that merely have a dimension of named places.

Stations may share their times (orthogonal), or have their own: padded, or in a contiguous or an indexed ragged array.
"""

import re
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
from ..loaders import find_loader
from ..opening import Opener, attribute, open_netcdf
from ..packing import unpacked
from .station import Station, placed

_HEIGHTS = {"surface_altitude", "altitude", "height_above_mean_sea_level", "elevation", "elev", "alt"}
_PLACES = re.compile("station|stn|site|loc|city|place", re.IGNORECASE)
_REJECTED = re.compile(r"(?<!not_)(?<!no_)(?<![a-z])(bad|fail|suspect|suspicious|erroneous|invalid|rejected)")
_PACKING = ("scale_factor", "add_offset", "_FillValue", "missing_value", "valid_range", "_Unsigned")


def load(paths: Sequence[str], lazy: bool, station: Sequence[Any], row: Mapping[str, str], **options: Any) -> Any:
    """Read one station's series whole. `row` names the `reader` of the files' format."""
    own = Station(*station)
    opener = partial(_open_station, getattr(find_loader(row["reader"]), "open", open_netcdf), own.id)
    return placed(netcdf.load(paths, False, opener=opener, **options), own)


def stations_in(file: xr.Dataset) -> list[Station]:
    """List a file's stations in its own order. A grid has none."""
    ids = _identifiers(file)
    if ids is None:
        return []
    dims, labels = _dims(ids), _texts(ids)
    if len(set(labels)) < len(labels):
        labels = [f"{label} ({place + 1})" if labels.count(label) > 1 else label for place, label in enumerate(labels)]
    described = [each for each in _variables(file) if _dims(each) == dims]
    names = next((_texts(each) for each in described if _is_name(each)), labels)
    absent = np.full(len(labels), np.nan)
    lat, lon = (
        next((degrees(each) for each in described if each.name in geographic(file)[axis]), absent)
        for axis in ("latitude", "longitude")
    )
    height = next((_metres(each) for each in described if _is_height(each)), absent)
    positions = np.column_stack([np.ravel(lat), (np.ravel(lon) + 180) % 360 - 180, np.ravel(height)]).round(5)
    stations = []
    for label, name, position in zip(labels, names, positions.tolist(), strict=True):
        stations.append(Station(label, name, *(None if np.isnan(each) else each for each in position)))
    return stations


def has_own_times(file: xr.Dataset) -> bool:
    """Tell whether each station has times of its own, so that they cannot be read as one array."""
    is_ragged = any(each.attrs.keys() & {"sample_dimension", "instance_dimension"} for each in file.variables.values())
    return is_ragged or _padded_times(file) is not None


def at_station(file: xr.Dataset, place: int) -> xr.Dataset:
    """Cut a file down to the series of its station number `place`. Nothing else is read."""
    ids = _identifiers(file)
    own: dict[Any, Any] = dict.fromkeys(() if ids is None else _dims(ids), place)
    for variable in _variables(file):
        if samples := attribute(variable, "sample_dimension"):
            counts = np.nan_to_num(unpacked(variable)).astype(int)
            own[samples] = slice(counts[:place].sum(), counts[: place + 1].sum())
        elif attribute(variable, "instance_dimension"):
            own[variable.dims[0]] = np.flatnonzero(variable.values == place)
            file = file.drop_vars([variable.name])
    one, times = file.isel(own), _padded_times(file)
    if times is not None:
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
        if name in file.variables and file[name].dims == variable.dims and (rejected := _rejected(file[name])).any():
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
    for meaning, code, mask in zip(meanings, codes, masks or [-1] * len(codes), strict=False):
        if _REJECTED.search(meaning):
            rejected |= (stored & mask == code) & (stored != -1)
    return rejected


def _whole_numbers(attribute: Any) -> list[int]:
    """Read a list of codes, which some files write as text."""
    return [int(number) for number in re.findall(r"(?<![.\d])-?\d+", " ".join(map(str, np.ravel(attribute))))]


def _identifiers(file: xr.Dataset) -> xr.DataArray | None:
    """Find the variable that tells the stations apart: by its `cf_role`, or as text beside their latitudes."""
    feature = attribute(file, "featureType").lower()
    if feature not in ("", "timeseries"):
        return None
    variables = _variables(file)
    for variable in variables:
        if attribute(variable, "cf_role") == "timeseries_id" and len(_dims(variable)) <= 1:
            return variable
    lats, lons = ({file[name].dims for name in names} for names in geographic(file).values())
    for dims in lats & lons:
        if len(dims) != 1:
            continue
        for variable in variables:
            if variable.dtype.kind in "OSUT" and _dims(variable) == dims:
                return variable
        if feature or _PLACES.search(str(dims[0])):
            return file[dims[0]]
    return None


def _padded_times(file: xr.Dataset) -> str | None:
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
    scale = units.conversion("ft", "m")[0] if attribute(variable, "units") in ("ft", "feet") else 1
    return unpacked(variable) * scale
