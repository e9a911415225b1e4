"""The answer, the methods paragraph and the references, as a paper's author reads them."""

import html
import re
from pathlib import Path

import numpy as np
import pytest

from support.fields import write_run
from support.quick import answer, findings_of

pytestmark = pytest.mark.usefixtures("blank_figures")
OUT = Path("out")
CMIP = {"mip_era": "CMIP6", "institution": "Example Centre", "further_info_url": "https://example.org/AA"}


def lines():
    return (OUT / "results/answer.txt").read_text().splitlines()


def page():
    return html.unescape((OUT / "results/report.html").read_text())


def methods():
    return re.search(r'id="methods">(.*?)</p>', page(), re.S)[1]


@pytest.fixture
def data():
    """Let AA warm by 1 K a decade and BB not at all. Both zigzag by 0.1 K from year to year, and peak in July."""
    for dataset, rate in {"AA": 0.1, "BB": 0.0}.items():

        def signal(year, month, lat, lon, rate=rate):
            return 280 + rate * (year - 1990) + 0.1 * (-1.0) ** year + np.cos(2 * np.pi * (month - 7) / 12)

        write_run("data", signal, dataset, years=(1990, 2010), attrs=CMIP)
    return "data"


def test_a_trends_report_gives_its_significance_its_methods_and_their_references(data):
    answer("What is the trend of temperature in the tropics in 1990-2010?", data, out=OUT.absolute())
    mean, heading, first, second = lines()
    assert mean.endswith("This is not significant at the 5% level, as the interval includes zero.")
    assert "95% confidence interval" in heading
    assert first.startswith("  AA: 1.00 K/decade") and first.endswith(", significant at the 5% level (p < 0.001).")
    assert second.endswith(", not significant at the 5% level (p = 1).")
    assert 'The region "tropics" is 23.5°S to 23.5°N.' in (OUT / "plan.yaml").read_text()

    for words in (
        "2 CMIP6 models",
        "AA and BB",
        '1990-2010 in the region "tropics" (23.5°S to 23.5°N)',
        "least squares",
    ):
        assert words in methods()
    assert not re.search(r"WRF|ScenarioMIP|`|_|\[@", methods()) and "WRF" not in page()
    bibtex = (OUT / "results/references.bib").read_text()
    assert re.findall(r"\((\w+) et al., (\d+)\)", methods()) == [
        ("Eyring", "2016"),
        ("Santer", "2008"),
        ("Mölder", "2021"),
    ]
    keys = ["data-AA", "data-BB", "eyring2016", "santer2008", "molder2021"]
    assert re.findall(r"^@\w+\{(.+),", bibtex, re.M) == keys
    assert "author = {{Example Centre}}" in bibtex and "url = {https://example.org/AA}" in bibtex
    assert bibtex.count("doi =") == 3  # the files give none


def test_counts_are_whole_months_are_named_and_a_test_has_the_plans_level(data):
    plan = """
data:
  runs: {variable: tas, dataset: AA}
steps:
  series: [from: runs, area_mean]
  years: [from: series, annual_mean, count_years: {above: 281.45 K}]
  highest: [from: series, time_max]
  month: [from: highest, locate: {part: month}]
  trend: [from: series, annual_mean, trend: {confidence: 0.99}]
findings: [years, highest, month, trend]
"""
    findings_of(plan, data, out=OUT.absolute())
    years, highest, month, trend = lines()
    assert years.endswith(": 6 of 21 years.")  # 2004, and 2006 to 2010
    assert highest.endswith("283.10 K in July 2010.")
    assert month.endswith(": July.")
    assert "significant at the 1% level" in trend
    assert ">July</a>" in page() and ">6</a>" in page()


def test_a_step_that_does_nothing_is_not_told(shared):
    answer(
        "What is the trend of global temperature in HadCRUT5 in 1979-2014?", shared / "observations", out=OUT.absolute()
    )
    assert "HadCRUT5 (Morice et al., 2021)" in methods()
    assert "grid" not in methods() and "annual means" not in methods()
