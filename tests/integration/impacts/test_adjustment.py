"""Bias adjustment of a planted model to planted observations."""

from functools import partial

import numpy as np
import pytest
import xarray as xr

from earthmake.impacts.runtime.ops import adjustment
from earthmake.runtime.core import chunks
from earthmake.runtime.core.errors import Declined
from support import ops

YEARS = {"training": "2000/2019", "period": "2020/2039"}


def daily(values, units, variable, calendar="360_day"):
    coords = {"time": xr.date_range("2000", periods=len(values), calendar=calendar, use_cftime=True)}
    attrs = {"units": units, "frequency": "day", "variable": variable}
    return xr.DataArray(values, coords | {"days": ("time", np.ones(len(values)))}, "time", attrs=attrs)


@pytest.mark.parametrize(
    ("method", "change"), [("quantile_delta_mapping", 1), ("delta_change", 1), ("quantile_mapping", 0.5)]
)
def test_the_seasons_biases_go_and_only_quantile_mapping_alters_the_change(method, change):
    rng, day = np.random.default_rng(1), np.arange(40 * 360)
    is_summer = np.isin(day % 360 // 30, [5, 6, 7])
    model = daily(283.15 + 2 * rng.standard_normal(len(day)) + 5 * is_summer + (day >= 7200), "K", "tasmax")
    observed = daily(12 + rng.standard_normal(7305), "degC", "tasmax", "standard")
    adjusted = ops.bias_adjust(model, reference=observed, method=method, **YEARS) - 273.15
    for season in (is_summer[7200:], ~is_summer[7200:]):
        assert (float(adjusted[season].mean()), float(adjusted[season].std())) == pytest.approx(
            (12 + change, 1), abs=0.13
        )


@pytest.mark.parametrize("wet_share", [0.15, 0.9])
def test_rain_gets_the_observed_share_of_wet_days_and_keeps_its_relative_change(wet_share):
    rng = np.random.default_rng(2)
    past = (1 + rng.gamma(1, 2, 7200)) * (rng.uniform(size=7200) < wet_share)
    truth = (1 + rng.gamma(1, 6, 7200)) * (rng.uniform(size=7200) < 0.4)
    model, observed = daily(np.r_[past, 1.2 * past], "mm/day", "pr"), daily(truth, "mm/day", "pr")
    adjusted = ops.bias_adjust(model, reference=observed, **YEARS)
    assert float((adjusted >= 1).mean()) == pytest.approx(0.4, abs=0.02)
    assert float(adjusted.mean()) / truth.mean() == pytest.approx(1.2, abs=0.03)
    assert float(adjusted.quantile(0.99)) / np.quantile(truth, 0.99) == pytest.approx(1.2, abs=0.06)
    assert adjusted.equals(ops.bias_adjust(model, reference=observed, **YEARS))


def test_too_few_years_and_another_variable_are_declined():
    model = daily(np.full(3600, 280.0), "K", "tasmax")
    with pytest.raises(Declined, match="at least 10 years"):
        ops.bias_adjust(model, reference=model, training="2000/2004")
    with pytest.raises(Declined, match="tasmax and the observations tasmin"):
        ops.bias_adjust(model, reference=model.assign_attrs(variable="tasmin"), training="2000/2009")


def test_tiles_of_a_model_and_shorter_observations_give_what_each_cell_does(monkeypatch):
    monkeypatch.setattr(chunks, "MAX_REGROUPED_BYTES", 0)
    monkeypatch.setattr(adjustment, "by_tiles", partial(adjustment.by_tiles, size=2 * 60 * 360))
    offsets = xr.DataArray(np.arange(5.0), {"level": np.arange(5.0)})
    model = daily(np.repeat([280.0, 282.0], 7200), "K", "tasmax") + 0 * offsets
    observed = daily(np.full(7200, 290.0), "K", "tasmax") + offsets
    attrs = {"units": "K", "frequency": "day", "variable": "tasmax"}
    model, observed = (each.assign_attrs(attrs).chunk(time=5000) for each in (model, observed))
    adjusted = ops.bias_adjust(model, reference=observed, method="delta_change", **YEARS)
    np.testing.assert_allclose(adjusted.mean("time"), 292 + offsets)
