"""The units of a result that its function does not state."""

from pathlib import Path

import pytest
import xarray as xr

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.job.user_code import script


def series(units):
    data = xr.DataArray([280.0, 282.0, 287.0], dims="step", attrs={"units": units})
    return Value([Item({"dataset": name}, data) for name in "AB"])


def units_of(expression, way="each", **inputs):
    Path("mine.py").write_text(f"def f(data, other=None):\n    return {expression}\n")
    apply = getattr(script("mine.py", "f"), way)
    return {item.data.attrs["units"] for item in apply(series("K"), match=["dataset"], **inputs)}


@pytest.mark.parametrize("way", ["each", "together"])
@pytest.mark.parametrize(
    ("expression", "units"),
    [
        ("data.var('step')", "K2"),
        ("data / data.mean()", "1"),
        ("(data > 281).sum('step')", "1"),
        ("data.std('step')", "K"),
        ("data.where(data > 281).mean('step')", "K"),
        ("data.max('step') - 280", "K"),
        ("(0 * data + 1).assign_attrs(units='K')", "K"),
    ],
)
def test_units_follow_from_how_a_result_grows(expression, units, way):
    assert units_of(expression, way) == {units}


def test_a_product_of_unlike_inputs_must_state_its_units():
    with pytest.raises(Declined, match=r"mine\.py, line 2: f states no units"):
        units_of("data * other", other=series("m s-1"))
