"""Words fill the fields of a Query."""

import json

import pytest

from earthmake.questions.lexicon import Lexicon, topics, vocabulary

TOPIC = topics()["climate"]
CATALOG = TOPIC.sample()
LEXICON = Lexicon(TOPIC, vocabulary(TOPIC, []), CATALOG)


def queries(question):
    reading = LEXICON.read(question)
    assert not reading.unknown
    return TOPIC.queries(reading, CATALOG)


@pytest.mark.parametrize(
    ("question", "fields"),
    [
        ("Warming from 1961-1990 to 1995-2014", {"period": "1995/2014", "baseline": "1961/1990", "variable": "tas"}),
        ("Change between the 2000s and the 1980s", {"period": "2000/2009", "baseline": "1980/1989"}),
        ("Rain by 2030 under SSP2-4.5", {"period": "2021/2040", "experiments": ("ssp245",), "variable": "pr"}),
        ("Trend since 1979 except CESM2", {"period": "1979/", "excluded": ("CESM2",)}),
        ("Summer rain in Australia", {"season": "DJF", "region": "australia"}),
        ("The Arctic (north of 60N)", {"region": {"lat": [60, 90]}}),
        ("Temperature over land in the tropics", {"region": {"name": "tropics", "surface": "land"}}),
        ("Temperature at 850 hPa in °C", {"variable": "ta", "level": "850 hPa", "units": "degC"}),
        ("Trends in ERA5 and MIROC6", {"datasets": ("MIROC6",), "reference": "ERA5"}),
        ("Compare tropical SST with ERA5", {"datasets": (), "reference": "ERA5", "region": "tropics"}),
        ("The SST bias", {"reference": "observations"}),
    ],
)
def test_fields(question, fields):
    query = queries(question)[0]
    assert {name: getattr(query, name) for name in fields} == fields


def test_two_cases_are_two_queries_with_the_reference_second():
    query = queries("Relative to the tropics, how much faster does the Arctic warm?")[-1]
    assert (query.region, query.contrast, query.versus.region) == ("arctic", "difference", "tropics")
    assert json.loads(json.dumps(query.record()))["versus"]["region"] == "tropics"


@pytest.mark.parametrize(
    ("question", "unknown"),
    [("Trend of emissions", ["emissions"]), ("Trend in CESM2-X", ["CESM2-X"]), ("Trend relative to", ["relative to"])],
)
def test_unknown_words_are_listed_as_typed(question, unknown):
    assert LEXICON.read(question).unknown == unknown
