"""What a model's prose may and may not say."""

import pytest

from earthmake.agents.claims import Grounds
from earthmake.agents.record import Record

GROUNDS = Grounds(
    [{"name": "trend", "value": 0.21, "low": 0.1, "high": 0.3, "units": "K/decade", "labels": {}}],
    "At 925 hPa in 1979/2014, for ssp585, ACCESS-ESM1-5, MPI-ESM1-2-LR and Niño 3.4, with 95% confidence, above 2 K. "
    "The years 61-80 of 1pctCO2.",
    {"crops": Record("crops", "Ito (2011). Crops", "OpenAlex", "Yields fall by 7% in hot years.")},
)


@pytest.mark.parametrize(
    "text",
    [
        "In 1979–2014 the air at 925 hPa warmed by {f1} (95% interval {f1.low} to {f1.high}).",
        "Under SSP5-8.5, ACCESS-ESM1-5 and MPI-ESM1-2-LR pass 2 K in the Niño 3.4 region, as in other CMIP6 models.",
        "It is {f1} in the years 61–80 (not later) of 1pctCO2.",
        "Yields fall by 7% [@crops]. Ito (2011) used two scenarios. See Figure 1. CO2 doubling is not tested.",
    ],
)
def test_settings_names_and_cited_numbers_may_be_repeated(text):
    assert GROUNDS.faults(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "It warmed by 0.21 K per decade.",
        "It warmed by .2K.",
        "It warmed by 95 K.",
        "It is 925.",
        "It is passed in the years 61-70.",
        "It is 61-80 mm.",
        "It is 2 mm.",
        "It is passed in 2047.",
        "It rains 1979 mm.",
        "It warmed by three degrees.",
        "It warmed by half a degree.",
        "It warms twice as fast.",
        "It warmed by ½ K.",
        "It warmed by about-3.1K.",
        "Yields fall by 7%. So says [@crops].",
        "It warmed by {f2}.",
        "It warmed by {f1.p}.",
        "It warmed by {f1} °C.",
        "It warmed by {trend}.",
        "So says [@invented].",
        "So say [@crops; @invented].",
        "So say Quux et al.",
        "So it is (Quux and Ito, 2014).",
        "See https://example.org/paper.",
    ],
)
def test_a_typed_result_or_an_unretrieved_source_is_a_fault(text):
    assert GROUNDS.faults(text)
