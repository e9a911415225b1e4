"""A file format is one class."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from earthmake.catalog import formats
from earthmake.catalog.identify import identify
from earthmake.runtime.core import variables
from earthmake.runtime.io.readers.reader import Reader


class Arrays(Reader):
    name = "arrays"
    patterns = ("*.npy",)

    def open(self, path):
        coords = {"time": pd.date_range("2000", periods=12, freq="MS"), "lat": [60.0, 0.0], "lon": [0.0, 90.0]}
        return xr.Dataset({"t2m": (("time", "lat", "lon"), np.load(path), {"units": "degC"})}, coords)


@pytest.mark.parametrize("lazy", [False, True])
def test_a_decoded_dataset_gets_the_names_dates_units_and_layout_of_any_other(lazy):
    np.save("mine.npy", np.broadcast_to([[0.0, -999], [20, 20]], (12, 2, 2)))
    (record,) = identify(Path("mine.npy"), Arrays(), variables.table())
    assert (record.dataset, record.variable, record.frequency, str(record.period)) == (
        "mine",
        "tas",
        "mon",
        "2000/2000",
    )
    data = Arrays().load(["mine.npy"], lazy, variable="tas", stored_as="t2m")
    np.testing.assert_allclose(data[0], [[293.15, 293.15], [273.15, np.nan]])


@pytest.mark.parametrize(
    ("name", "start", "expected"), [("a.nc", b"GRIB", "grib"), ("a.grib", b"CDF\x01", "netcdf"), ("a", b"1,2", "table")]
)
def test_a_files_first_bytes_count_for_more_than_its_name(name, start, expected):
    Path(name).write_bytes(start)
    assert formats.reader_of(Path(name)).name == expected
