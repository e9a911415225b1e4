"""Missing and impossible values, declared or not."""

import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.io.readers import netcdf
from support.files import field, months, write


def with_codes(value, codes, dtype):
    values = np.full((6, 6), value, dtype)
    values[0, : len(codes)] = codes
    return values


@pytest.mark.parametrize(
    ("stored", "codes", "dtype", "described"),
    [
        (-10, [-99, -99.9], "f4", {}),
        (-10, [-99.9, -99.99, -999, 1e20], "f8", {}),
        (-10, [-77.7, -88.8], "f4", {"_FillValue": np.float32(-77.7), "missing_value": -88.8}),
        (-10, [-77, -88], "f4", {"missing_value": [-77.0, -88.0]}),
        (-10, [-77], "f4", {"missing_value": "-77"}),
        (-100, [-990, -999], "i2", {"scale_factor": 0.1}),
        (-100, [-32768, -9999], "i2", {"scale_factor": 0.1}),
        (-100, [-700], "i2", {"scale_factor": 0.1, "valid_range": np.int16([-600, 600])}),
        (-300, [], "i2", {"scale_factor": 0.1, "add_offset": 20.0, "valid_range": np.int16([1, 50])}),
        (-56, [-1], "i1", {"add_offset": -210.0, "_Unsigned": "true", "_FillValue": np.int8(-1)}),
    ],
)
def test_each_of_several_codes_is_missing(stored, codes, dtype, described):
    field("a.nc", "tas", with_codes(stored, codes, dtype), {"units": "degC"} | described)
    first = netcdf.load(["a.nc"], False, "tas").values[0]
    assert np.isnan(first).sum() == len(codes)
    assert first[np.isfinite(first)] == pytest.approx(263.15)


def test_a_stretch_in_tenths_is_declined_where_a_lone_outlier_is_masked():
    values = 8 - 4 * np.cos(np.arange(1200) * np.pi / 6)
    write("a.nc", {"time": months(1901, 2000), "tas": ("time", np.r_[values[:-1], 500], {"units": "degC"})})
    assert netcdf.load(["a.nc"], False, "tas").count() == 1199
    values[120:132] *= 10
    write("a.nc", {"time": months(1901, 2000), "tas": ("time", values, {"units": "degC"})})
    with pytest.raises(Declined, match="tenths"):
        netcdf.load(["a.nc"], False, "tas")


def test_anomalies_of_the_seas_temperature_need_no_units():
    field("a.nc", "tos", 0.5, {"long_name": "SST anomalies"})
    assert netcdf.load(["a.nc"], False, "tos").values == pytest.approx(0.5)
