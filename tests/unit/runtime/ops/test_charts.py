"""Series: their axis of time, and what a plan can set."""

from datetime import timedelta

import numpy as np
import pytest
from matplotlib.colors import same_color

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.value import Item, Value
from support import ops
from support.figures import legend_of, lines, one, projections, rendered, series


def test_an_axis_of_hours_shows_hours_in_the_datas_calendar():
    data = series(np.arange(37), "hr", (2004, 2, 28), timedelta(hours=1))  # of a calendar with no 29 February
    axes = rendered(ops.series(one(data))).axes[0]
    ticks = dict(zip((label.get_text() for label in axes.get_xticklabels()), axes.get_xticks(), strict=True))
    assert np.interp(ticks["06:00\n01 Mar"], *axes.lines[0].get_data()) == pytest.approx(30)


def test_the_legend_spells_scenarios_as_in_print_or_as_the_plan_says():
    assert legend_of(rendered(lines())) == ["SSP1-2.6", "SSP2-4.5", "SSP5-8.5", "Ensemble of 6 datasets"]
    renamed = lines(labels={"ssp585": "High", "SSP2-4.5": "", "Ensemble of 6 datasets": "Mean"})
    assert legend_of(rendered(renamed)) == ["SSP1-2.6", "High", "Mean"]
    assert legend_of(rendered(lines(legend="none"))) == []


def test_colours_and_dashes_follow_their_keys():
    drawn = ops.series(
        projections().where(dataset="MIROC6"), colours={"ssp245": "lime"}, line_styles={"ssp585": "dotted"}
    )
    low, middle, high = rendered(drawn).axes[0].lines[:3]
    assert [same_color(line.get_color(), "lime") for line in (low, middle, high)] == [False, True, False]
    assert [line.get_linestyle() for line in (low, middle, high)] == ["-", "-", ":"]


def test_a_trend_line_has_the_planted_slope_and_is_saved():
    values = 0.5 * np.arange(9) + np.array([1, -1, 0, 0, np.nan, 0, 0, -1, 1])  # the rest is even about the middle
    _, trend = ops.series(one(series(values)), trend=True).panels[0].data
    assert trend.data.values[[0, -1]] == pytest.approx([0, 4])
    assert trend.keys["label"].endswith("least-squares trend")


def test_limits_lines_and_height_are_the_plans():
    figure = rendered(lines(x_limits=(2020, 2050), y_lines={"Goal": 1.5}, height="70 mm"))
    (goal,) = (line for line in figure.axes[0].lines if line.get_label() == "Goal")
    assert (figure.axes[0].get_xlim(), goal.get_ydata()[0]) == ((2020, 2050), 1.5)
    assert figure.get_figheight() == pytest.approx(70 / 25.4)
    with pytest.raises(Declined, match="leaves no room"):
        rendered(lines(height="26 mm", width="single", title="A long title " * 5))


def test_curves_with_the_same_keys_are_told_apart():
    data = series(range(5))
    drawn = ops.series(one(data), overlay=one(data), reference=Value([Item({"dataset": "enso_data"}, data)]))
    assert legend_of(rendered(drawn)) == ["IPSL-CM6A-LR-INCA", "IPSL-CM6A-LR-INCA (overlay)", "ENSO data"]


def test_panels_that_colour_a_label_differently_do_not_share_a_legend():
    runs = projections().where(dataset="MIROC6")
    assert rendered(ops.panels([ops.series(runs), ops.series(runs)])).legends
    assert not rendered(ops.panels([ops.series(runs), ops.series(runs, colours={"ssp585": "lime"})])).legends
