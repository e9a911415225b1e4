import numpy as np
import pytest

from support import ops
from support.ocean import made, red_noise


def yearly(values, **options):
    return made(values, frequency="yr", difference=True, **options)


def covers(result, truth):
    return float(((result["low"] <= truth) & (truth <= result["high"])).mean())


@pytest.mark.parametrize("lazy", [False, True])
def test_a_response_that_follows_the_index_peaks_at_a_positive_lag(lazy):
    index = np.random.default_rng(1).standard_normal(363)
    cycle = 50 * np.sin(np.arange(360) * np.pi / 6)
    rain = made((cycle - 2 * index[:-3])[:, None] * [1, -1], "mm/day", place=[0, 1])
    rain, nino = rain.chunk(time=50) if lazy else rain, made(index[3:] + cycle + 27, "degC")
    slopes = ops.regression(rain, index=nino, lag=[-3, 0, 3])
    np.testing.assert_allclose(slopes.sel(lag=3), [-2, 2])
    assert abs(slopes.sel(lag=-3)).max() < 0.3
    assert slopes.attrs["units"] == "(mm/day)/K" or slopes.attrs["units"] == "mm/day/K"
    np.testing.assert_allclose(ops.correlation(rain, index=nino, lag=3), [-1, 1])
    assert ops.regression(rain, index=ops.multiply(nino, amount="7"), lag=3, standardize=True)[1] == pytest.approx(
        2 * index.std(), rel=0.03
    )


def test_an_index_is_paired_by_date_and_not_by_position():
    index = np.random.default_rng(2).standard_normal(60)
    fit = ops.regression(yearly(3 * index[20:], start=1970), index=yearly(index[:50]))
    assert (fit.item(), fit["n"].item(), fit.attrs["period"]) == (pytest.approx(3), 30, "1970/1999")


def test_intervals_of_fits_to_an_index_cover_the_truth_in_red_noise():
    random, found = np.random.default_rng(3), []
    for _ in range(25):
        index, noise = red_noise(random, 120, 0.7), red_noise(random, (120, 40), 0.7)
        data, unrelated, x = (
            yearly(0.5 * index[:, None] + noise, run=range(40)),
            yearly(noise, run=range(40)),
            yearly(index),
        )
        events = ops.composite(unrelated, index=x, above="0.5 sigma")
        found.append(
            [
                covers(ops.regression(data, index=x), 0.5),
                covers(ops.correlation(data, index=x), 0.5 / np.sqrt(1.25)),
                float((ops.correlation(unrelated, index=x)["p"] > 0.05).mean()),
                covers(events, 0),
            ]
        )
    np.testing.assert_allclose(np.mean(found, 0), 0.95, atol=0.035)


def test_regressing_out_one_index_leaves_the_pattern_of_the_other():
    time = np.arange(48)[:, None, None]
    east, centre = np.outer([1, 1], [0, 1, 3]), np.outer([1, 1], [1, 0.5, 0])
    one, two = np.sin(time * np.pi / 4), np.sqrt(2) * np.sin(time * np.pi / 6)
    data = yearly(one * east + two * centre, lat=np.array([-2.0, 2]), lon=np.array([180.0, 220, 260]))
    np.testing.assert_allclose(ops.eof(ops.regress_out(data, index=yearly(one.ravel()))), centre, atol=0.02)
