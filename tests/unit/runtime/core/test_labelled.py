"""Values as one xarray object, and back."""

import cftime
import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core import timeaxis
from earthmake.runtime.core.labelled import labelled, unlabelled
from earthmake.runtime.core.value import Item, Value


def monthly(level, first=2000, last=2001, calendar="noleap", units="K"):
    months = np.arange(first * 12, last * 12 + 12)
    axis = timeaxis.regular_axis(cftime.datetime(2000, 1, 1, calendar=calendar), months, "mon")
    attrs = {"units": units, "frequency": "mon", "long_name": "temperature", "variable": "tas"}
    return xr.DataArray(np.full(len(months), float(level)), axis, ["time"], attrs=attrs)


def field(level, rows):
    coords = {"lat": np.linspace(-60, 60, rows), "lon": [0.0, 180.0]}
    return xr.DataArray(np.full((rows, 2), float(level)), coords, attrs={"units": "K", "variable": "tas"})


def run(data, dataset, **keys):
    return Item({"dataset": dataset, **keys}, data)


def test_members_that_differ_by_model_are_nan_where_absent():
    value = Value(
        [run(monthly(1), "A", member="r1"), run(monthly(3), "A", member="r2"), run(monthly(7), "B", member="f2")]
    )
    data = labelled(value)
    assert data.dims == ("dataset", "member", "time") and data.name == "tas" and data.days.dims == ("time",)
    assert data.mean(["member", "time"]).values.tolist() == [2, 7]
    assert [item.keys for item in unlabelled(data)] == [item.keys for item in value]


def test_calendars_meet_on_the_month_and_keep_their_weights():
    data = labelled(Value([run(monthly(1, calendar="360_day"), "A"), run(monthly(2, 2001, 2002, "standard"), "B")]))
    assert data.sizes["time"] == 36 and data.time.values[0].calendar == "proleptic_gregorian"
    assert data.sel(time="2001-02").days.values.ravel().tolist() == [30, 28]
    assert data.weighted(data.days).mean("time").values.tolist() == [1, 2]
    assert [timeaxis.years(item.data)[[0, -1]].tolist() for item in unlabelled(data)] == [[2000, 2001], [2001, 2002]]


def test_days_that_a_calendar_lacks_are_not_forced_together():
    def daily(calendar):
        time = xr.date_range("2001-02-01", periods=40, calendar=calendar, use_cftime=True)
        return xr.DataArray(np.ones(40), {"time": time}, attrs={"units": "K", "frequency": "day"})

    assert isinstance(labelled(Value([run(daily("360_day"), "A"), run(daily("noleap"), "B")])), xr.DataTree)
    assert labelled(Value([run(daily("standard"), "A"), run(daily("noleap"), "B")])).shape == (2, 40)


def test_units_are_those_of_the_first_and_intervals_follow():
    celsius = monthly(10, units="degC").assign_coords(low=("time", np.full(24, 9.0)))
    data = labelled(Value([run(monthly(280), "A", experiment="historical"), run(celsius, "observed")]))
    observed = data.sel(dataset="observed", experiment="")
    assert data.units == "K" and observed[0] == pytest.approx(283.15) and observed.low[0] == pytest.approx(282.15)
    assert data.low.sel(dataset="A").isnull().all()
    assert [item.keys for item in unlabelled(data)][1] == {"dataset": "observed"}


def test_several_variables_make_a_dataset_with_their_own_units_and_counts():
    rain = monthly(2, units="mm day-1").assign_coords(n=5)
    data = labelled(Value([run(monthly(280), "A", variable="tas"), run(rain, "A", variable="pr")]))
    assert (data["tas"].units, data["pr"].units, data["pr_n"].item()) == ("K", "mm day-1", 5)
    assert {item.keys["variable"]: "n" in item.data.coords for item in unlabelled(data)} == {"tas": False, "pr": True}


def test_different_grids_make_a_tree_and_lazy_items_stay_lazy():
    runs = [
        run(field(1, 3).chunk(), "A", member="r1"),
        run(field(2, 3), "A", member="r2"),
        run(field(5, 4), "B", member="r1"),
    ]
    tree = labelled(Value(runs))
    assert tree["A"]["tas"].dims == ("member", "lat", "lon") and tree["A"]["tas"].chunks
    assert tree["B"]["lat"].units == "degrees_north"
    assert [(item.keys, float(item.data.mean())) for item in unlabelled(tree)] == [
        (item.keys, level) for item, level in zip(runs, (1, 2, 5), strict=True)
    ]


def test_a_number_without_keys_is_itself():
    assert labelled(Value([Item({}, xr.DataArray(3.0, attrs={"units": "K"}))]), "warming").to_dataset()["warming"] == 3
