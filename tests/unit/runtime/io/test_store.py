import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core import notes
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.io import store


def stored(data):
    store.write({"value.nc": Value([Item({"dataset": "A"}, data)])}, [])
    (item,) = store.read(["value.nc"])[0]
    return item.data


@pytest.mark.parametrize("coords", [{"value": [10, 20]}, {}, {"value": [10, 20], "value_": 1}])
def test_a_dimension_named_value_does_not_replace_the_numbers(coords):
    data = xr.DataArray([0.25, 0.75], dims="value", coords=coords, attrs={"units": "1"})
    xr.testing.assert_identical(stored(data), data)


def test_dates_labels_and_attributes_come_back():
    time = xr.date_range("0001", periods=3, freq="MS", calendar="360_day", use_cftime=True)
    coords = {"time": time, "term": ["net", "advection"], "days": ("time", [30.0] * 3, {"units": "days"}), "n": 4}
    attrs = {"units": "days since the onset", "difference": 1, "season": ""}
    data = xr.DataArray([[1, np.nan], [2, 3], [4, 5]], dims=("time", "term"), coords=coords, attrs=attrs)
    read = stored(data)
    xr.testing.assert_identical(read, data)
    assert type(read.attrs["difference"]) is int


def test_a_large_item_is_read_in_chunks(monkeypatch):
    monkeypatch.setattr(store, "CHUNK_BYTES", 8 * 20)
    read = stored(xr.DataArray(np.arange(100.0).reshape(10, 10), dims=("time", "cell")))
    assert read.chunks == ((2,) * 5, (10,))
    assert float(read.sum()) == 4950


def test_a_warning_that_dask_raises_late_reaches_only_what_was_made_from_its_item():
    def checked(data):
        record = notes.later()

        def look(block):
            if (block < 0).any():
                record("warning", "It is negative.")
            return block

        return data.copy(data=data.data.map_blocks(look, dtype=float))

    runs = Value([Item({"dataset": name}, xr.DataArray([sign]).chunk()) for name, sign in (("A", 1.0), ("B", -1.0))])
    store.write({"value.nc": runs.map(checked).map(lambda data: 2 * data)}, [])
    warnings = [item.trail.warnings() for item in store.read(["value.nc"])[0]]
    assert warnings == [[], [("warning", "It is negative.", "B")]]
