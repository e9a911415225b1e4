import numpy as np
import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made

BOUNDS = np.array([0.0, 10, 50, 150, 400, 1000])
LEVELS = (BOUNDS[:-1] + BOUNDS[1:]) / 2


def columns(*profiles, units="degC"):
    return made(np.array(profiles).T[None], units, level=LEVELS, bounds=BOUNDS, column=range(len(profiles)))


@pytest.mark.parametrize("lazy", [False, True])
def test_the_isotherm_is_interpolated_and_missing_where_it_is_not_crossed(lazy):
    data = columns(
        *(np.array([28 - LEVELS / 20, 15 - LEVELS / 100, [25, 24, np.nan, np.nan, np.nan]]) + 273.15), units="K"
    )
    depth = ops.thermocline_depth(data.chunk(level=1) if lazy else data)
    np.testing.assert_allclose(depth[0], [160, np.nan, np.nan])
    assert depth.attrs["units"] == "m"


def test_the_steepest_fall_is_per_metre_and_not_per_level():
    depth = ops.thermocline_depth(columns([28, 28, 23, 15, 4], [1, 2, 3, 4, 5]), method="gradient")
    np.testing.assert_allclose(depth[0], [65, np.nan])


def test_heat_content_counts_the_part_of_each_level_inside_the_layer():
    data = columns([30, 20, 10, 5, 2], [30, 20, np.nan, np.nan, np.nan], [30] + [np.nan] * 4)
    heat = ops.heat_content(data, top="20 m", bottom="0.7 km")
    np.testing.assert_allclose(heat[0] / 4.0917e6, [20 * 30 + 10 * 100 + 5 * 250 + 2 * 300, 600, np.nan], rtol=1e-4)


def test_a_layer_below_the_data_is_declined():
    with pytest.raises(Declined, match="do not fill the layer"):
        ops.heat_content(columns([30, 20, 10, 5, 2]), bottom="1100 m")


def test_a_column_that_lacks_a_level_has_no_heat_content():
    columns = made([[10, 10, 10], [10, np.nan, 10], [10, 10, np.nan]], "degC", level=[50, 150, 250])
    for operation in (ops.heat_content, ops.layer_mean):
        assert operation(columns).isnull().values.tolist() == [False, True, True]
