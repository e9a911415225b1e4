import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core import notes
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.io import store
from earthmake.runtime.io.rows import rows as rows_of
from support import ops
from support.wrfout import RADIUS, Domain, low

GRID = Domain()


def rows(data):
    """The findings of an item, after it has passed through a work file."""
    store.write({"item.nc": Value([Item({"dataset": "WRF"}, data)])}, [])
    return list(rows_of(store.read(["item.nc"])[0]))


def test_a_run_is_no_field():
    with pytest.raises(Declined, match="whole run"):
        ops.area_mean(GRID.run([0]))


def test_rain_has_its_buckets_put_back():
    fields = {"RAINC": lambda h, *_: 2 * h, "I_RAINC": 0, "attrs": {"BUCKET_MM": 100.0}}
    fields |= {"RAINNC": lambda h, *_: 30 * h % 100}
    run = GRID.run([0, 3, 9], I_RAINNC=lambda h, *_: 30 * h // 100, **fields)
    assert np.allclose(ops.rain_total(run), 32 * 9)
    assert np.allclose(ops.rain_total(ops.trim(run, spin_up="3 h")), 32 * 6)
    with pytest.raises(Declined, match="I_RAINNC is not saved"):
        ops.rain_total(GRID.run([0, 9], **fields))


def test_rain_on_a_moving_nest_is_taken_at_one_place():
    run = GRID.run([0, 6], shifts=[(0, 0), (4, -3)], RAINC=0, RAINNC=lambda hour, lat, lon: 10 * lat + lon + hour)
    total = ops.rain_total(run)
    assert np.allclose(total[:-4, 3:], 6, atol=1e-3)
    assert total[-4:].isnull().all() and total[:, :3].isnull().all()
    with pytest.raises(Declined, match="nest moves"):
        ops.time_mean(ops.getvar(run, name="rain"))


def test_winds_are_turned_to_east_and_north():
    u, v = GRID.on_grid(10.0, 0.0)
    assert abs(v).min() > 2
    run = GRID.run([0], U10=u, V10=v)
    for name, expected in {"umet10": 10, "vmet10": 0, "wspd10": 10, "wdir10": 270}.items():
        assert np.allclose(ops.getvar(run, name=name), expected, atol=0.02)


def test_staggered_winds_are_taken_to_the_centres():
    faces = np.broadcast_to(np.arange(52.0), (2, 41, 52))
    assert np.allclose(ops.getvar(GRID.run([0], U=faces), name="ua"), np.arange(51) + 0.5)


def test_solid_body_rotation_has_its_vorticity_and_no_divergence():
    lat = np.radians(GRID.places()[0])
    u, v = GRID.on_grid(20 * np.cos(lat), 0.0)
    run = GRID.run([0], U10=u, V10=v)
    assert np.allclose(ops.getvar(run, name="vort10")[0], 40 * np.sin(lat) / RADIUS, rtol=0.005, atol=0)
    assert abs(ops.getvar(run, name="div10")).max() < 2e-8


def test_trim_and_select_hold_for_the_fields_taken_afterwards():
    run = GRID.run([0, 3, 6], T2=lambda hour, lat, lon: lat + hour)
    part = ops.select(ops.trim(run, spin_up="2 h", boundary=5), region={"lat": [49, 51], "lon": [18, 22]})
    field = ops.getvar(part, name="T2")
    assert ops.area_max(field).values == pytest.approx([54, 57], abs=0.05)
    assert ops.area_min(field).values == pytest.approx([52, 55], abs=0.05)
    with pytest.raises(Declined, match="leaves nothing"):
        ops.trim(run, spin_up="7 h")


@pytest.mark.parametrize("lazy", [False, True])
def test_an_extreme_says_when_and_where(lazy):
    pressure = low(lambda hour: (50, 18 + hour / 6), depth=lambda hour: 3000 - 100 * abs(hour - 6))
    field = ops.getvar(GRID.run([0, 6, 12], lazy, PSFC=pressure), name="PSFC")
    for lowest, near in ((ops.storm_centre(field), 0.01), (ops.area_min(field), 0.2)):
        (row,) = rows(ops.time_min(lowest))
        assert row["value"] == pytest.approx(98000, abs=30)
        assert row["at_time"] == "2020-09-01T06:00"
        assert (row["at_lat"], row["at_lon"]) == pytest.approx((50, 19), abs=near)
    assert ops.time_max(field).dims == ("y", "x")


def test_an_extreme_of_the_initial_state_gives_a_warning():
    cooling = ops.area_mean(ops.getvar(GRID.run([0, 6, 12], T2=lambda hour, *_: 290 - hour), name="T2"))
    said = notes.start()
    ops.time_min(cooling)
    assert not said
    ops.time_max(cooling)
    assert ["lies at the first time" in note.text for note in said] == [True]


def test_a_minimum_on_the_edge_is_no_centre():
    notes.start()
    field = ops.getvar(GRID.run([0, 6], PSFC=low(lambda hour: (50 + hour * 0.75, 22))), name="PSFC")
    inside, outside = rows(ops.storm_centre(field))
    assert inside["value"] == pytest.approx(98000, abs=30)
    assert outside["value"] is None and "northern edge" in outside["reason"]
    assert "northern edge" in rows(ops.time_min(ops.storm_centre(field)))[0]["reason"]


def test_an_effect_is_a_paired_t_test():
    from scipy.stats import ttest_rel

    def members(values):
        return [xr.DataArray(value, attrs={"units": "hPa"}) for value in values]

    control = [947.1, 946.6, 948.9]
    for treated, verdict in (([929.0, 929.9, 930.1], "It stands out"), ([947.9, 945.6, 949.8], "does not stand out")):
        (row,) = rows(ops.effect(members(treated), control=members(control)))
        test = ttest_rel(treated, control)
        assert (row["p"], row["low"], row["high"]) == pytest.approx((test.pvalue, *test.confidence_interval()))
        assert verdict in row["verdict"]
    assert "noise is unknown" in rows(ops.effect(members([1.0]), control=members([2.0])))[0]["verdict"]
    assert "do not differ" in rows(ops.effect(members([1.0, 1.0]), control=members([2.0, 2.0])))[0]["verdict"]


def test_rain_includes_that_of_a_shallow_cumulus_scheme():
    run = GRID.run([0, 6], RAINC=lambda h, *_: h, RAINNC=lambda h, *_: 2 * h, RAINSH=lambda h, *_: h / 2)
    assert np.allclose(ops.rain_total(run), 21)


@pytest.mark.parametrize("lazy", [False, True])
def test_the_zeros_before_any_physics_count_in_no_mean(lazy):
    run = GRID.run([0, 1, 2, 3], lazy, LH=lambda hour, *_: 400 * (hour > 0))
    flux = ops.area_mean(ops.getvar(run, name="LH"))
    assert float(ops.time_mean(flux)) == pytest.approx(400)
    assert float(ops.time_min(flux)) == pytest.approx(400)
    start = ops.getvar(ops.snapshot(run, time="first"), name="LH")
    assert start.isnull().all() and "before any physics" in start.attrs["reason"]
