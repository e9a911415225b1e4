"""Wordings of one question on a planted signal, and refusals that name their cause."""

import pytest

from earthmake.catalog import Catalog
from earthmake.runtime.core.errors import Declined
from support.fields import write_run
from support.questions import planned
from support.quick import answer, pick

pytestmark = pytest.mark.usefixtures("blank_figures")


def warming(rate):
    """`rate` K a decade, and twice that in the northern summer."""
    return lambda year, month, lat, lon: 280 + rate * (year - 1990) / 10 * (1 + ((month > 5) & (month < 9) & (lat > 0)))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for dataset, rate in {"ONE-1.5": 0.1, "TWO-LR": 0.3, "TWO-LR-X": 0.8}.items():
        write_run(root, warming(rate), dataset, years=(1979, 2014))
    return root


@pytest.fixture(scope="module")
def catalog(data):
    return Catalog.scan([data])


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the temperature trend in the southern hemisphere in 1979-2014 in ONE-1.5?", {"ONE-1.5": 0.1}),
        ("how fast did two-lr warm in JJA north of 30N between 1990 and 2010", {"TWO-LR": 0.6}),
        ("Summer warming rate, 0-90°N, 1980–2010, TWO-LR and TWO-LR-X", {"TWO-LR": 0.6, "TWO-LR-X": 1.6}),
        ("Summer warming rate in the southern hemisphere since 1985 without TWO-LR-X", {"ONE-1.5": 0.1, "TWO-LR": 0.3}),
        ("July tas trends from 1979 to 2014 in the northern hemisphere except ONE-1.5 and TWO-LR", {"TWO-LR-X": 1.6}),
    ],
)
def test_wordings(data, question, expected):
    found = {f["labels"]["dataset"]: f["value"] for f in answer(question, data) if f["name"] == "trend"}
    assert found == pytest.approx(expected, abs=1e-6)


def test_two_periods_are_told_apart(data):
    for question in (
        "How much did the southern hemisphere warm from 1980-1989 to 2000-2009 in TWO-LR?",
        "Relative to the 1980s, what is the SH temperature change in 2000-2009 in TWO-LR?",
    ):
        assert pick(answer(question, data), "change")["value"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Temperature trend in 1979-2014 only in La Niña years", "only"),
        ("Temperature trend in 1979-2014 in TWO-LRR", "did you mean TWO-LR"),
        ("Temperature trend in 1979-2014 in TWO-LR-Y", "TWO-LR-Y"),
        ("Precipitation trend in 1979-2014", "Choices: tas"),
        ("Temperature trend in 1901-2015", "nearest period is 1979/2014"),
        ("Temperature trend at 500 hPa in 1979-2014", "no air temperature"),
        ("Temperature trend in DJF, MAM and JJA", "a second season"),
        ("Temperature trend in 2014-1979", "ends before it starts"),
        ("What is the best pizza in Naples?", "pizza"),
        ("Warming in 1990-1999 relative to 1990-1999", "zero by construction"),
        ("What is the ECS in winter?", "no .* flux|comes from rsdt"),
        ("How much will it warm under each scenario?", "needs an SSP scenario.*only in historical"),
    ],
)
def test_refusals_name_the_cause(data, question, said):
    with pytest.raises(Declined, match=said):
        answer(question, data)


def test_anomalies_give_no_mean_bias(shared):
    catalog = Catalog.scan([shared / "scenarios" / "MIROC6", *shared.glob("observations/HadCRUT*")])
    with pytest.raises(Declined, match="HadCRUT5 holds anomalies"):
        planned("What is the temperature bias of MIROC6 against HadCRUT5 in 1981-2010?", catalog)
    assert "rmse" in planned("How well does MIROC6 match HadCRUT5 temperature in 1981-2010?", catalog).text
