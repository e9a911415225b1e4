"""Colour scales: their levels, and which colour zero has."""

import numpy as np
import pytest
import xarray as xr

from earthmake.runtime.core.value import Item, Value
from earthmake.runtime.plot import style
from earthmake.runtime.plot.scales import Scale


def scale_of(values, difference=1, **options):
    attrs = {"units": "K", "long_name": "warming", "difference": difference}
    return Scale.of(Value([Item({}, xr.DataArray(np.array(values, float), attrs=attrs))]), **options)


def redness(scale, value):
    red, _, blue, _ = scale.style["cmap"](scale.style["norm"](value))
    return red - blue


@pytest.mark.parametrize("sign", [1, -1])
def test_a_field_of_one_sign_gets_one_side_of_the_scale(sign):
    scale = scale_of(sign * np.linspace(1, 6, 50))
    assert sorted(abs(scale.levels[[0, -1]])) == [0, 6]
    assert all(sign * redness(scale, sign * value) > 0 for value in (1, 3, 5))


def test_one_cell_of_the_other_sign_keeps_both_sides():
    levels = scale_of([-0.5, *np.linspace(1, 6, 500)]).levels
    assert levels[0] == -levels[-1]


@pytest.mark.parametrize("options", [{"levels": [-1, -0.5, 0, 1, 2, 4, 8]}, {"limits": (-1, 5)}])
def test_the_colour_turns_at_zero_on_an_uneven_scale(options):
    scale = scale_of([-1, 5], **options)
    assert redness(scale, -0.3) < 0 < redness(scale, 0.3)


def test_a_styles_colour_map_holds_for_absolute_values_unless_the_figure_names_one():
    with style.applied({"image.cmap": "Greys"}):
        assert redness(scale_of([280, 300], 0), 295) == pytest.approx(0)
        assert redness(scale_of([280, 300], 0, colours="Reds"), 295) > 0.3
