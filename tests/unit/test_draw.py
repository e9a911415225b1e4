"""Earthmake's figures on a user's axes."""

import numpy as np
import pytest
import xarray as xr
from cartopy import crs
from matplotlib.figure import Figure

from earthmake import draw
from earthmake.plan.operations import operations
from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.labelled import labelled
from earthmake.runtime.core.value import Item, Value
from support.fields import item


def test_every_figure_of_the_core_can_be_drawn():
    figures = {
        name
        for name, operation in operations().items()
        if operation.takes == "value" and operation.function.__module__.startswith("earthmake.runtime.")
    }
    assert figures - set(draw.FIGURES) <= {"panels", "table", "animation"}  # none of which fits on one pair of axes


def test_bars_of_a_plain_array():
    heights = xr.DataArray([1.0, 3.0], {"dataset": ["A", "B"]}, attrs={"units": "K"})
    ax = draw.bars(heights, ax=Figure().subplots(), x_label="Warming")
    assert sorted(bar.get_width() for bar in ax.patches) == [1, 3] and ax.get_xlabel() == "Warming"


def test_a_map_takes_the_place_of_plain_axes_or_keeps_their_projection(tmp_path):
    field = item(tmp_path, lambda year, month, lat, lon: 280 + lat / 10 + 0 * (year + lon)).mean("time")
    fields = labelled(Value([Item({"dataset": name}, field) for name in "AB"]))
    figure = Figure()
    ax = draw.map(fields.sel(dataset="A"), ax=figure.subplots(1, 2)[1])
    assert ax in figure.axes and np.nanmax(ax.images[0].get_array()) == pytest.approx(float(field.max()))
    given = Figure().add_subplot(projection=crs.NorthPolarStereo())
    assert draw.map(fields.sel(dataset="A", lat=slice(0, 90)), ax=given) is given
    assert np.nanmin(given.images[0].get_array()) >= 280
    with pytest.raises(Declined, match="would draw 2 panels"):
        draw.map(fields, ax=figure.axes[0])
