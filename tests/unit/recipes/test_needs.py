import pytest

from earthmake.recipes.needs import needs_of
from earthmake.runtime.core.errors import Declined


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (
            "How much does MIROC6 warm by 2281-2300 under SSP5-8.5?",
            {"dataset": ["MIROC6"], "experiment": ["historical", "ssp585"], "member": "first", "period": "1850/2300"},
        ),
        ("How many frost days has r2i1p1f1 of CESM2 in 1990-2000?", {"table": "day", "member": ["r2i1p1f1"]}),
        (
            "What is the ECS of the models?",
            {"dataset": "all", "experiment": ["abrupt-4xCO2", "piControl"], "period": ""},
        ),
        (
            "What is the mean DJF temperature at 850 hPa in ERA5 in 1981-2010?",
            {"fetch": "ERA5", "variable": "ta", "levels": [850], "period": "1980-12/2010"},
        ),
    ],
)
def test_a_question_needs_what_its_recipe_reads(question, expected):
    (need,) = needs_of(question)
    assert need.model_dump(include=set(expected)) == expected


def test_cmip6_does_not_stand_in_for_another_project():
    with pytest.raises(Declined, match="Only CMIP6"):
        needs_of("What is the mean temperature in CMIP5?")
