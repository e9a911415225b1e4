import pytest

from earthmake.runtime.core.errors import Declined
from earthmake.runtime.core.kinds import kind_of
from support import ops
from support.records import record, said


def warming(years):
    return record(lambda t, lat, lon: 280 + 0.1 * (t.year - 2000), years)


@pytest.mark.parametrize("mean", ["time_mean", "climatology"])
def test_means_over_other_years_are_not_scored_where_the_records_share_some(mean):
    model, observed = (getattr(ops, mean).check(kind_of(warming(years))) for years in ((2000, 2009), (2005, 2012)))
    with pytest.raises(Declined, match="Select the period 2005/2009 of both"):
        ops.compare.check(model, reference=observed, statistic="bias")


def test_a_published_mean_is_scored_as_it_is():
    published = kind_of(ops.time_mean(warming((2005, 2012))))
    model = ops.time_mean.check(kind_of(warming((2000, 2009))))
    assert ops.compare.check(model, reference=published, statistic="bias").units == "K"


def test_a_uniform_field_has_no_pattern_correlation_and_says_why():
    uniform = ops.time_mean(record(lambda t, lat, lon: 0.0))
    score, _ = said(lambda: ops.compare(uniform, reference=uniform, statistic="correlation"))
    assert score.isnull()
    assert "no pattern" in score.attrs["reason"]
