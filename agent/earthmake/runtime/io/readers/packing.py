"""From stored numbers to those that the file means. xarray unpacks and masks, once the attributes are repaired."""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import netCDF4
import numpy as np
import xarray as xr

# To have several is the purpose of `missing_value`, and xarray masks them all.
warnings.filterwarnings("ignore", "variable .* has multiple fill values")


@dataclass(frozen=True)
class Packing:
    attrs: dict[str, Any]  # as xarray needs them
    dtype: type  # of the result
    valid: tuple[float, float] | None = None  # after unpacking

    @classmethod
    def of(cls, variable: xr.DataArray) -> "Packing":
        """Read a variable's attributes. Floats stay as narrow as they are stored, and all else becomes float64."""
        attrs: dict[str, Any] = {}
        scale, offset = float(variable.attrs.get("scale_factor", 1)), float(variable.attrs.get("add_offset", 0))
        if (scale, offset) != (1, 0):
            attrs |= {"scale_factor": scale, "add_offset": offset}
        if variable.dtype.kind == "i" and str(variable.attrs.get("_Unsigned")).lower() == "true":
            attrs["_Unsigned"] = "true"
        packing = cls(attrs, np.float32 if variable.dtype == np.float32 and not attrs else np.float64)
        # The codes are unpacked like the data, so that xarray's masking and its `_Unsigned` agree on their type.
        codes = _missing_codes(variable)
        if "_Unsigned" in attrs:
            codes = codes.view(codes.dtype.str.replace("i", "u"))
        if codes.size:
            attrs = attrs | {"missing_value": codes}
        return cls(attrs, packing.dtype, _valid_range(variable, packing))

    @property
    def scaling(self) -> tuple[float, float]:
        return self.attrs.get("scale_factor", 1.0), self.attrs.get("add_offset", 0.0)

    def __call__(self, stored: np.ndarray) -> np.ndarray:
        """Unpack an array of stored numbers, with NaN for those that the file declares as missing."""
        if self.attrs.keys() == {"missing_value"} and stored.dtype == self.dtype:
            # Most files hold plain floats, many with no gaps, which xarray would copy all the same.
            for code in self.attrs["missing_value"]:
                is_missing = stored == code
                if is_missing.any():
                    stored = np.where(is_missing, np.nan, stored)
        elif self.attrs:
            flat = xr.Dataset({"numbers": ("index", stored.reshape(-1), self.attrs)})
            stored = xr.decode_cf(flat, decode_times=False).variables["numbers"].values.reshape(stored.shape)
        values = np.require(stored, self.dtype, "W")
        if self.valid:
            values[(values < self.valid[0]) | (values > self.valid[1])] = np.nan
        return values


def unpacked(variable: xr.DataArray) -> np.ndarray:
    """Read a whole variable, such as a coordinate, as float64."""
    return Packing.of(variable)(variable.values).astype(float)


def _missing_codes(variable: xr.DataArray) -> np.ndarray:
    """List the declared codes in the variable's own type. Files give them as text too, and as doubles for floats."""
    codes = [*_numbers(variable, "_FillValue"), *_numbers(variable, "missing_value")]
    # Flags, such as those for land and the pole in a field of sea ice, lie beyond its percentages.
    codes += [flag for flag in _numbers(variable, "flag_values") if not 0 <= flag <= 100]
    if "_FillValue" not in variable.attrs and variable.dtype.kind in "iu" and variable.dtype.itemsize in (2, 4):
        codes.append(float(netCDF4.default_fillvals[variable.dtype.str[1:]]))  # what a cell never written holds
    if variable.dtype.kind == "f":
        codes = [code for code in codes if abs(code) <= float(np.finfo(variable.dtype).max)]
        return np.unique(np.array(codes, variable.dtype))
    bits = 8 * variable.dtype.itemsize
    codes = [code for code in codes if -(2 ** (bits - 1)) <= code < min(2**bits, 2**63) and code == int(code)]
    return np.unique(np.array(codes, np.int64).astype(variable.dtype))


def _numbers(variable: xr.DataArray, name: str) -> list[float]:
    numbers = []
    for each in np.ravel(variable.attrs.get(name, [])):
        with suppress(ValueError):
            numbers.append(float(each))
    return numbers


def _valid_range(variable: xr.DataArray, packing: Packing) -> tuple[float, float] | None:
    """Trust only a range of packed integers. That of floats is often stale, or in other units."""
    valid = np.ravel(variable.attrs.get("valid_range", []))
    if valid.size != 2 or valid.dtype != variable.dtype or valid.dtype.kind not in "iu":
        return None
    if 0 < valid[0] <= packing.scaling[1] <= valid[1]:  # it lies about the offset, so it was given unpacked
        return None
    low, high = np.sort(packing(valid))
    return float(low), float(high)
