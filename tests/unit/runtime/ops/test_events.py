import numpy as np
import pytest

from earthmake.runtime.core import timeaxis
from earthmake.runtime.core.errors import Declined
from support import ops
from support.ocean import made


def yearly(values, **options):
    return made(values, frequency="yr", difference=True, **options)


def test_years_are_selected_counted_and_composited_by_a_condition():
    index = yearly([2, 0, -2, 0, 0, 1, 0, 0, np.nan, 0])
    data = made([10, 1, 1, 1, 1, 4, 1, 1, 99, 7], frequency="yr")
    assert timeaxis.years(ops.select_years(data, index=index, above="0.5 degC", lag=1)).tolist() == [1951, 1956]
    with pytest.raises(Declined, match="even time steps"):
        ops.running_mean(ops.select_years(data, index=index, below="0.5 K"), steps=3)
    assert ops.count_years(index, below="-1 sigma") == 1
    assert ops.composite(data, index=index, above="0.5 K") == pytest.approx(7 - 3)
    assert np.isnan(ops.composite(data, index=index, above="5 K"))
    with pytest.raises(Declined, match="cannot be converted"):
        ops.count_years(index, above="0.5")


def test_el_nino_types_go_by_the_larger_anomaly():
    nino3, nino4 = yearly([3, 0.4, -1, 0.2, 2.2, *[0] * 7]), yearly([1, 1.2, -0.5, 0.1, 0.1, *[0] * 7])
    for kind, years in {"eastern": [0, 4], "central": [1]}.items():
        assert np.flatnonzero(ops.el_nino_years(nino3, nino4=nino4, type=kind)).tolist() == years


def test_a_threshold_for_anomalies_is_declined_for_absolute_temperatures():
    with pytest.raises(Declined, match="threshold for anomalies"):
        ops.count_years(made([26, 27, 28], "degC", frequency="yr"), above="0.5 K")


def test_months_are_counted_between_two_limits():
    assert (
        float(ops.count_months(made(np.resize([0.0, 1, 2], 36), difference=True), above="0.5 K", below="1.5 K")) == 12
    )
