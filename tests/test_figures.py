"""Figures: panels, shared scales, saved data, and where a map puts its cells."""

import csv
from pathlib import Path

import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.io import store
from earthmake.runtime.plot import basemap, layout
from support import ops
from support.fields import item, write_run
from support.quick import findings_of

PLAN = """
data:
  runs: {variable: tas}
steps:
  yearly: [from: runs, area_mean, annual_mean]
  rate: [from: yearly, trend]
  fields: [from: runs, annual_mean, trend]
  marks: [from: fields, significant]
findings: [rate]
figures:
"""


@pytest.fixture
def runs(tmp_path):
    for name, slope in (("A", 0.02), ("B", 0.05)):
        write_run(tmp_path / "data", lambda y, m, lat, lon, s=slope: 280 + s * (y - 2000) + 0 * lat * lon, name)
    return tmp_path / "data"


def field(tmp_path, signal, **attrs):
    mean = ops.time_mean(item(tmp_path, lambda y, m, lat, lon: 280 + signal(lat, lon), years=(2000, 2000)))
    return Value([Item({"dataset": "A"}, (mean - 280).assign_attrs(mean.attrs | attrs))])


def test_panels_are_saved_as_one_figure_with_their_data(runs):
    figures = """
  lines: [from: yearly, series]
  rates: [from: rate, bars]
  both: [from: [lines, rates], panels: {width: single}]
  maps: [from: fields, map: {stipple: marks}]
"""
    findings_of(PLAN + figures, runs, out=Path("out").absolute())
    folder = Path("out/results/figures")
    assert {path.name for path in folder.iterdir()} == {"both.png", "both.csv", "maps.png", "maps.nc"}
    assert int.from_bytes((folder / "both.png").read_bytes()[16:20]) == pytest.approx(89 / 25.4 * 200, abs=1)
    rows = [row for row in csv.DictReader((folder / "both.csv").read_text().splitlines()) if row["panel"] == "b"]
    assert {row["dataset"]: float(row["value"]) for row in rows} == pytest.approx({"A": 0.2, "B": 0.5})
    assert store.read([folder / "maps.nc"])[0].where(dataset="B").items[0].data.values == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("figure", "cause"),
    [
        ("[from: [yearly], panels]", "Unknown figure 'yearly'"),
        ("[from: [yearly, rate], series]", "`panels` directly follows"),
        ("[from: yearly, series: {limits: [2, 1]}]", "from low to high"),
        ("[from: yearly, series: {width: wide}]", "Unknown width"),
        ("[from: fields, map: {stipple: fields}]", "ones and zeros"),
    ],
)
def test_figures_that_cannot_be_drawn_are_declined(runs, figure, cause):
    with pytest.raises(Declined, match=cause):
        findings_of(f"{PLAN}  figure: {figure}", runs)


def test_maps_of_one_quantity_share_a_bar_with_zero_in_its_middle(tmp_path):
    small, large = (ops.map(field(tmp_path, lambda lat, lon, s=s: s + 0 * lat, difference=1)) for s in (1, 4))
    together = ops.panels([small, large])
    levels = together.panels[0].scale.levels
    assert levels[0] == -levels[-1] <= -4
    figure = layout.render(together)
    assert [axes.get_title("left") for axes in figure.axes] == ["(a) A", "(b) A", ""]
    assert len(layout.render(ops.panels([small, large], shared_scale=False)).axes) == 4


@pytest.mark.parametrize("curvilinear", [False, True])
def test_a_map_shows_each_cell_in_its_place(tmp_path, curvilinear):
    from cartopy import crs

    value = field(tmp_path, lambda lat, lon: 1.0 * ((lat == 45) & (lon == 270)))
    axes, data = layout.render(ops.map(value)).axes[0], value.items[0].data
    if curvilinear:
        lon, lat = np.meshgrid(data["lon"], data["lat"])
        data = type(data)(data.values, dims=("y", "x"), coords={"lat": (("y", "x"), lat), "lon": (("y", "x"), lon)})
    x, y, shown = basemap.sampled(axes, data, 200)
    lon, lat, _ = crs.PlateCarree().transform_points(axes.projection, x[shown > 0.5], y[shown > 0.5]).T
    assert (lon.mean(), lat.mean()) == pytest.approx((-90, 45), abs=3)


def test_the_legend_explains_the_intervals_of_bars(tmp_path):
    rate = ops.trend(ops.area_mean(item(tmp_path, lambda y, m, lat, lon: 280 + np.sin(y * m) + 0 * lat)))
    (legend,) = layout.render(ops.bars(Value([Item({"dataset": "A"}, rate)]))).legends
    assert "95% confidence" in legend.get_texts()[0].get_text()


def test_a_taylor_diagram_places_a_model_by_angle_and_radius(tmp_path):
    def number(value):
        data = ops.area_mean(field(tmp_path, lambda lat, lon: value + 0 * lat, units="1").items[0].data)
        return Value([Item({"dataset": "A"}, data)])

    axes = layout.render(ops.taylor(number(0.5), spread=number(1.2))).axes[0]
    (point,) = (line for line in axes.lines if line.get_label() == "A")
    assert point.get_xydata()[0] == pytest.approx([0.6, 1.2 * 0.75**0.5], abs=1e-4)
