import xarray as xr

from earthmake.runtime.core.value import Item
from earthmake.runtime.io.rows import rows


def test_a_dimension_named_as_a_key_does_not_hide_it():
    data = xr.DataArray([1.5], coords={"member": [7]}, attrs={"units": "K"})
    (row,) = rows([Item({"member": "r1i1p1f1"}, data)])
    assert row == {"value": 1.5, "units": "K", "labels": {"member": "r1i1p1f1", "member_index": 7}}
