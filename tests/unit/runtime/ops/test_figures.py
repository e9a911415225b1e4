"""What the figure operations draw: labels, scales, and where a map puts its cells."""

import numpy as np
import pytest

from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.plot import basemap, layout
from support import ops
from support.fields import item


def field(tmp_path, signal, **attrs):
    mean = ops.time_mean(item(tmp_path, lambda y, m, lat, lon: 280 + signal(lat, lon), years=(2000, 2000)))
    return Value([Item({"dataset": "A"}, (mean - 280).assign_attrs(mean.attrs | attrs))])


def test_maps_of_one_quantity_share_a_bar_with_zero_in_its_middle(tmp_path):
    small, large = (ops.map(field(tmp_path, lambda lat, lon, s=s: s + 0 * lat, difference=1)) for s in (-1, 4))
    together = ops.panels([small, large])
    levels = together.panels[0].scale.levels
    assert levels[0] == -levels[-1] <= -4
    figure = layout.render(together)
    assert [axes.get_title() for axes in figure.axes] == ["(a) A", "(b) A", ""]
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


def fluxes(tmp_path, reduce):
    """Two variables in the same units."""
    items = []
    for variable, name in (("rsut", "shortwave"), ("rlut", "longwave")):
        data = item(
            tmp_path, lambda y, m, lat, lon: 100 + lat / 10, variable=variable, units="W m-2", years=(2000, 2001)
        )
        items.append(Item({"dataset": "A", "variable": variable}, reduce(data).assign_attrs(long_name=name)))
    return Value(items)


@pytest.mark.parametrize(
    ("figure", "reduce"),
    [
        ("bars", lambda data: ops.time_mean(ops.area_mean(data))),
        ("series", lambda data: ops.area_mean(data)),
        ("profile", lambda data: ops.time_mean(ops.zonal_mean(data))),
    ],
)
def test_an_axis_of_several_variables_names_them_all(tmp_path, figure, reduce):
    drawn = layout.render(getattr(ops, figure)(fluxes(tmp_path, reduce)))
    labels = [
        label.partition(" (")[0].replace("\n", " ")
        for label in (drawn.axes[0].get_xlabel(), drawn.axes[0].get_ylabel())
    ]
    assert any(label.startswith("Shortwave and longwave") for label in labels)


def test_maps_of_several_variables_have_a_colour_bar_each(tmp_path):
    panels = ops.map(fluxes(tmp_path, ops.time_mean)).panels
    assert [panel.scale.label.partition(" ")[0] for panel in panels] == ["Shortwave", "Longwave"]


def test_the_plans_own_labels_replace_those_of_the_value(tmp_path):
    series = fluxes(tmp_path, ops.area_mean)
    figure = layout.render(ops.series(series, title="In {period}", x_label="", y_label="Flux"))
    assert (figure.get_suptitle(), figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == (
        "In 2000-2001",
        "",
        "Flux",
    )
    assert ops.map(field(tmp_path, lambda lat, lon: lat / 10), colour_label="Warmth").panels[0].scale.label == "Warmth"


def test_directions_get_a_scale_that_closes_on_itself(tmp_path):
    (panel,) = ops.map(field(tmp_path, lambda lat, lon: lon / 20 + 0 * lat, units="degree", scale="direction")).panels
    assert (panel.scale.colours, *panel.scale.levels[[0, -1]]) == ("twilight", 0, 360)
