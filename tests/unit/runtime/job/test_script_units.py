"""The units of a result that its function does not state."""

from pathlib import Path

import pytest
import xarray as xr

from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.job.user_code import script


def series(units):
    data = xr.DataArray([280.0, 282.0, 287.0], dims="step", attrs={"units": units})
    return Value([Item({"dataset": name}, data) for name in "AB"])


def result_of(body, way="each", name=None, **inputs):
    Path("mine.py").write_text(f"import numpy as np\ndef f(data, other=None):\n    {body}\n")
    apply = getattr(script("mine.py", "f"), way)
    items = apply(series("K"), match=["dataset"], **inputs)
    attrs = next(item.data.attrs for item in items if item.keys.get("variable") == name)
    return attrs["units"], bool(attrs["difference"])


@pytest.mark.parametrize("way", ["each", "together"])
@pytest.mark.parametrize(
    ("body", "units", "difference"),
    [
        ("return data.sortby(data.step).isel(step=slice(-2, None)).mean('step')", "K", False),
        ("warm = data.where(data > 281); print(warm); return float(np.nanmax(warm.values))", "K", False),
        ("return data.std('step')", "K", True),
        ("return data - data.mean('step')", "K", True),
        ("return (2 * data).assign_attrs(units=data.units)", "K", False),
        ("rate = data.diff('step') / 10; rate.attrs['units'] = 'K/yr'; return rate", "K/yr", False),
        ("return data * 2", "K", False),
        ("return (data.max() + data.min()) / 2", "K", False),
        ("return 2 * data.std()", "K", True),
        ("return np.sort(data.values)[-2:].mean()", "K", False),
        ("return data.copy(data=data.values - data.values.mean())", "K", True),
        ("return data.copy(data=data.values**2)", "unknown", False),
        ("return data * 86400", "unknown", False),
        ("return data.var('step')", "unknown", False),
        ("return data.diff('step').mean('step') / 10", "unknown", False),  # a rate
        ("return (data > 281).mean('step')", "unknown", False),  # a fraction
        ("return data.max('step') - 273.15", "unknown", False),
        ("return data['step'].max()", "unknown", False),
        ("data *= data; return data", "unknown", False),
    ],
)
def test_a_result_keeps_its_units_only_where_they_must_hold(body, units, difference, way):
    assert result_of(body, way) == (units, difference)


def test_each_of_several_results_is_judged_on_its_own():
    body = "return {'a': data.mean(), 'b': data / data.mean(), 'c': data.var().assign_attrs(units='K2')}"
    assert [result_of(body, name=name)[0] for name in "abc"] == ["K", "unknown", "K2"]


def test_a_function_is_called_once_for_each_item():
    result_of("open('calls', 'a').write('x'); return data.var()")
    assert Path("calls").read_text() == "xx"


def test_only_inputs_in_the_same_units_can_be_subtracted():
    assert result_of("return data - other", other=series("K")) == ("K", True)
    assert result_of("return data - other", other=series("degC")) == ("unknown", False)
