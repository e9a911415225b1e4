"""A function of a whole value: its labelled result becomes items again."""

from pathlib import Path

import cftime
import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core import notes, timeaxis
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.job.user_code import script


def run(level, first, calendar, **keys):
    axis = timeaxis.regular_axis(cftime.datetime(2000, 1, 1, calendar=calendar), np.arange(first, first + 3), "yr")
    attrs = {"units": "K", "frequency": "yr", "standard_name": "air_temperature"}
    return Item(keys, xr.DataArray(np.full(3, float(level)), axis, ["time"], attrs=attrs))


RUNS = Value(
    [
        run(1, 2000, "360_day", dataset="A", experiment="historical"),
        run(2, 2003, "360_day", dataset="A", experiment="ssp585"),
        run(4, 2000, "noleap", dataset="B", experiment="historical"),
        run(8, 2001, "standard", dataset="observed"),
    ]
)


def results(expression, value=RUNS, **gives):
    Path("mine.py").write_text(f"import xarray as xr\ndef f(data):\n    return {expression}\n")
    return {" ".join(item.keys.values()): item.data for item in script("mine.py", "f", **gives).together(value)}


def test_each_run_gets_its_own_period_and_calendar_back():
    doubled = results("2 * data")
    assert list(doubled) == ["A historical", "A ssp585", "B historical", "observed"]
    for item, result in zip(RUNS, doubled.values(), strict=True):
        xr.testing.assert_equal(result, 2 * item.data)
        assert kind_of(result).period == kind_of(item.data).period and "standard_name" not in result.attrs


def test_an_absent_run_does_not_become_a_sum_of_zero():
    sums = {name: float(data) for name, data in results("data.sum('time')").items()}
    assert sums == {"A historical": 3, "A ssp585": 6, "B historical": 12, "observed": 24}


def test_a_label_left_by_a_selection_does_not_name_the_result():
    bias = results("data.sel(dataset=['A', 'B']).mean() - data.sel(dataset='observed').mean()")
    assert list(bias) == [""] and float(bias[""]) == pytest.approx(7 / 3 - 8)
    assert bias[""].attrs["period"] == "2000/2005"


def test_a_function_may_add_a_label_and_name_its_period():
    mean = "data.mean('dataset').expand_dims(dataset=['mean'])"
    found = results(f"xr.concat([data.drop_vars('days'), {mean}], 'dataset').mean('time').assign_attrs(period='2001')")
    assert float(found["mean historical"]) == 2.5 and found["mean ssp585"].attrs["period"] == "2001/2001"


def test_a_mean_over_calendars_has_the_years_of_its_runs():
    mean = results("data.mean('dataset')", dims=["experiment", "time"])["historical"]
    assert timeaxis.years(mean).tolist() == [2000, 2001, 2002] and mean.values.tolist() == [2.5] * 3


def test_a_dimension_without_labels_is_declined():
    with pytest.raises(Declined, match=r"line 3: f .* dataset needs a coordinate"):
        results("data.drop_vars('dataset')")


def test_a_tree_goes_in_and_comes_out_with_its_warnings():
    def field(name, rows, trail):
        data = xr.DataArray(np.full(rows, float(rows)), {"lat": np.arange(rows)}, attrs={"units": "K"})
        return Item({"dataset": name}, data, notes.Trail(trail))

    Path("mine.py").write_text("def f(tree):\n    return tree.sum('lat')\n")
    warning = notes.Note("warning", "Coarse.", "A")
    one, other = script("mine.py", "f").together(Value([field("A", 2, [warning]), field("B", 3, [])]))
    assert (one.keys, float(one.data), one.trail.warnings()) == ({"dataset": "A"}, 4, [warning])
    assert (other.keys, float(other.data), other.trail.warnings()) == ({"dataset": "B"}, 9, [])
