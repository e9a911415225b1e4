"""Series stacked as areas."""

import pytest

from earthmake.runtime.core.errors import Declined
from support import ops
from support.figures import legend_of, one, rendered, series


def parts(second):
    return {"internal_variability": one(series([1, 1, 1])), "model": one(series(second))}


def test_steps_are_stacked_as_shares_and_named():
    drawn = ops.areas(parts([1, 3, 9]), percent=True)
    assert drawn.panels[0].data[0].data.values == pytest.approx([50, 25, 10])
    assert legend_of(rendered(drawn)) == ["Internal variability", "Model"]


def test_a_negative_part_lies_below_zero_and_has_no_share():
    assert rendered(ops.areas(parts([2, 2, -3]))).axes[0].dataLim.intervaly == pytest.approx([-3, 3])
    with pytest.raises(Declined, match="not negative"):
        ops.areas(parts([2, 2, -3]), percent=True)
